import re

import pytest

from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue, built_in_sentences
from reportgen.language.keywords import for_python
from reportgen.settings import OPTIONS, flag


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("Name it with --truth.", "Name it with truth=."),
        ("Use --truth-file or --keep-case if so", "Use truth_file= or keep_case=True if so"),
        ('as in --sheet "{first}", or --threshold 0.5.', 'as in sheet="{first}", or threshold=0.5.'),
        ("try `--encoding utf-16`", 'try `encoding="utf-16"`'),
        ("give --task regression or --task if not", 'give task="regression" or task= if not'),
        ("--positive {label} is not --fold COLUMN", 'positive="{label}" is not fold="COLUMN"'),
        ("use reportgen compare. See --unknown one", "use reportgen.compare(). See --unknown one"),
    ],
)
def test_options_become_keywords(sentence, wanted):
    assert for_python(sentence) == wanted


@pytest.mark.parametrize("lang", ["en", "id"])
def test_no_sentence_keeps_an_option_for_python(lang):
    flags = set(map(flag, OPTIONS))
    for key, sentence in built_in_sentences(lang).items():
        assert not flags.intersection(re.findall(r"--[a-z-]+", for_python(sentence))), key


def test_a_users_text_is_never_taken_for_an_option():
    error = InputError(
        "errors.bad_choice", option="--profile", value="--truth x", choices=["reportgen report"]
    )
    assert Catalogue(python=True).error(error) == "profile= cannot be “--truth x”. Use reportgen report."
    assert Catalogue().error(error).startswith("--profile cannot")


def test_a_paper_exchanges_its_terms_in_our_words_only(tmp_path):
    paper = Catalogue(wordings=["paper"])
    assert paper.plain("errors.model.shuffled").startswith("X shuffles its samples,")
    assert paper.plain("report.quoted", text="rows") == "“rows”"
    (tmp_path / "en").mkdir()
    (tmp_path / "en/report.toml").write_text('quoted = "row {text}"', encoding="utf-8")
    assert Catalogue(wordings=["paper"], locales=str(tmp_path)).plain("report.quoted", text="a") == "row a"
