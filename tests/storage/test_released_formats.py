"""Files written by a release must keep opening. Add a folder for each new format, and change none."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

import reportgen
from reportgen.api.settings import make_options
from reportgen.results.evaluation import FORMAT
from reportgen.storage.stored import decoded, encoded
from tests import shapes

RELEASED = Path(__file__).parents[1] / "results"


def leaves(tree, path=()):
    if not isinstance(tree, dict | list) or not tree:
        yield path, tree
        return
    for key, part in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield from leaves(part, (*path, key))


@pytest.mark.parametrize(
    "path", sorted(RELEASED.glob("format-*/*.json")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_saved_result_opens_whole_and_renders(path):
    result = reportgen.load(path)
    old, new = (dict(leaves(json.loads(data))) for data in (path.read_bytes(), encoded(result.data)))
    assert {place: new[place] for place in old if place[-1] != "format"}.items() <= old.items()
    assert {value for place, value in new.items() if place[-1] == "format"} == {FORMAT}
    assert (result.data.run.first_format or FORMAT) == json.loads(path.read_bytes())["format"]
    added = {"task", "reopened", "first_format"}
    assert all(place[-1] in added or "coordinates" in place for place in new.keys() - old.keys())
    assert "Provenance" in result.html(profile="audit")


def as_format_1(tree):
    """Without what format 2 added."""
    if not isinstance(tree, dict):
        return tree
    kept = {
        key: as_format_1(part)
        for key, part in tree.items()
        if key not in ("task", "coordinates", "threshold_given")
    }
    return kept | ({"format": 1} if "format" in tree else {})


@pytest.mark.parametrize("threshold", [None, 0.4])
def test_the_migration_restores_coordinates_and_a_given_threshold(threshold):
    rows = np.arange(300)
    data = shapes.binary()
    table = {
        "y_true": data["y_true"],
        "score": data["scores"],
        "age": rows / 7 - 9,
        "fold": rows % 2,
        "repeat": rows // 150,
    }
    table["town"] = np.array(["Solo", "Palu", ""])[rows % 3]
    result = reportgen.evaluate(
        table, by=["town", "age", "town,age"], fold="repeat,fold", threshold=threshold
    ).data
    assert result.source.threshold_given is (threshold is not None)
    assert len(result.groups["town × age"]) == 12
    assert decoded(json.dumps(as_format_1(json.loads(encoded(result)))).encode(), "old.json") == result


def test_a_settings_file_opens_whole():
    options = make_options({"config": RELEASED / "format-1" / "reportgen.toml"})
    assert (options.document.profile, options.reading.by[0]) == (
        "audit",
        "clinic",
    ) and options.run.card.intended_use


@pytest.mark.parametrize("folder", ["format-2", "format-3"])
def test_a_later_settings_file_opens_whole(folder):
    path = RELEASED / folder / "reportgen.toml"
    options = make_options({"config": path})
    # Every interval is now of a published method, so that choice has become "all".
    expected = tomllib.loads(path.read_text("utf-8").replace('"published"', '"all"'))
    for name, value in expected.items():
        assert options.value(name) == (tuple(value) if isinstance(value, list) else value)
