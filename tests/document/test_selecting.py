"""A profile chooses among tagged blocks and sentences."""

import pytest

from reportgen.document.context import Context, paragraph
from reportgen.document.selecting import selected, tagged
from reportgen.language.rich import joined, literal, ref, sentences_of
from tests.settings import presentation


def kept(profile, **options):
    ctx = Context(presentation(profile=profile, **options))
    table = ctx.table("extra", literal("Extra"), ["metric"], [["x"]])
    blocks = [
        paragraph(
            literal("First."), joined(["See", ref("extra"), "too."]), tagged("narrative", literal("Last."))
        ),
        paragraph(joined([ref("extra"), "has more."])),
        tagged("details", table),
        *tagged("details", tagged("elaborations", [paragraph(literal("Again."))])),
    ]
    return [getattr(block, "key", None) or str(block.text) for block in selected(ctx, blocks)]


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        ("standard", ["First. See extra too.", "extra has more.", "extra", "Again."]),
        ("thesis", ["First. See extra too. Last.", "extra has more.", "extra"]),
        ("paper", ["First. Last."]),
        ("brief", ["First."]),
    ],
)
def test_a_dropped_table_takes_the_sentences_about_it_along(profile, expected):
    assert kept(profile) == expected


def test_a_block_needs_every_kind_that_it_is_tagged_as():
    assert "Again." in kept("thesis", explain="full")
    assert "Again." not in kept("paper", explain="full")


def test_a_full_stop_in_a_name_ends_no_sentence():
    text = joined(["It is 0.5 for", "“St. Louis”.", "So it goes."])
    assert list(map(str, sentences_of(text))) == ["It is 0.5 for “St. Louis”.", "So it goes."]
