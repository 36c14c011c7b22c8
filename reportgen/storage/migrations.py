"""Brings the JSON of an older format up to the present one, a format at a time."""

from collections.abc import Callable
from typing import Any

from reportgen.results.evaluation import FORMAT

Tree = dict[str, Any]


def migrated(tree: Tree) -> Tree:
    """Returns the JSON in the present format. Raises ValueError if it cannot be brought there."""
    version = tree.get("format")
    if not isinstance(version, int) or not 1 <= version <= FORMAT:
        raise ValueError("$.format")
    try:
        for step in _STEPS[version - 1 :]:
            tree = step(tree)
    except (LookupError, TypeError, AttributeError) as error:
        # No type has vouched for the tree yet, so anything in it may be missing or of another kind.
        raise ValueError(f"format {version}: {error!r}") from None
    return tree


def _to_format_2(tree: Tree) -> Tree:
    """Returns format 1 as format 2, which adds the task, and each group's columns and values."""
    if "models" in tree:
        return tree | {
            "format": 2,
            "models": {name: _to_format_2(model) for name, model in tree["models"].items()},
        }
    tree = tree | {"task": "classification", "format": 2}
    source = tree.get("source") or {}
    if source.get("threshold") is not None and "threshold" in (tree.get("run") or {}).get("settings", {}):
        tree["source"] = source | {"threshold_given": True}
    columns = source.get("columns", {})
    binned = [note["params"]["column"] for note in source.get("notes", ()) if note["code"] == "binned"]
    if "groups" in tree:
        tree["groups"] = {
            column: _with_coordinates(
                members, [column] if column in columns.get("by", ()) else column.split(" × "), binned
            )
            for column, members in tree["groups"].items()
        }
    if "folds" in tree:
        tree["folds"] = _with_coordinates(tree["folds"], columns.get("fold", ["fold"]), [])
    return tree


def _with_coordinates(members: Tree, columns: list[str], binned: list[str]) -> Tree:
    """Returns groups or folds in format 2, with coordinates read from their names."""

    def coordinate(column: str, value: str) -> Tree:
        if column not in binned or not value:
            return {"column": column, "value": value}
        ends = value.split(" – ")
        return {"column": column, "value": {"low": float(ends[0]), "high": float(ends[-1])}}

    def coordinates(name: str) -> list[Tree]:
        if len(columns) == 1:
            return [coordinate(columns[0], name)]
        values = ["" if value == "–" else value for value in name.split(" × ", len(columns) - 1)]
        return list(map(coordinate, columns, values))

    return {
        name: _to_format_2(member) | {"coordinates": coordinates(name)} for name, member in members.items()
    }


def _to_format_3(tree: Tree) -> Tree:
    """Returns format 2 as format 3, which adds only fields with defaults. Figures stay as computed."""
    tree = tree | {"format": 3}
    for field in ("models", "folds", "samples", "periods"):
        if field in tree:
            tree[field] = _each_to_format_3(tree[field])
    if "groups" in tree:
        tree["groups"] = {column: _each_to_format_3(groups) for column, groups in tree["groups"].items()}
    return tree


def _each_to_format_3(parts: Tree) -> Tree:
    return {name: _to_format_3(part) for name, part in parts.items()}


_STEPS: list[Callable[[Tree], Tree]] = [_to_format_2, _to_format_3]
