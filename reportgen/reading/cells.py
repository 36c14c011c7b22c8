"""What the text of one cell means."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
MISSING = frozenset(VOCABULARY["labels"]["missing"])
UNDECODED = "\ufffd"
# Stands between the items of a list that a typed format (JSON, Parquet) holds in one cell.
ITEM_SEPARATOR = "\u241f"

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?\s*%?")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_WHOLE_FLOAT = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})([.,]0+|([.,][0-9]+)?[eE][-+][0-9]{1,2})?")
# One number as PyTorch or NumPy 2 prints it.
SCALAR = r"(?:tensor|np\.\w+)\(\[?([-+]?[0-9][0-9.]*(?:[eE][-+]?[0-9]+)?)\]?(?:, \w+=[^)]*)?\)"
_WRAPPED = re.compile(rf"\[\s*(-?[0-9.]+)\s*\]|\['([^']*)'\]|{SCALAR}|__label__(.+)")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("“”‘’。", "\"\"''.")
_STRAYS = re.compile(r"""(?P<mark>\*{1,3}|["'`]|)(?P<bare>.*?[^.*])\.?(?P=mark)\.?""")


def clean(text: str) -> str:
    """Returns the text trimmed and in NFC, with one space for any white space and nothing invisible."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def unwrapped(text: str) -> str:
    """Returns the text with 0.5 for each `tensor(0.5)` or `np.float64(0.5)`."""
    return re.sub(SCALAR, r"\1", text) if "(" in text else text


def number(text: str) -> float | None:
    """Returns the number that a cell writes, with either decimal mark and ignoring any %; or else None."""
    text = unwrapped(text)
    if not _NUMBER.fullmatch(text):
        return None
    return float(text.replace(",", ".").replace("−", "-").rstrip("% "))


def is_plain_integer(text: str) -> bool:
    return _PLAIN_INTEGER.fullmatch(text) is not None


def is_fractional(text: str) -> bool:
    value = number(text)
    return value is not None and not value.is_integer()


def present(cells: Iterable[str]) -> list[str]:
    """Returns the cells that are neither empty nor a word such as NA."""
    return [cell for cell in cells if cell and cell not in MISSING]


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Returns whether two thirds of the present cells are numbers. A stray word is reported later."""
    filled = present(cells)
    return 3 * sum(number(cell) is not None for cell in filled) >= 2 * len(filled) > 0


def all_numbers(cells: Sequence[str]) -> bool:
    return all(number(cell) is not None for cell in cells)


def canonical(label: str) -> str:
    """Returns one spelling for `1`, `1.0`, `1.0e+00` and `tensor(1)`. Codes such as `007` and `1.10` stay."""
    if wrapped := _WRAPPED.fullmatch(label):
        label = next(group for group in wrapped.groups() if group is not None)
    value = number(label) if _WHOLE_FLOAT.fullmatch(label) else None
    return str(int(value)) if value is not None and value.is_integer() else label


def natural_order(text: str) -> tuple[int, float, list[str], str]:
    """Returns a sort key: numbers by value, then text with 2 before 10, then the empty value."""
    value = number(text)
    if value is not None:
        return 0, value, [], text
    parts = [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", text.casefold())]
    return 1 if text else 2, 0, parts, text


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def some(values: Iterable[str], most: int = 6) -> list[str]:
    """Returns the first few distinct values in natural order, shortened for a message."""
    ordered = sorted(set(values), key=natural_order)
    return first_few([shortened(value) for value in ordered[: most + 1]], most)


def first_few(values: Sequence[str], most: int) -> list[str]:
    """Returns at most so many of the values, and an ellipsis for any others."""
    return [*values[:most], "…"] if len(values) > most else list(values)


def without_strays(label: str) -> str:
    """Returns the label without full-width letters, wrapping quotes or asterisks, or a full stop."""
    bare = _STRAYS.fullmatch(label.translate(_NARROW))
    return canonical(bare["bare"].strip()) if bare else label
