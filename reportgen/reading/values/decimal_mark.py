"""How a regression's numbers are written: their decimal mark, and the scale of their percentages."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Mask, Table, as_text
from reportgen.reading.values.amounts import MARKS
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.stats.arrays import Floats

_SIMILAR = 3  # columns on one scale differ in size by less than this factor


def numbers_of(column: ColumnProfile, together: Sequence[ColumnProfile], asked: str | None) -> Floats:
    """Returns each row's number, under the one decimal mark that nothing rules out.

    `together` are all the columns of quantities, and `asked` is --input-decimal.
    """
    amounts, marks = column.amounts, column.amounts.fitting_marks
    if asked not in marks:
        _refuse_unlike_parts(column)
    if asked:
        marks &= {asked}
    elif amounts.is_ambiguous:
        marks = _marks_shown_by_others(together) or _marks_shown_by_custom(column, together) or marks
    if len(marks) == 1 or (marks and not amounts.is_ambiguous):
        return column.stored.per_row(amounts.under(min(marks)))
    if not marks:
        likelier = asked or max(MARKS, key=lambda mark: column.stored.count(np.isfinite(amounts.under(mark))))
        unread = ~np.isfinite(amounts.under(likelier)) & np.isfinite([amounts.point, amounts.comma]).any(
            axis=0
        )
        raise InputError("reading.errors.mixed_decimals", **_first_cell(column, unread))
    in_doubt = np.isfinite(amounts.point) & (amounts.point != amounts.comma)
    readings = [
        Reading({"input_decimal": mark}, {column.name: _examples(column, in_doubt, mark)}) for mark in MARKS
    ]
    raise Question("reading.questions.decimal", readings, **_first_cell(column, in_doubt))


def _first_cell(column: ColumnProfile, by_value: Mask) -> dict[str, str]:
    """Returns the file, column and text of the first cell that the mask selects, for a message."""
    row = int(column.stored.rows_with(by_value)[0])
    value = cells.clean(column.stored.text_at(row))
    return {"file": str(column.place(row)["file"]), "column": column.name, "value": value}


class _Writing(NamedTuple):
    """How one part of a data set writes a column's numbers."""

    table: Table
    is_sure: bool  # whether some cell cannot be read with the other decimal mark
    signs: set[str]  # which of the point and the comma it has
    example: str


def _refuse_unlike_parts(column: ColumnProfile) -> None:
    """Raises if one part seems to write a decimal point and another a decimal comma.

    The 1,250 of one part is thousands by the 2,500.75 of another only if both are the same kind of file.
    """
    if len(column.scan.tables) == 1 or column.amounts.is_plain:
        return
    for one, other in product(*(_parts_writing(column, mark) for mark in MARKS)):
        is_alike = one.table.separator == other.table.separator and one.signs & other.signs
        if one.table is not other.table and (not is_alike or (one.is_sure and other.is_sure)):
            told = {"file": one.table.file, "value": one.example, "column": column.name}
            raise InputError(
                "reading.errors.parts_decimals", other=other.table.file, other_value=other.example, **told
            )


def _parts_writing(column: ColumnProfile, mark: str) -> list[_Writing]:
    """Returns the parts that need this decimal mark, or need neither and may hold this one."""
    stored, ends = column.stored, column.scan.layout.part_ends
    own, other = (np.abs(column.amounts.under(one)) for one in sorted(MARKS, key=lambda one: one != mark))
    needs, forbids, suggests = (
        stored.per_row(by_value)
        for by_value in (np.isfinite(own) & np.isnan(other), np.isnan(own) & np.isfinite(other), own < other)
    )
    texts = as_text(stored.values).fill_null("")
    has_sign = {sign: stored.per_row(texts.str.contains(f"[{sign}][0-9]").to_numpy()) for sign in ".,"}
    writings = []
    for table, start, end in zip(column.scan.tables, [0, *ends], ends, strict=False):
        is_sure = bool(needs[start:end].any())
        shown = (needs if is_sure else suggests)[start:end]
        if shown.any() and not forbids[start:end].any():
            signs = {sign for sign, rows in has_sign.items() if rows[start:end].any()}
            example = cells.clean(stored.text_at(start + int(shown.argmax())))
            writings.append(_Writing(table, is_sure, signs, example))
    return writings


def percent_factor(shares: Floats, plain: Floats, *, file: str, column: str, other: str) -> int:
    """Returns 100 if the `plain` values write 12% as 12, and 1 if as 0.12, as the `shares` do.

    `column` gave the shares, from cells with % signs. Raises if the sizes fit neither scale.
    """
    share_size, plain_size = _mean_size(shares), _mean_size(plain)
    if plain_size <= _SIMILAR * share_size or not share_size:
        return 1
    if plain_size >= 100 / _SIMILAR * share_size:
        return 100
    raise InputError("values.errors.unclear_percent", file=file, column=column, other=other)


def _mean_size(numbers: Floats) -> float:
    known = numbers[np.isfinite(numbers)]
    return float(np.abs(known).mean()) if len(known) else 0


def _marks_shown_by_others(columns: Sequence[ColumnProfile]) -> set[str]:
    """Returns the one decimal mark that some column cannot do without, if they all agree."""
    needed = set()
    for column in columns:
        if column.scan.table.separator and column.amounts.is_plain and column.is_fractional:
            needed.add("point")
        elif len(column.amounts.fitting_marks) == 1:
            needed |= column.amounts.fitting_marks
    return needed if len(needed) == 1 else set()


def _marks_shown_by_custom(column: ColumnProfile, together: Sequence[ColumnProfile]) -> set[str]:
    """Returns the mark that usage implies where three digits follow every separator, or none."""
    amounts = column.amounts
    as_thousands = "point" if np.nansum(np.abs(amounts.point)) > np.nansum(np.abs(amounts.comma)) else "comma"
    if amounts.usual_mark is not None:
        # `Rp 1.250` and `$1,250` are thousands. `$1.250` may be a price of fuel.
        return {as_thousands} if amounts.usual_mark == as_thousands else set()
    # Those who write a decimal comma part their fields with something else, though Google Sheets does not.
    may_write_commas = any(table.separator in (";", "\t", "|") or table.sheet for table in column.scan.tables)
    is_indonesian = any(names.mentions(other.heading, "indonesian") for other in together)
    if as_thousands == "point" or may_write_commas or is_indonesian:
        return set()
    return set() if any(map(_has_hundreds_beside_points, together)) else {"point"}


def _has_hundreds_beside_points(column: ColumnProfile) -> bool:
    """Returns whether values such as 987 stand beside 1.250, which is then likely over a thousand."""
    point, comma = np.abs(column.amounts.point), np.abs(column.amounts.comma)
    whole, pointed = point[point == comma], point[point < comma]
    return len(pointed) > 0 and bool(whole.max(initial=0) >= max(100, pointed.max()))


def _examples(column: ColumnProfile, by_value: Mask, mark: str) -> list[str]:
    """Returns the first cells that the mask selects, as read with this decimal mark."""
    numbers = column.stored.per_row(column.amounts.under(mark))
    return [f"{number:.15g}" for number in numbers[column.stored.rows_with(by_value)[:3]]]
