"""Which format a column is in. Its values rule formats out; several that are left are a question."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.reading.dates.formats import Format
from reportgen.reading.dates.text import YEARLESS
from reportgen.reading.dates.times import DAY, NONE, Seconds, is_evenly_spaced
from reportgen.reading.dates.yearless import step_numbers
from reportgen.results.base import Note

_ORDERS = {
    Format.DAY_MONTH_YEAR: "day-first",
    Format.DAY_MONTH: "day-first",
    Format.MONTH_DAY_YEAR: "month-first",
    Format.MONTH_DAY: "month-first",
    Format.YEAR_QUARTER: "year-first",
    Format.YEAR_MONTH: "year-first",
    Format.YEAR_MONTH_DAY: "year-first",
    Format.MONTH_YEAR: "month-year",
    Format.EXCEL_DAY: "excel",
    Format.STEP: "numbered",
}
_FEWEST_REGULAR = 4  # three misread dates are too often evenly spaced by chance


def chosen_format(
    clocks: Mapping[Format, Seconds], texts: pl.Series, order: str | None, name: str
) -> tuple[Format, tuple[Note, ...]]:
    """Returns the one format that is left, with a note if it took the steps between the dates to tell."""
    readable = np.logical_or.reduce([clock != NONE for clock in clocks.values()])
    written = texts.filter(readable)
    times = {form: clock[readable] for form, clock in clocks.items()}
    fitting = [form for form in times if (times[form] != NONE).all()]
    if not fitting:
        misfits = {str(written.filter(clock == NONE).min()) for clock in times.values()}
        raise InputError("dates.errors.mixed", column=name, values=sorted(misfits))
    if fitting[0] not in _ORDERS:  # the order of day and month plays no part
        return fitting[0], ()
    if order:
        fitting = _in_order(fitting, order, str(written.min()), name)
    if _give_same_times(fitting, times):
        return fitting[0], ()

    left = fitting
    if len(np.unique(times[fitting[0]])) >= _FEWEST_REGULAR:
        left = [form for form in left if _has_regular_steps(form, times[form])] or left
    left = [form for form in left if not _is_implausible(form, times[form], written)] or left
    by_order: dict[str, Format] = {}
    for form in left:
        by_order.setdefault(_ORDERS[form], form)
    if _give_same_times(list(by_order.values()), times):
        example = _examples(left[0], times[left[0]], written)[0]
        return left[0], (Note("dates.notes.format", {"column": name, "example": example}),)
    readings = [
        Reading({"date_order": choice}, {name: _examples(form, times[form], written)})
        for choice, form in by_order.items()
    ]
    raise Question("dates.errors.which_order", readings, column=name, value=str(written.min()))


def _in_order(fitting: Sequence[Format], order: str, example: str, name: str) -> list[Format]:
    """Returns those of the formats that have the order that the user gave. Raises if none has."""
    if chosen := [form for form in fitting if _ORDERS.get(form) == order]:
        return chosen
    orders = sorted({_ORDERS[form] for form in fitting if form in _ORDERS})
    raise InputError("dates.errors.wrong_order", column=name, value=example, order=order, fit=orders)


def _give_same_times(formats: Sequence[Format], times: Mapping[Format, Seconds]) -> bool:
    """Whether all these formats read the same times."""
    return all(np.array_equal(times[form], times[formats[0]]) for form in formats)


def _is_implausible(form: Format, times: Seconds, written: pl.Series) -> bool:
    """Whether it is a way of writing that nobody uses unless the values leave no other.

    These are 25-Jan-31 with the year first, and 05-Jan, 06-Jan, 07-Jan as the Januaries of three years.
    """
    if form == Format.YEAR_MONTH_DAY:
        return bool(written.str.contains("^[0-9]+[^0-9a-z]*[a-z]{3}").all())
    if form in (Format.YEAR_MONTH, Format.MONTH_YEAR):
        months = np.unique(times.view("M8[s]").astype("M8[M]").view(np.int64))
        return len(months) > 1 and len(np.unique(months % 12)) == 1
    return False


def _has_regular_steps(form: Format, times: Seconds) -> bool:
    """Whether the times are evenly spaced by the clock or the calendar, or are a run of working days."""
    if form == Format.STEP:
        return bool((np.diff(np.unique(times)) == 1).all())
    if form in YEARLESS:
        steps = step_numbers(times)
        if steps is not None:
            return is_evenly_spaced(steps)
        if len(np.unique(times // DAY)) >= 365:
            return True
    days = np.unique(times // DAY).view("M8[D]")
    if is_evenly_spaced(times) or is_evenly_spaced(days.view(np.int64)):
        return True
    months = days.astype("M8[M]")
    same_day = len(np.unique(days - months)) == 1
    month_ends = ((days + 1).astype("M8[M]") != months).all()
    if same_day or month_ends:
        return is_evenly_spaced(months.view(np.int64))
    # Holidays leave holes, but a misread column leaves whole weeks empty between its months.
    weeks = np.unique((days.view(np.int64) + 3) // 7)
    every_week = len(weeks) > 2 and (np.diff(weeks) == 1).all()
    return bool(every_week and months[0] != months[-1] and np.is_busday(days).all())


def _examples(form: Format, times: Seconds, written: pl.Series) -> list[str]:
    """Returns a few texts with the days that they mean, as in `05/01/26 = 2026-01-05`."""
    rows = written.arg_sort().gather(sorted({0, len(written) // 2, len(written) - 1}))
    if form == Format.STEP:
        return [f"{written[row]} = #{times[row]}" for row in rows]
    examples = []
    for row in rows:
        day = str(times[row].view("M8[s]").astype("M8[D]"))
        examples.append(f"{written[row]} = {'????' + day[4:] if form in YEARLESS else day}")
    return examples
