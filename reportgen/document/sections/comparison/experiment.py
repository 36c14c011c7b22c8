"""An experiment: its design, the result of every run, and the factors set against each other."""

from collections.abc import Iterator, Sequence
from math import prod

from msgspec.structs import replace

from reportgen.charts.specs import Bars
from reportgen.document.context import Context, Line, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.headline import positive_note
from reportgen.document.parts.pairs.model_pair import in_parts
from reportgen.document.parts.scenarios import (
    crossed,
    factor_name,
    in_order,
    in_print,
    metric_axis,
    setting_name,
    setting_of,
    shared_settings,
    told_apart,
)
from reportgen.document.sections.comparison.effects import effect_of
from reportgen.document.sections.comparison.leaderboard import (
    MOST_BARS,
    bar_series,
    best_on,
    lower_note,
    meanings,
    metric_bars,
    shown_keys,
)
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, literal, ref
from reportgen.results.comparison import Comparison
from reportgen.results.experiment import Experiment, Factor
from reportgen.study.standing import ranks

_MOST_FACTOR_COLUMNS = 3
_MOST_COLUMNS = 6


@section("experiment", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    if (experiment := comparison.experiment) is None:
        return
    factors = experiment.factors
    yield from ctx.topic("experiment", "experiment.design")
    yield from _design_blocks(ctx, comparison, experiment)
    yield ctx.heading("experiment-results", "experiment.runs.heading")
    grid = list(_grid_blocks(ctx, comparison, factors))
    if grid and not ctx.keeps("details"):  # a paper has room for one table of the runs
        yield paragraph(*_best_and_worst_sentences(ctx, comparison))
    else:
        yield from _runs_tables(ctx, comparison, factors)
    yield from grid
    swept = len(factors) == 1 and factors[0].ordered and len(factors[0].levels) > 2  # and drawn as a line
    if not grid and not swept:
        yield from metric_bars(ctx, comparison, in_order(comparison, factors), "run")
    for number, factor in enumerate(factors, 1):
        yield from effect_of(ctx, comparison, factor, f"effect-{number}")


def _design_blocks(ctx: Context, comparison: Comparison, experiment: Experiment) -> Iterator[Block]:
    factors, count = experiment.factors, len(comparison.models)
    whole = told_apart(comparison, factors) and all(
        model.scenario.get(factor.name) for model in comparison.models.values() for factor in factors
    )
    sizes = [len(factor.levels) for factor in factors]
    kind = "grid" if len(factors) > 1 else "sweep"
    if not whole or count != prod(sizes):
        kind = "some"
    # A table of one row would only repeat the first column of the results.
    tabled = not (kind == "sweep" and in_print(ctx))
    kind = "span" if kind == "sweep" and factors[0].ordered else kind
    rows = sorted(model.n for model in comparison.models.values())
    sets, constant = len(set(experiment.test_sets)), shared_settings(comparison)
    test_sets = "one_set"
    if sets > 1:
        test_sets = "sets" if rows[0] < rows[-1] else "sets_alike"
    yield paragraph(
        ctx.t(
            f"experiment.design.{kind}",
            count=count,
            factors=ctx.t.listing([factor_name(ctx, factor) for factor in factors]),
            product=" × ".join(map(str, sizes)),
            first=factors[0].levels[0],
            last=factors[0].levels[-1],
        ),
        ctx.t("experiment.design.constant", settings=ctx.t.listing(constant)) if constant else None,
        ctx.t("experiment.design.table", table=ref("design")) if tabled else None,
        ctx.t(f"experiment.design.{test_sets}", count=sets, fewest=rows[0], most=rows[-1]),
        ctx.t("experiment.design.metric", metric=ctx.name(comparison.metric)),
        positive_note(ctx, comparison.models[comparison.ranking[0]]),
    )
    if not tabled:
        return
    lines: list[Line] = [
        (factor_name(ctx, varied), joined(varied.levels, "; "), ctx.count_cell(len(varied.levels)))
        for varied in factors
    ]
    heads = (f"experiment.design.{name}" for name in ("factor", "levels", "count"))
    yield tagged("details", ctx.table("design", "experiment.design.caption", heads, lines, align="ll"))


def _runs_tables(ctx: Context, comparison: Comparison, factors: Sequence[Factor]) -> Iterator[Block]:
    models, keys = comparison.models, shown_keys(ctx, comparison)
    by_factor = told_apart(comparison, factors) and len(factors) <= ctx.most(_MOST_FACTOR_COLUMNS)
    heads = [factor_name(ctx, factor) for factor in factors] if by_factor else [ctx.t("experiment.runs.run")]
    best = {key: best_on(comparison, key) for key in keys}

    def row(name: str, part: Sequence[str]) -> Line:
        cells = (ctx.cell(key, models[name].metrics.get(key)).bolded(name in best[key]) for key in part)
        return (*(setting_of(models[name].scenario, factors) if by_factor else [name]), *cells)

    # Without intervals, the page of a thesis has room for as many metrics as a wide one.
    most_metrics = ctx.room.metric_columns if ctx.profile.layout.columns > 1 else _MOST_COLUMNS
    parts = list(in_parts(ctx, keys, most_metrics))
    pooled = ctx.t("experiment.runs.pooled") if any(model.folds for model in models.values()) else None
    tables = [
        ctx.table(
            f"runs-{index}" if len(parts) > 1 else "runs",
            ctx.t(f"experiment.runs.{'part' if len(parts) > 1 else 'caption'}", metrics=ctx.names(part)),
            (*heads, *map(ctx.symbol, part)),
            (row(name, part) for name in in_order(comparison, factors)),
            ctx.t("experiment.runs.note"),
            lower_note(ctx, part),
            pooled,
            align="l" * len(heads),
        )
        for index, part in enumerate(parts, 1)
    ]
    twins = _identical_runs(comparison)
    yield paragraph(
        ctx.t("experiment.runs.intro", tables=ctx.refs(tables)),
        *_best_and_worst_sentences(ctx, comparison),
        ctx.t("experiment.runs.twins", runs=ctx.quoted_list(twins[0])) if twins else None,
        ctx.t("experiment.runs.more_twins", count=len(twins) - 1) if twins[1:] else None,
    )
    yield from tables
    yield from tagged("narrative", meanings(ctx, keys))


def _identical_runs(comparison: Comparison) -> list[list[str]]:
    """Returns the sets of runs that agree on every metric on the same rows, the best first."""
    assert comparison.experiment
    test_sets = dict(zip(comparison.models, comparison.experiment.test_sets, strict=True))
    sets: dict[object, list[str]] = {}
    for name in comparison.ranking:
        values = tuple(estimate.value for estimate in comparison.models[name].metrics.values())
        sets.setdefault((test_sets[name], values), []).append(name)
    return [names for names in sets.values() if len(names) > 1]


def _best_and_worst_sentences(ctx: Context, comparison: Comparison) -> Iterator[Text]:
    key, models = comparison.metric, comparison.models
    places = {name: at for name, at in zip(models, ranks(list(models.values()), key), strict=True) if at}
    last = max(places.values(), default=0)
    if len(places) < 2:
        return
    for words, place in ({"best": 1, "worst": last} if last > 1 else {"level": 1}).items():
        names = [name for name in places if places[name] == place]
        value = ctx.number(key, models[names[0]].metrics[key].value)
        yield ctx.t(
            f"experiment.runs.{words}",
            metric=ctx.name(key),
            runs=ctx.quoted_list(names),
            count=len(names),
            value=value,
        )

    leaders = set(best_on(comparison, key))
    winners = {other: set(best_on(comparison, other)) for other in shown_keys(ctx, comparison)}
    if others := [other for other, names in winners.items() if names and not names & leaders]:
        yield tagged("details", ctx.t("experiment.runs.others", metrics=ctx.names(others)))


def _grid_blocks(ctx: Context, comparison: Comparison, factors: Sequence[Factor]) -> Iterator[Block]:
    """Yields the runs as a table with one factor across and the others down, and as bars."""
    if len(factors) < 2 or not told_apart(comparison, factors):
        return
    across = min(factors, key=lambda factor: max(len(factor.levels), _MOST_COLUMNS))
    down = [factor for factor in factors if factor is not across]
    runs, key = crossed(comparison, across, down), comparison.metric
    if sum(map(len, runs.values())) < len(comparison.models) or len(across.levels) > ctx.most(_MOST_COLUMNS):
        return
    best = best_on(comparison, key)
    values = {name: model.metrics[key].value for name, model in comparison.models.items()}
    columns = {level: [run_at.get(level, "") for run_at in runs.values()] for level in across.levels}
    words = {
        "metric": ctx.name(key),
        "factors": ctx.t.listing([factor_name(ctx, factor) for factor in factors]),
    }
    rows = (
        (*setting, *(ctx.cell(key, values.get(name)).bolded(name in best) for name in names))
        for setting, *names in zip(runs, *columns.values(), strict=True)
    )
    heads = *(factor_name(ctx, factor) for factor in down), *map(literal, across.levels)
    caption, note = ctx.t("experiment.grid.caption", **words), ctx.t("experiment.grid.note")
    table = ctx.table("grid", caption, heads, rows, note, align="l" * len(down))
    above = [*[Cell()] * len(down), Cell(factor_name(ctx, across), span=len(across.levels))]
    drawn = len(runs) * len(across.levels) <= MOST_BARS
    if drawn and ctx.abridged and ctx.keeps("details"):  # the table of runs and the bars print these values
        yield ctx.say("experiment.grid.chart", figure=ref("grid-bars"), **words)
    else:
        yield paragraph(
            ctx.t("experiment.grid.intro", table=ref("grid"), **words),
            ctx.t("experiment.grid.same", figure=ref("grid-bars")) if drawn else None,
        )
        yield replace(table, header=[above, *table.header])
    if drawn:
        series = [
            bar_series(ctx, setting_name((level,), [across]), key, [values.get(name) for name in names])
            for level, names in columns.items()
        ]
        title = " / ".join(str(factor_name(ctx, factor)) for factor in down)
        bars = Bars([" / ".join(setting) for setting in runs], series, metric_axis(ctx, key), title)
        yield tagged("details", ctx.figure("grid-bars", "experiment.grid.chart", bars, **words))
