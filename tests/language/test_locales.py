import re

import pytest

from reportgen.contract.registry import METRICS
from reportgen.errors import InputError
from reportgen.language.catalogue import BUILT_IN_LOCALES, LOCALES, PLACEHOLDER, Catalogue, built_in_sentences
from reportgen.language.terms import Terms
from reportgen.settings import OPTIONS
from reportgen.settings.run import Card


def placeholders(sentence):
    """Those that print a value, so not an English plural, nor the noun before a name in Indonesian."""
    return {match[1] for match in PLACEHOLDER.finditer(sentence) if "/" not in (match[2] or "")} - {"noun"}


def test_both_languages_have_the_same_keys_and_placeholders():
    english, indonesian = built_in_sentences("en"), built_in_sentences("id")
    assert english.keys() == indonesian.keys()
    assert {key: placeholders(text) for key, text in english.items()} == {
        key: placeholders(text) for key, text in indonesian.items()
    }


@pytest.mark.parametrize("lang", ["en", "id"])
def test_emphasis_is_always_closed(lang):
    for key, sentence in built_in_sentences(lang).items():
        assert sentence.count("`") % 2 == 0, key
        assert re.sub("`.*?`", "", sentence).count("*") % 2 == 0, key


@pytest.mark.parametrize("lang", ["en", "id"])
def test_files_of_one_name_can_be_joined_for_a_translation(lang, tmp_path):
    (tmp_path / "xx").mkdir()
    for root in BUILT_IN_LOCALES:
        for file in root.glob(f"{lang}/*.toml"):
            with (tmp_path / "xx" / file.name).open("ab") as joined:
                joined.write(file.read_bytes())
    copy, original = Catalogue("xx", locales=str(tmp_path)), Catalogue(lang)
    keys = [key for key, sentence in built_in_sentences(lang).items() if "{" not in sentence]
    assert [copy.plain(key) for key in keys] == [original.plain(key) for key in keys]


def test_every_error_raised_has_a_message():
    source = "".join(path.read_text("utf-8") for path in LOCALES.parents[1].rglob("*.py"))
    codes = set(re.findall(r'(?:InputError|Question)\(\s*"([\w.]+)"', source))
    assert len(codes) > 30
    assert [code for code in codes if code not in Catalogue()] == []


@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_metric_and_option_is_explained(lang):
    terms = Terms(Catalogue(lang))
    assert [key for key in METRICS if not terms.about(key) or "_" in str(terms.name(key))] == []
    keys = [f"options.{name}" for name in OPTIONS if name != "card"]
    keys += [f"options.card.{name}" for name in Card.__struct_fields__]
    assert [key for key in keys if key not in terms.t] == []


def test_a_parameter_is_never_read_as_markup():
    text = Catalogue()("report.quoted", text="*a* {text} `b`")
    assert str(text) == "“*a* {text} `b`”"
    assert not any(span.italic or span.code for span in text)


def test_lists_follow_each_language():
    assert str(Catalogue("en").listing("abc")) == "a, b and c"
    assert str(Catalogue("id").listing("abc")) == "a, b, dan c"
    assert str(Catalogue("id").listing("abcdefghij")) == "a, b, c, d, e, f, dan 4 lainnya"


def test_an_unfilled_placeholder_of_ours_is_a_bug():
    with pytest.raises(KeyError, match=r"\{text\} in report.quoted"):
        Catalogue()("report.quoted")


def test_an_unfilled_placeholder_in_a_users_sentence_names_its_file(tmp_path):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/report.toml").write_text('quoted = "«{txet}»"', encoding="utf-8")
    with pytest.raises(InputError) as raised:
        Catalogue(locales=str(tmp_path))("report.quoted", text="a")
    assert re.search(r"report\.toml.*quoted.*\{txet\}", Catalogue().error(raised.value))


def test_an_undefined_value_is_called_so_and_never_zero():
    assert "undefined" in Catalogue().plain("report.summary.auc", label="a", auc=None)
