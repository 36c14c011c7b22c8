"""Stored times in the reader's words."""

from collections.abc import Iterable

from reportgen.charts.specs import Axis
from reportgen.document.context import Context
from reportgen.results.periods import Grain, moment

_DAY = 86_400


def dates_in_words(ctx: Context, times: Iterable[int], *, short: bool = False) -> list[str]:
    """Returns the dates written out, with the time of day if any of them has one."""
    times, months = list(times), _month_names(ctx, short)
    clock = " %H:%M" if any(time % _DAY for time in times) else ""
    if any(time % 60 for time in times):
        clock = " %H:%M:%S"
    return [
        ctx.t.plain("common.date", day=day.day, month=months[day.month - 1], year=day.year)
        + day.strftime(clock)
        for day in map(moment, times)
    ]


def period_in_words(ctx: Context, times: Iterable[int], grain: Grain) -> list[str]:
    """Returns the times written out, no finer than the dates were given."""
    if grain == "time":
        return dates_in_words(ctx, times)
    if grain == "step":
        return list(map(str, times))
    if grain == "month":
        months = _month_names(ctx, short=False)
        return [f"{months[day.month - 1]} {day.year}" for day in map(moment, times)]
    return [str(moment(time).year) for time in times]


def date_range(ctx: Context, first: int, last: int, grain: Grain = "time") -> str:
    """Returns both ends in words, or only one where they read alike."""
    return " – ".join(dict.fromkeys(period_in_words(ctx, (first, last), grain)))


def date_axis(ctx: Context) -> Axis:
    return Axis(ctx.t.plain("regression.heads.date"), months=_month_names(ctx, short=True))


def _month_names(ctx: Context, short: bool) -> list[str]:
    return [name[:3] if short else name for name in ctx.t.plain("common.months").split()]
