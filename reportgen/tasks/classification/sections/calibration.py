"""Whether the probabilities can be taken at face value."""

from collections.abc import Iterator
from functools import partial

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS, family_keys
from reportgen.document.context import Context, Heads, TableRows, known, paragraph, point
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure, Formula
from reportgen.document.model.math import Atom, Fraction, Math, Row
from reportgen.document.parts.charts import histogram_panel
from reportgen.document.parts.teaching.formulas import (
    calculation,
    definition,
    equation,
    symbol,
    typeset,
    worked,
)
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.language.catalogue import Filling
from reportgen.language.rich import Text, ref
from reportgen.language.values import PERCENT
from reportgen.tasks.classification.parts.classes import total
from reportgen.tasks.classification.parts.risks import side_of
from reportgen.tasks.classification.results.calibration import Calibration, CalibrationBin
from reportgen.tasks.classification.results.evaluation import Classification

_BIN_TERM = Expression("rows * abs(observed - expected)")
_RATIO = Expression("observed / expected")
_LOG_ODDS = Expression("ln(q / (1 - q))")
_MOST_TERMS = 3
_AXIS_ENDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


@section("calibration", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    calibration = evaluation.calibration
    is_wanted = ctx.unasked or evaluation.risks_only
    if calibration is None or not calibration.bins or not is_wanted:
        return
    yield from ctx.topic("calibration", "audit.calibration")
    if not ctx.keeps("details"):
        yield paragraph(
            _diagram_sentence(ctx, calibration), _verdict_sentence(ctx, evaluation, "calibration_slope")
        )
        yield _reliability_diagram(ctx, calibration)
        return
    if ctx.condensed or ctx.abridged:
        yield from _explained_measures(ctx, evaluation, calibration)
        yield from _reliability_blocks(ctx, evaluation, calibration)
        return
    yield from _measures_table(ctx, evaluation, calibration)
    yield ctx.heading("reliability", "audit.calibration.reliability_heading", 2)
    yield from _reliability_blocks(ctx, evaluation, calibration)
    yield from _ece_subsection(ctx, evaluation, calibration)
    yield from _slope_subsection(ctx, evaluation)
    yield from _ratio_subsection(ctx, evaluation, calibration)
    if evaluation.metrics.get("brier_skill") and evaluation.baseline:
        yield from _brier_skill_subsection(ctx, evaluation, evaluation.baseline.metrics.get("brier"))


def _about(ctx: Context, calibration: Calibration, name: str, **params: Filling) -> Text:
    """Returns a sentence in its wording for a class's probability, or for the top label's."""
    kind = "top" if calibration.label is None else "of_class"
    return ctx.t(f"audit.calibration.{kind}.{name}", label=ctx.quoted(calibration.label or ""), **params)


def _ideal_value(key: str) -> float:
    metric = METRICS[key]
    return metric.range[1 if metric.higher_is_better else 0] if metric.target is None else metric.target


def _explained_measures(
    ctx: Context, evaluation: Classification, calibration: Calibration
) -> Iterator[Block]:
    metrics, counts = evaluation.metrics, "counts_weighted" if evaluation.total_weight else "counts"
    yield paragraph(
        _about(ctx, calibration, "intro", table=ref("calibration-measures"), n=evaluation.n),
        _about(ctx, calibration, counts, observed=calibration.observed, expected=calibration.expected),
        *(_verdict_sentence(ctx, evaluation, key) for key in ("observed_expected", "calibration_slope")),
    )
    keys = [*reversed(family_keys("calibration", among=metrics)), *family_keys("loss", among=metrics)]
    yield meaning_table(
        ctx, "calibration-measures", "audit.calibration.caption", {key: metrics[key] for key in keys}
    )


def _measures_table(ctx: Context, evaluation: Classification, calibration: Calibration) -> Iterator[Block]:
    yield paragraph(_about(ctx, calibration, "intro", table=ref("calibration-measures"), n=evaluation.n))
    rows: TableRows = (
        (ctx.title(key), *ctx.cells(key, estimate), ctx.count_cell(_ideal_value(key)))
        for key in (*family_keys("calibration"), "brier_skill")
        if (estimate := evaluation.metrics.get(key))
    )
    heads = "metric", "value", "interval", "audit.calibration.ideal"
    yield ctx.table("calibration-measures", "audit.calibration.caption", heads, rows)


def _bin_range(ctx: Context, calibration: Calibration, part: CalibrationBin) -> str:
    ends = (
        ctx.numbers.exact(end) if calibration.equal_counts else ctx.numbers.fixed(end, 1)
        for end in (part.low, part.high)
    )
    return ctx.numbers.span(*ends)


def _diagram_sentence(ctx: Context, calibration: Calibration) -> Text:
    sentence = "audit.calibration.drawn_smooth" if calibration.smooth else "audit.calibration.drawn"
    return ctx.t(sentence, figure=ref("reliability-diagram"))


def _reliability_blocks(
    ctx: Context, evaluation: Classification, calibration: Calibration
) -> Iterator[Block]:
    bins, weighted = calibration.bins, bool(evaluation.total_weight)
    off = sum(side_of(part.observed, part.expected) != "unclear" for part in bins)
    heaviest = max(bins, key=lambda part: part.count * abs(known(part.observed.value) - part.expected))
    verdict = "bins_off" if off else "bins_on"
    if ctx.intervals == "none":
        verdict = "bins_listed"
    yield from ctx.teach("audit.calibration.reliability_teach")
    yield paragraph(
        _diagram_sentence(ctx, calibration),
        ctx.t(f"audit.calibration.{verdict}", off=off, bins=len(bins), table=ref("calibration-bins")),
        _about(
            ctx,
            calibration,
            "heaviest_weighted" if weighted else "heaviest",
            span=_bin_range(ctx, calibration, heaviest),
            expected=heaviest.expected,
            observed=heaviest.observed.value,
            rows=heaviest.count,
        ),
    )
    yield _reliability_diagram(ctx, calibration)
    rows: TableRows = (
        (
            _bin_range(ctx, calibration, part),
            *map(ctx.count_cell, (part.rows, part.count) if weighted else (part.count,)),
            ctx.share_cell(part.expected),
            *ctx.cells(PERCENT, part.observed),
        )
        for part in bins
    )
    stated, observed = (_about(ctx, calibration, name) for name in ("stated", "observed"))
    counts = ["rows", "audit.weights.total"] if weighted else ["rows"]
    heads: Heads = "audit.calibration.bin", *counts, stated, observed, "interval"
    note = ctx.t(
        f"audit.calibration.{'deciles' if calibration.equal_counts else 'binning'}",
        bins=calibration.bin_count,
    )
    yield ctx.table("calibration-bins", "audit.calibration.bins_caption", heads, rows, note)


def _reliability_diagram(ctx: Context, calibration: Calibration) -> Figure:
    bins, counts = calibration.bins, calibration.histogram
    points = [(part.expected, *limits) for part in bins if (limits := point(part.observed))]
    x, y, low, high = map(list, zip(*points, strict=True))
    smooth, binned = calibration.smooth, ctx.t.plain("audit.calibration.model")
    series = [Series("points" if smooth else "joined", x, y, binned, int(bool(smooth)), low=low, high=high)]
    if smooth:
        legend = ctx.t.plain("audit.calibration.smooth")
        series.insert(0, Series("line", smooth.x, smooth.y, legend, low=smooth.low, high=smooth.high))
    # Small risks would all sit in one corner of the whole square.
    reach = max(max(*line.x, *line.high) for line in series)
    end = next((end for end in _AXIS_ENDS if reach <= end), 1)
    series.append(Series("guide", (0, end), (0, end), ctx.t.plain("audit.calibration.perfect")))
    edges = [index / len(counts) for index in range(len(counts) + 1)]
    last = max(edge for edge, count in zip(edges[1:], counts, strict=True) if count)
    stated, seen, axis = (str(_about(ctx, calibration, name)) for name in ("stated", "observed", "axis"))
    panels = [
        Panel(Axis(stated, (0, end)), Axis(seen, (0, end)), series),
        histogram_panel(ctx, Axis(axis, (0, max(end, last))), edges, {"": counts}),
    ]
    alt = ctx.t.plain("audit.calibration.alt", bins=len(bins))
    return Figure("reliability-diagram", _about(ctx, calibration, "figure"), alt, Plot(panels, square=True))


def _ece_subsection(ctx: Context, evaluation: Classification, calibration: Calibration) -> Iterator[Block]:
    estimate = evaluation.metrics["ece"]
    yield ctx.heading("ece", "audit.calibration.ece_heading", 2)
    yield from ctx.teach("audit.calibration.ece_teach", "brief")
    terms = [_bin_term(ctx, part) for part in calibration.bins]
    if len(terms) > _MOST_TERMS:
        terms[1:-1] = [Atom("sign", "…")]
    added = Row(tuple(item for term in terms for item in (Atom("operator", "+"), term))[1:])
    mean = Fraction(added, Atom("number", ctx.numbers.count(total(evaluation))))
    line = equation(symbol(ctx, "ece"), mean, Atom("number", ctx.value("ece", estimate.value)))
    if calibration.equal_counts:  # then the table's bins are not those of the ECE
        yield from calculation(ctx, "report.metrics.defined", "ece", metric=ctx.name("ece"))
    else:
        yield from calculation(
            ctx, "audit.calibration.ece_worked", "ece", line, table=ref("calibration-bins")
        )
    sentence = "audit.calibration.ece" if estimate.low else "audit.calibration.ece_noise"
    yield paragraph(ctx.reading("ece", estimate, sentence, gap=estimate.value, bins=calibration.bin_count))
    yield from ctx.teach("audit.calibration.ece_misleads")


def _bin_term(ctx: Context, part: CalibrationBin) -> Math:
    numbers = {
        "rows": ctx.numbers.count(part.count),
        "observed": ctx.value(PERCENT, part.observed.value),
        "expected": ctx.numbers.percent(part.expected),
    }
    return typeset(_BIN_TERM.tree, lambda name: Atom("number", numbers[name]))


def _slope_subsection(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("calibration-line", "audit.calibration.line_heading", 2)
    yield from ctx.teach("audit.calibration.line_teach", "brief")
    yield ctx.say("audit.calibration.line_worked", formula=ref("formula-calibration"))
    sides = (
        typeset(side.tree, partial(symbol, ctx)) for side in (_LOG_ODDS, METRICS["calibration_slope"].formula)
    )
    yield Formula([equation(*sides)], "formula-calibration")
    yield paragraph(
        *(_verdict_sentence(ctx, evaluation, key) for key in ("calibration_slope", "calibration_intercept"))
    )
    yield from ctx.teach("audit.calibration.line_misleads")


def _verdict_sentence(ctx: Context, evaluation: Classification, key: str, pivot: float | None = None) -> Text:
    estimate = evaluation.metrics[key]
    if estimate.value is not None and not ctx.shows(estimate):
        value = ctx.amount(key, estimate.value)
        return ctx.t("audit.calibration.bare", metric=ctx.title(key), estimate=value, ideal=_ideal_value(key))
    side = side_of(estimate, _ideal_value(key) if pivot is None else pivot)
    return ctx.reading(key, estimate, f"audit.calibration.{key}.{side}")


def _ratio_subsection(ctx: Context, evaluation: Classification, calibration: Calibration) -> Iterator[Block]:
    key = "observed_expected"
    values = {"observed": calibration.observed, "expected": calibration.expected}
    yield ctx.heading("observed-expected", "audit.calibration.ratio_heading", 2)
    yield from ctx.teach("audit.calibration.ratio_teach", "brief")
    yield paragraph(_about(ctx, calibration, "ratio_worked", formula=ref(f"formula-{key}"), **values))
    yield Formula([definition(ctx, key, METRICS[key].formula)], f"formula-{key}")
    yield Formula([worked(ctx, key, _RATIO, values, evaluation.metrics[key].value)])
    yield paragraph(_verdict_sentence(ctx, evaluation, key))


def _brier_skill_subsection(
    ctx: Context, evaluation: Classification, reference: float | None
) -> Iterator[Block]:
    key, formula = "brier_skill", METRICS["brier_skill"].formula
    values = {"brier": evaluation.metrics["brier"].value, "brier_baseline": reference}
    yield ctx.heading("brier-skill", "audit.calibration.skill_heading", 2)
    yield from ctx.teach("audit.calibration.skill_teach", "brief")
    line = worked(ctx, key, formula, values, evaluation.metrics[key].value)
    yield from calculation(ctx, "audit.calibration.skill_worked", key, line)
    yield paragraph(_verdict_sentence(ctx, evaluation, key, pivot=0))
    yield from ctx.teach("audit.calibration.skill_misleads")
