"""What sections, profiles and blocks promise to each other."""

from collections import Counter
from typing import get_args

import pytest
from msgspec.structs import replace

import reportgen
from reportgen.document import declaring, profiles
from reportgen.document.build import build
from reportgen.document.model.blocks import Prose
from reportgen.language.rich import literal
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.settings.document import Profile
from reportgen.tasks.classification.results.evaluation import Classification
from tests import shapes
from tests.document.audited import block, rows, sections, words
from tests.settings import presentation


def document(**options):
    return build(shapes.result("binary").data, presentation(**options))


@pytest.mark.parametrize(("kind", "listed"), [(Classification, "one_model"), (Comparison, "comparison")])
def test_profiles_and_declarations_name_the_same_sections_once(kind, listed):
    declared = {own.name for own in declaring.DECLARED if issubclass(kind, own.results)}
    assert set(Counter(own[:3] for own in declaring.DECLARED).values()) == {1}
    assert declared <= {name for own in profiles.PROFILES.values() for name in getattr(own, listed)}
    assert set(profiles.PROFILES) == set(get_args(Profile))


def test_the_methods_do_not_depend_on_where_they_stand():
    first, last = document(sections="methods,summary"), document(sections="summary,methods")
    assert sections(first) == ["methods", "summary"]
    assert rows(first, "interval-methods") == rows(last, "interval-methods")
    assert "Wilson" in rows(first, "interval-methods")[0][0]


def test_the_methods_name_only_the_intervals_that_are_printed():
    assert "ROC AUC" not in str(rows(document(sections="classes,methods"), "interval-methods"))
    with pytest.raises(StopIteration):
        block(document(sections="findings,methods"), "interval-methods")


def test_a_section_and_a_profile_need_only_their_declarations(monkeypatch):
    before = list(declaring.DECLARED)
    usual = replace(profiles.PROFILES["brief"], one_model=("size", "leaderboard"))
    monkeypatch.setitem(profiles.PROFILES, "brief", usual)
    try:
        declaring.section("size", Evaluation)(
            lambda ctx, evaluation: [Prose(literal(f"{evaluation.n} rows"))]
        )
        assert words(document(profile="brief")) == "300 rows"
    finally:
        declaring.DECLARED[:] = before


def test_a_label_in_any_wording_is_counted_by_latex(tmp_path):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/common.toml").write_text('table = "T2 {number}. tab"')
    result = reportgen.evaluate(**shapes.binary())
    result.save(tmp_path / "r.tex", sections="summary", chapter=4, locales=tmp_path)
    assert r"T2~\ref{r:headline}.~tab" in (tmp_path / "r.tex").read_text()
