"""The separator and the quotation marks of delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from reportgen.reading import cells, names
from reportgen.reading.formats.table import Row

_SEPARATORS = ",;\t|"
# Stands for the separator of a file with one column. Text never holds it.
_NO_SEPARATOR = "\x1f"
_SCANNED_AT_ONCE = 1 << 17

Record = tuple[int, Row]  # the number of lines before it, and its cells


def records(text: str, separator: str) -> Iterator[Record]:
    """Yields each row's cells, after the number of lines before it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    before = 0
    # Only a quote that is never closed outgrows the field limit. It is reported by the line it opens on.
    try:
        for row in reader:
            yield before, row
            before = reader.line_num
    except csv.Error:
        yield before, ["\n"]


def separator_of(text: str, suffix: str) -> str:
    """Returns the separator that splits the most lines into the same number of fields."""
    lines = [line for line in text.split("\n", 60)[:60] if line.strip()]
    best, chosen = (0.0, 0), _NO_SEPARATOR
    for separator in filter(text.__contains__, _SEPARATORS):
        rows = [row for _, row in records("\n".join(lines), separator)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        usual = widths.most_common(1)[0][1]
        # Decimal commas split the data evenly too, but not the header.
        roles = max(len({names.parse(cell).role for cell in row[:50]} - {""}) for row in rows[:10] if row)
        splits_header = roles > 1
        splits_enough = widths.total() > len(rows) * (0.99 if suffix == ".txt" else 0.5)
        fit = (int(splits_header) + usual / len(rows), separator != ",")  # a comma loses a tie
        if fit > best and (splits_header or splits_enough):
            best, chosen = fit, separator
    are_decimals = len(lines) > 2 and all(re.fullmatch(r"-?0,[0-9]{2,}\r?", line) for line in lines[1:])
    if chosen == "," and are_decimals:
        return _NO_SEPARATOR
    return " " if chosen == _NO_SEPARATOR and _is_space_separated(lines) else chosen


def _is_space_separated(lines: list[str]) -> bool:
    """Whether spaces part the fields, as numpy.savetxt and R's write.table write them."""
    rows = [line.split() for line in lines]
    if len(rows) < 2 or min(map(len, rows)) < 2:
        return False
    return cells.mostly_numbers(rows[-1]) or {"truth", "pred"} <= {names.parse(cell).role for cell in rows[0]}


def end_of_quoted_row(block: bytes) -> int:
    """Returns the offset at which a row ends that began, inside quotes, before this block."""
    quotes = end = 0
    for line in io.BytesIO(block):
        quotes += line.count(b'"')
        end += len(line)
        if quotes % 2:
            break
    return end


def row_starts(block: bytes) -> NDArray[np.int64]:
    """Returns how many lines come before each row, in well-quoted text whose fields may span lines."""
    text = np.frombuffer(block, np.uint8)
    quotes_before = np.searchsorted(np.flatnonzero(text == ord('"')), np.flatnonzero(text == ord("\n")))
    return np.append(0, np.flatnonzero(quotes_before % 2 == 0) + 1)[:-1]


def is_well_quoted(lines: list[str], separator: str) -> bool:
    """Returns whether the lines are one row by the strict rules of CSV."""
    try:
        return len(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))) == 1
    except csv.Error:
        return False


def quoted_lines(block: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields the lines that begin inside a quoted field, each after its offset."""
    offset = 0
    for index, piece in enumerate(block.split(b'"')):
        at = piece.find(b"\n") if index % 2 else -1
        while at >= 0:
            start = offset + at + 1
            yield start, block[start : block.find(b"\n", start)]
            at = piece.find(b"\n", at + 1)
        offset += len(piece) + 1


def has_leading_zero(block: bytes, separator: str) -> bool:
    """Whether some field may be a code such as 007, which reading it as a number would spoil."""
    text = np.frombuffer(block, np.uint8)
    for start in range(0, len(text), _SCANNED_AT_ONCE):
        part = text[start : start + _SCANNED_AT_ONCE + 2]
        opens = part[:-2] < ord(".")  # line ends, spaces, quotes, signs, commas and tabs
        if separator > ".":
            opens |= part[:-2] == ord(separator)
        opens &= part[1:-1] == ord("0")
        opens &= part[2:] - ord("0") < 10
        if opens.any():
            return True
    return block[:1] == b"0" and block[1:2].isdigit()
