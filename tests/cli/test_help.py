import re

import pytest

from reportgen.api.settings import fields
from reportgen.settings import flag


@pytest.mark.parametrize(("command", "lang"), [("report", "en"), ("compare", "id")])
def test_a_few_options_lead_and_every_other_follows_once(cli, command, lang):
    status, out, _ = cli(command, "--help", "--lang", lang)
    sections = [re.findall(r"^  (?:-\w, )?(--[\w-]+)", part, re.M) for part in out.split("\n\n")]
    first, *others = filter(None, sections)
    assert status == 0 and first[:3] == ["--output", "--lang", "--profile"] and len(first) <= 12
    listed = [name for section in (first, *others) for name in section]
    assert sorted(listed) == sorted({*map(flag, fields()), "--quiet"} - {"--card"})


def test_the_commands_are_listed_in_either_language(cli):
    assert "Evaluate one model" in cli().out
    assert "Bangun dasbor" in cli("--help", "--lang", "id").out


def test_a_word_too_many_is_refused(cli):
    status, _, err = cli("explain", "f1", "recall")
    assert status == 2 and "“recall” was not expected" in err
