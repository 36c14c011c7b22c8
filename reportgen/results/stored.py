"""Results as JSON: writing them, and opening them again."""

from pathlib import Path
from typing import Any

import msgspec

from reportgen.errors import InputError
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import FORMAT, Evaluation

Stored = Evaluation | Comparison


def encoded(result: Stored) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result), indent=0) + b"\n"


def decoded(data: bytes, name: str) -> Stored:
    try:
        tree: dict[str, Any] = msgspec.json.decode(data, type=dict)
        found = tree.get("format")
        if isinstance(found, int) and found > FORMAT:
            raise InputError("errors.newer_result", file=name, found=found, known=FORMAT)
        return msgspec.convert(tree, Comparison) if "models" in tree else msgspec.convert(tree, Evaluation)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError("errors.damaged_result", file=name, detail=str(error)) from None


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
