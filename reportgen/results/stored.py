"""Results as JSON: writing them, and opening them again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import FORMAT

Stored = Classification | Comparison


def models_of(result: Stored) -> Mapping[str, Classification]:
    if isinstance(result, Classification):
        return {result.run.model if result.run else "": result}
    return result.models


def encoded(result: Stored) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result), indent=0) + b"\n"


def decoded(data: bytes, name: str) -> Stored:
    try:
        tree: dict[str, Any] = msgspec.json.decode(data, type=dict)
        found = tree.get("format")
        if isinstance(found, int) and found > FORMAT:
            raise InputError("errors.newer_result", file=name, found=found, known=FORMAT)
        result: Stored = (
            msgspec.convert(tree, Comparison) if "models" in tree else msgspec.convert(tree, Classification)
        )
        _check_whole(result)
        return result
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("errors.damaged_result", file=name, detail=str(error)) from None


def _check_whole(result: Stored) -> None:
    """What the types cannot say: that the parts of a result belong together."""
    if result.run and result.run.time:
        datetime.fromisoformat(result.run.time)
    if isinstance(result, Comparison):
        if len(result.models) < 2:
            raise ValueError("$.models")
        for model in result.models.values():
            _check_whole(model)
        return
    count = len(result.classes)
    holds = {
        "format": result.format > 0,
        "n": result.n > 0,
        "metrics": bool(result.metrics),
        "per_class": count > 0 and set(result.classes) == result.per_class.keys(),
        "positive": result.positive in (None, *result.classes),
        "confusion_matrix": all(
            0 <= row < count and 0 <= column < count for row, column, _ in result.cells()
        ),
    }
    if broken := [key for key, held in holds.items() if not held]:
        raise ValueError(f"$.{broken[0]}")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """A saved result can have the right shape and still lack what its report needs."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration, RuntimeError) as error:
        raise InputError("errors.damaged_result", file=str(path), detail=repr(error)) from None


def is_stored(path: Path) -> bool:
    """Tells a saved result from a JSON file of predictions, by the keys that every result has."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        if b"".join(file.read(64).split()).startswith(b'{"format":'):
            return True
    try:
        keys = msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw]).keys()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False
    return "format" in keys and ("per_class" in keys or "models" in keys)
