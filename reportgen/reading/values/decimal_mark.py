"""How a regression's numbers are written: their decimal mark, and the scale of their percentages."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.values.amounts import MARKS
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.stats.arrays import Floats

_SIMILAR = 3  # columns on one scale differ in size by less than this factor


def numbers_of(column: ColumnProfile, together: Sequence[ColumnProfile], asked: str | None) -> Floats:
    """Returns each row's number, under the one decimal mark that nothing rules out.

    `together` are all the columns of quantities, and `asked` is --input-decimal.
    """
    amounts, marks = column.amounts, column.amounts.fitting_marks
    if asked:
        marks &= {asked}
    elif amounts.is_ambiguous:
        marks = _marks_shown_by_others(together) or _marks_shown_by_custom(column, together) or marks
    if len(marks) == 1 or (marks and not amounts.is_ambiguous):
        return column.stored.per_row(amounts.under(min(marks)))
    params = {"file": column.scan.file, "column": column.name, "value": max(column.first_values, key=len)}
    if not marks:
        raise InputError("reading.errors.mixed_decimals", **params)
    readings = [Reading({"input_decimal": mark}, {column.name: _examples(column, mark)}) for mark in MARKS]
    raise Question("reading.questions.decimal", readings, **params)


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
    table = column.scan.table
    is_indonesian = any(names.mentions(other.heading, "indonesian") for other in together)
    if as_thousands == "point" or table.separator in (";", "\t", "|") or table.sheet or is_indonesian:
        return set()
    return set() if any(map(_has_hundreds_beside_points, together)) else {"point"}


def _has_hundreds_beside_points(column: ColumnProfile) -> bool:
    """Returns whether values such as 987 stand beside 1.250, which is then likely over a thousand."""
    point, comma = np.abs(column.amounts.point), np.abs(column.amounts.comma)
    whole, pointed = point[point == comma], point[point < comma]
    return len(pointed) > 0 and bool(whole.max(initial=0) >= max(100, pointed.max()))


def _examples(column: ColumnProfile, mark: str) -> list[str]:
    numbers = column.amounts.under(mark)
    return [f"{number:.15g}" for number in numbers[np.isfinite(numbers)][:3]]
