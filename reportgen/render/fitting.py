"""Fits tables and formulas to the page. Widths are in ems."""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from math import ceil
from operator import add
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.document.model.blocks import Cell, Table
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Root, Row, Script
from reportgen.document.model.rewriting import placed
from reportgen.language.width import ems

Measure = Callable[[str], float]

DETAIL_SCALE = 0.85
INDENT = 2.0  # of a formula's continued line
_LINE, _ROW_PADDING = 1.15, 0.6
_LONGEST_WORD = 9.0  # a longer one may be broken
_NARROWEST_TEXT = 11.0  # that is comfortable to read
_BREAKS = ("=≈", "/", "+−", "×")  # where a formula may break, the best first


class Columns(NamedTuple):
    widths: list[float]  # with their padding; they add up to the room, in ems of the chosen size
    size: float
    padding: float  # of both sides together
    unwrapped: list[float]  # the width at which nothing in a column wraps


def fitted_columns(table: Table, room: float, sizes: Sequence[float], measure: Measure = ems) -> Columns:
    """Returns column widths at the first of `sizes` that fits.

    Text wraps, numbers do not. `room` is in the unit of the sizes.
    """
    padding = 0.6 if len(table.align) > 6 else 1.0
    least, most = ([width + padding for width in widths] for widths in _width_limits(table, measure))
    _, in_rows = _width_limits(replace(table, header=[]), measure)
    bodies = [max(low, width + padding) for low, width in zip(least, in_rows, strict=True)]
    prose = sum(
        max(0, min(high, _NARROWEST_TEXT) - low)
        for low, high, side in zip(least, most, table.align, strict=True)
        if side == "l"
    )
    size = next((size for size in sizes if (sum(least) + prose) * size <= room), sizes[-1])
    room /= size
    if sum(most) <= room:
        widths = [width + (room - sum(most)) / len(most) for width in most]
    elif sum(bodies) <= room:  # a heading wraps once, and a name in every row
        widths = _distribute_width(bodies, most, room)
    elif sum(least) <= room:
        widths = _distribute_width(least, most, room)
    else:
        widths = [width * room / sum(least) for width in least]
    if table.role == "signature":
        widths = [room / len(widths)] * len(widths)
    elif table.role == "matrix":
        even = [at for at, side in enumerate(table.align) if side == "c"]
        mean = sum(widths[at] for at in even) / (len(even) or 1)
        if all(least[at] <= mean for at in even):
            widths = [mean if at in even else width for at, width in enumerate(widths)]
    return Columns(widths, size, padding, most)


def table_height(table: Table, columns: Columns, measure: Measure = ems) -> float:
    """Returns the rough height of a table's rows, in the unit of `columns.size`."""

    def lines(at: int, cell: Cell) -> int:
        room = sum(columns.widths[at : at + cell.span]) - columns.padding
        return max(1, ceil(cell_width(cell, measure) / max(room, 1))) + bool(cell.detail)

    rows = (*table.header, *table.rows, *table.footer)
    return columns.size * sum(_ROW_PADDING + _LINE * max(starmap(lines, placed(row))) for row in rows)


def _distribute_width(least: list[float], most: list[float], room: float) -> list[float]:
    """Returns widths that fill `room`.

    Columns that need little more get it first, so that names stay whole beside sentences.
    """
    widths = least.copy()
    order = sorted(range(len(least)), key=lambda at: most[at] - least[at])
    for done, at in enumerate(order):
        widths[at] = min(most[at], least[at] + (room - sum(widths)) / (len(order) - done))
    return widths


def _width_limits(table: Table, measure: Measure) -> tuple[list[float], list[float]]:
    """Returns each column's least width, and its width without wrapping."""
    least, most = [1.0] * len(table.align), [1.0] * len(table.align)
    for index, row in enumerate((*table.header, *table.rows, *table.footer)):
        head = index < len(table.header)
        for at, cell in placed(row):
            if cell.span == 1:
                weight = 1.1 if head or any(span.bold for span in cell.text) else 1.02
                whole = cell_width(cell, measure) * weight
                words = f"{cell.text} {cell.detail}".split()
                word = min(max(map(measure, words), default=0) * weight, _LONGEST_WORD, whole)
                least[at] = max(least[at], word if head or table.align[at] == "l" else whole)
                most[at] = max(most[at], whole)
    gaps = [gutter(table, at) for at in range(len(least))]
    return list(map(add, least, gaps)), list(map(add, most, gaps))


def gutter(table: Table, at: int) -> float:
    """Returns the extra space before text that would otherwise touch the numbers on its left."""
    return 0.8 if table.align[:at].endswith("r") and table.align[at] == "l" else 0


def cell_width(cell: Cell, measure: Measure) -> float:
    text = sum(measure(span.text) * (1.15 if span.code else 1) for span in cell.text)
    return max(text, measure(cell.detail) * DETAIL_SCALE)


def break_formula(line: Math, room: float, measure: Measure = ems) -> list[Row]:
    """Returns a formula as lines that fit, each further one opening with an operator."""
    rest = room - INDENT - 1.5
    lines: list[list[Math]] = [[]]
    for part in _split_at_operators(
        list(inline_wide_terms(line, rest, measure)), room - INDENT, measure, _BREAKS
    ):
        line_room = room - INDENT if len(lines) > 1 else room
        if lines[-1] and _math_width(Row((*lines[-1], *part)), measure) > line_room:
            lines.append([])
        lines[-1] += part
    return [Row(tuple(items)) for items in lines]


def _split_at_operators(
    items: list[Math], room: float, measure: Measure, breaks: Sequence[str]
) -> list[list[Math]]:
    """Splits a formula into pieces that fit, at the operators in `breaks`, the best first."""
    if not breaks or _math_width(Row(tuple(items)), measure) <= room:
        return [items]
    parts: list[list[Math]] = []
    for item in items:
        if not parts or (isinstance(item, Atom) and item.kind == "operator" and item.text in breaks[0]):
            parts.append([])
        parts[-1].append(item)
    return [piece for part in parts for piece in _split_at_operators(part, room, measure, breaks[1:])]


def inline_wide_terms(math: Math, room: float, measure: Measure) -> Iterator[Math]:
    """Yields a formula's terms, with over-wide fractions and roots written inline so that they can break."""

    def bracketed(body: Math, marks: str = "()") -> list[Math]:
        return [Atom("sign", marks[0]), *inline_wide_terms(body, room, measure), Atom("sign", marks[1])]

    def operand(part: Math) -> list[Math]:
        return (
            bracketed(part)
            if isinstance(part, Row | Fraction)
            else list(inline_wide_terms(part, room, measure))
        )

    wide = _math_width(math, measure) > room
    match math:
        case Row(items):
            yield from (part for item in items for part in inline_wide_terms(item, room, measure))
        case Fraction(top, bottom) if wide:
            yield from (*operand(top), Atom("operator", "/"), *operand(bottom))
        case Root(body) if wide:
            yield from (Atom("sign", "√"), *bracketed(body))
        case Brackets(body, marks) if wide:
            yield from bracketed(body, marks)
        case _:
            yield math


def _math_width(math: Math, measure: Measure) -> float:
    match math:
        case Atom(kind, text):
            return 1.3 if kind == "operator" else measure(text) * 0.93
        case Row(items):
            return sum(_math_width(item, measure) for item in items)
        case Fraction(top, bottom):
            return max(_math_width(top, measure), _math_width(bottom, measure)) + 0.3
        case Root(body) | Brackets(body):
            return _math_width(body, measure) + 1
        case Script(base, script):
            return _math_width(base, measure) + 0.75 * _math_width(script, measure)
