"""The periods of a result, with their drift, any fall, and the findings about them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from reportgen.contract.checks import Case, Checks
from reportgen.contract.registry import METRICS, default_keys, task_of
from reportgen.contract.rows import Column, Rows, design_of
from reportgen.errors import InputError, nearest
from reportgen.results.base import Finding, Params
from reportgen.results.evaluation import Evaluation
from reportgen.results.periods import PERIOD, Span, Timeline
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.naming import found_in
from reportgen.study.periods.calendar import Calendar, CalendarPeriod
from reportgen.study.periods.decline import decline_of
from reportgen.study.periods.drift import PeriodValues, default_reference, drift
from reportgen.study.shift import psi_band

# Without a shift, PSI over (1/n + 1/m) is chi-squared with 9 degrees of freedom: its 99.9th percentile.
_PSI_NOISE = 27.9
CHECKS = Checks()


def split_references(rows: Rows[Any], options: AnalysisSettings) -> tuple[list[str], AnalysisSettings]:
    """Returns the periods that --reference names, and the options with only the groups that it names."""
    names = {PERIOD, rows.dates.name.casefold()} if rows.dates and rows.dates.asked else set()
    names -= {group.name.casefold() for group in rows.groups}
    asked = [text for text in options.reference if text.partition("=")[0].strip().casefold() in names]
    others = tuple(text for text in options.reference if text not in asked)
    return [text.partition("=")[2] for text in asked], replace(options, reference=others)


def column_of(rows: Rows[Any], calendar: Calendar) -> Column:
    """Returns the rows' periods as a column of groups."""
    assert rows.dates is not None
    return Column(rows.dates.name, tuple(period.name for period in calendar.periods), calendar.codes)


def timeline_of(
    rows: Rows[Any],
    calendar: Calendar,
    whole: Evaluation,
    periods: Mapping[str, Evaluation],
    asked: Sequence[str],
) -> Timeline:
    """Returns each period's drift from the reference periods, which may be `asked` for, and any decline."""
    task, column = task_of(rows), column_of(rows, calendar)
    names, count, tracked = column.values, len(column.values), task.monitoring.tracked(rows)
    named = sorted({names.index(_named(name, names)) for name in asked})
    reference = named or default_reference(rows, column.codes, count)
    blank: list[float | None] = [None] * count
    truth = (
        blank
        if tracked.truth is None
        else drift([PeriodValues(rows, tracked.truth, column.codes)], reference, count)
    )
    pending = np.zeros(count)
    parts = [] if tracked.answers is None else [PeriodValues(rows, tracked.answers, column.codes)]
    if later := rows.pending:
        pending = np.bincount(calendar.pending_codes, later.counts, count).astype(np.float64)
        if (given := task.monitoring.tracked(later).answers) is not None:
            parts.append(PeriodValues(later, given, calendar.pending_codes))
    answers = drift(parts, reference, count) if parts else blank
    means = (
        _means(PeriodValues(rows, tracked.truth, column.codes), count) if tracked.truth is not None else blank
    )
    spans = {
        period.name: Span(
            str(period.start),
            str(period.end),
            int(pending[at]),
            period.joined,
            answers[at],
            truth[at],
            means[at],
        )
        for at, period in enumerate(calendar.periods)
    }
    watched = (
        task.monitoring.watched_metrics(whole) if task.monitoring.watched_metrics else default_keys(whole)[:1]
    )
    tested = tuple(watched) if len(periods) > 1 else ()
    return Timeline(
        column.name,
        calendar.length,
        spans,
        tuple(names[at] for at in reference),
        tracked.are_scores,
        tested,
        decline_of(periods, tested),
        _emptied_periods(rows, [period for period in calendar.periods if period.name in periods]),
    )


def _emptied_periods(
    rows: Rows[Any], measured: Sequence[CalendarPeriod]
) -> Literal["earlier", "latest"] | None:
    """Returns which periods lost all their rows as incomplete.

    That is "latest" if one follows the last measured period, "earlier" if only others did, and else None.
    """
    if rows.dates is None or rows.dates.dropped is None:
        return None
    days = np.unique(rows.dates.dropped.view("M8[s]").astype("M8[D]"))
    starts, ends = np.array([(period.start, period.end) for period in measured], "M8[D]").T
    if (days > ends[-1]).any():
        return "latest"
    return "earlier" if (days < starts[ends.searchsorted(days)]).any() else None


def _named(name: str, known: Sequence[str]) -> str:
    if (match := found_in(name, known)) is None:
        raise InputError("periods.errors.unknown", name=name, suggestion=nearest(name, known))
    return match


def _means(truth: PeriodValues, count: int) -> list[float | None]:
    """Returns the mean truth of each period, if the truth is a quantity."""
    if truth.values.dtype.kind != "f":
        return [None] * count
    weight = design_of(truth.rows).weight
    sums = np.bincount(truth.periods, truth.values if weight is None else truth.values * weight, count)
    sizes = np.bincount(truth.periods, weight, count)
    return [float(total / size) if size else None for total, size in zip(sums, sizes, strict=True)]


@CHECKS.declare("worse_over_time", topic="performance", applies=lambda result: result.timeline)
def _worse_over_time(case: Case[Evaluation]) -> Iterator[Finding]:
    assert case.result.timeline is not None
    if decline := case.result.timeline.decline:
        params: Params = {"metric": decline.metric, "period": decline.since}
        params |= {
            "before": decline.before,
            "after": decline.after,
            "variant": METRICS[decline.metric].printed,
        }
        yield Finding("worse_over_time", "warning", params)


@CHECKS.declare("drifted_over_time", topic="scores", applies=lambda result: result.timeline)
def _drifted(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields a note if the answers have drifted in the latest period that has enough rows."""
    timeline, periods = case.result.timeline, case.result.periods
    assert timeline is not None
    measured = {name: span.psi for name, span in timeline.spans.items() if span.psi is not None}
    if not measured:
        return

    def rows(name: str) -> float:
        period = periods.get(name)
        return timeline.spans[name].pending + (period.effective_n or period.n if period else 0)

    name, psi = measured.popitem()
    noise = _PSI_NOISE * (1 / rows(name) + 1 / sum(map(rows, timeline.reference)))
    if psi_band(psi) == "large" and psi > noise:
        yield Finding("drifted_over_time", "info", {"period": name, "psi": psi})
