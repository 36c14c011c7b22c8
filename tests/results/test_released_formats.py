"""Files written by a release must keep opening. Add a folder for each new format, and change none."""

import json
from pathlib import Path

import pytest

import reportgen
from reportgen.api.settings import make_options
from reportgen.results.stored import encoded

HERE = Path(__file__).parent


@pytest.mark.parametrize("path", sorted(HERE.glob("format-*/*.json")), ids=lambda path: path.name)
def test_a_saved_result_opens_whole_and_renders(path):
    result = reportgen.load(path)
    assert json.loads(encoded(result.data)) == json.loads(path.read_bytes())
    assert "Provenance" in result.html(profile="audit")


def test_a_settings_file_opens_whole():
    options = make_options({"config": HERE / "format-1" / "reportgen.toml"})
    assert (options.document.profile, options.reading.by[0]) == (
        "audit",
        "clinic",
    ) and options.run.card.intended_use
