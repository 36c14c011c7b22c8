"""Results per class, and the averages over them."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from reportgen.charts.specs import Axis, Bars, BarSeries, Forest
from reportgen.document.context import Context, Heads, known, paragraph, point, rising, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.parts.charts import interval_panel
from reportgen.document.parts.headline import chosen_average
from reportgen.document.parts.teaching.formulas import calculation
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.results.base import Estimate
from reportgen.tasks.classification.parts import examples
from reportgen.tasks.classification.parts.classes import (
    REPORTED,
    by_class,
    class_head,
    ranked,
    seen,
    table_rows,
    total,
    value_of,
)
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_CHART_ROWS = 20
_MOST_BAR_GROUPS = 6
_WIDE_GAP = 0.05  # between precision and recall
_UNEVEN = 1.5  # the largest class over the smallest


@section("classes", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    # With one positive class of two, the other's figures are specificity and NPV under new names.
    repeats = evaluation.positive is not None and len(evaluation.classes) == 2
    is_audit_page = ctx.keeps("sign_off") and ctx.room.paged
    if not evaluation.decides or (repeats and is_audit_page):
        return
    yield ctx.heading("classes", "report.classes.heading")
    intro = tagged("reading_aids", ctx.t("report.classes.intro", table=ref("per-class")))
    table, bars = class_report(ctx, evaluation), _bar_chart(ctx, evaluation)
    # A journal wants no figure that repeats a table.
    if ctx.keeps("charts") and bars and not (ctx.condensed or ctx.in_columns):
        yield from (paragraph(intro), table)
        yield from _bar_figure(ctx, evaluation, bars)
    else:
        readings = _f1_range(ctx, evaluation), _imbalance_sentence(ctx, evaluation)
        yield paragraph(intro, *(tagged("narrative", reading) for reading in readings))
        yield replace(table, chart=bars)
    if not _works_out_metrics(ctx):
        yield from tagged("narrative", _agreement(ctx, evaluation))
    yield from tagged("details", _intervals_and_averages(ctx, evaluation))


def _intervals_and_averages(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if any(ctx.shows(result.metrics["f1"]) for result in evaluation.per_class.values()):
        yield from tagged("elaborations", _forest_plot(ctx, evaluation))
    if len(seen(evaluation)) > 1:
        yield from tagged("workings", _averages_subsection(ctx, evaluation))


def _works_out_metrics(ctx: Context) -> bool:
    return bool({"metrics", "best"} & ctx.sections)


def _agreement(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    """Yields kappa and MCC, for a paper, which has no section that works them out."""
    kappa, mcc = (evaluation.metrics.get(key, Estimate(None)) for key in ("kappa", "mcc"))
    if kappa.value is not None and mcc.value is not None:
        yield ctx.say(
            "inference.agreement",
            kappa=ctx.estimate("kappa", kappa),
            mcc=ctx.estimate("mcc", mcc),
            kappa_source=ctx.sources("kappa"),
            mcc_source=ctx.sources("mcc"),
        )


def class_report(ctx: Context, evaluation: Classification) -> Table:
    """Returns the table of precision, recall, F1 and support per class, with their averages."""

    def row(name: str | Text, metrics: Mapping[str, Estimate], suffix: str, support: float) -> list[Cell]:
        return [
            text_cell(name),
            *(ctx.cell(key, metrics[key + suffix]) for key in REPORTED),
            ctx.count_cell(support),
        ]

    results, metrics = evaluation.per_class, evaluation.metrics
    rows = [
        row(label, results[label].metrics, "", results[label].support)
        for label in table_rows(ctx, evaluation, "f1")
    ]
    support = sum(result.support for result in results.values())
    kinds = ("micro", "macro", "weighted", "samples") if evaluation.multilabel else ("macro", "weighted")
    footer = [row(ctx.t(f"report.classes.{kind}"), metrics, f"_{kind}", support) for kind in kinds]
    if not evaluation.multilabel:
        accuracy = ctx.cell("accuracy", metrics["accuracy"])
        footer.insert(0, [Cell(ctx.title("accuracy")), Cell(), Cell(), accuracy, ctx.count_cell(support)])
    zeros = any(value_of(evaluation, label, key) is None for label in seen(evaluation) for key in REPORTED)
    notes = ctx.cut("report.classes.cut", rows, results), ctx.t("report.classes.zeros") if zeros else None
    heads: Heads = class_head(evaluation), *map(ctx.title, REPORTED), "support"
    return ctx.table("per-class", "report.classes.caption", heads, rows, *notes, footer=footer)


def _bar_chart(ctx: Context, evaluation: Classification) -> Bars | None:
    labels = seen(evaluation)
    if len(labels) > _MOST_BAR_GROUPS:
        labels = ranked(evaluation, "f1")[:_MOST_BAR_GROUPS]
    values = {key: [value_of(evaluation, label, key) for label in labels] for key in REPORTED}
    series = [
        BarSeries(str(ctx.title(key)), heights, [ctx.value(key, x) for x in heights])
        for key, heights in values.items()
    ]
    axis = Axis(ctx.t.plain("report.heads.value"), (0, 1), percent=True)
    return Bars(labels, series, axis) if len(labels) > 1 else None


def _bar_figure(ctx: Context, evaluation: Classification, bars: Bars) -> Iterator[Block]:
    is_cut = len(bars.groups) < len(seen(evaluation))
    words = "report.classes.bars_cut" if is_cut else "report.classes.bars"
    f1_range = _f1_range(ctx, evaluation)
    yield paragraph(
        ctx.t(words, figure=ref("per-class-bars"), shown=len(bars.groups)),
        tagged("elaborations", f1_range) if _works_out_metrics(ctx) else f1_range,
        _imbalance_sentence(ctx, evaluation),
    )
    yield ctx.figure("per-class-bars", words, bars, shown=len(bars.groups))


def _f1_range(ctx: Context, evaluation: Classification) -> Text | None:
    """Returns the sentence on the classes with the highest and the lowest F1, unless all are level."""
    f1 = by_class(evaluation, "f1")
    if ctx.level("f1", f1):
        return None
    return ctx.t("report.metrics.lowest", metric=ctx.name("f1"), **ctx.ends("f1", f1))


def _imbalance_sentence(ctx: Context, evaluation: Classification) -> Text | None:
    """Returns the class whose precision and recall lie furthest apart, and which kind of mistake that is."""
    pairs = {
        label: (value_of(evaluation, label, "precision"), value_of(evaluation, label, "recall"))
        for label in seen(evaluation)
    }
    gaps = {label: p - r for label, (p, r) in pairs.items() if p is not None and r is not None}
    label = max(gaps, key=lambda name: abs(gaps[name]), default=None)
    if label is None or abs(gaps[label]) < _WIDE_GAP:
        return None
    result, (precision, recall) = evaluation.per_class[label], pairs[label]
    if abs(known(result.fp) - known(result.fn)) <= 1:  # one row makes no tendency
        return None
    sentence = "report.classes.missed" if gaps[label] > 0 else "report.classes.overcalled"
    return ctx.t(
        sentence, label=ctx.quoted(label), precision=precision, recall=recall, fp=result.fp, fn=result.fn
    )


def _forest_plot(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    defined = ranked(evaluation, "f1")
    if not defined:
        return
    cut = len(evaluation.classes) > _MOST_CHART_ROWS
    labels: Sequence[str] = defined[:_MOST_CHART_ROWS] if cut else evaluation.classes
    results = evaluation.per_class
    f1 = {label: results[label].metrics["f1"] for label in labels if label in defined}
    widest = rising({label: row[1] - row[2] for label in f1 if (row := point(f1[label]))})[0]
    yield ctx.say(
        "report.classes.chart",
        figure=ref("per-class-intervals"),
        label=ctx.quoted(widest),
        estimate=ctx.estimate("f1", f1[widest]),
        support=results[widest].support,
    )
    estimates = {key: [results[label].metrics[key] for label in labels] for key in REPORTED}
    lowest = min(row[1] for column in estimates.values() for row in map(point, column) if row)
    limits = (next(start for start in (0.9, 0.8, 0.5, 0) if start <= lowest), 1)
    panels = [interval_panel(key, ctx.title(key), estimates[key], limits=limits) for key in REPORTED]
    caption = ctx.t(
        "report.classes.chart_cut_caption" if cut else "report.classes.chart_caption", shown=len(labels)
    )
    alt = ctx.t.plain("report.classes.chart_alt", classes=len(labels))
    yield Figure("per-class-intervals", caption, alt, Forest(labels, panels))


def _averages_subsection(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("averages", "report.averages.heading", 2)
    yield from tagged("theory_part", ctx.teach("report.averages.theory", "brief"))
    labels = seen(evaluation)
    for kind in ("macro", "weighted", "micro"):
        lines = (
            examples.micro(ctx, evaluation, key)
            if kind == "micro"
            else examples.average(ctx, evaluation, f"{key}_{kind}", key, labels, weighted=kind == "weighted")
            for key in REPORTED
        )
        yield from calculation(ctx, f"report.averages.{kind}", f"precision_{kind}", *lines, key=kind)
    if not (evaluation.multilabel or evaluation.invalid):
        yield from ctx.teach("report.averages.teach_micro", "brief")
    yield from ctx.teach("report.averages.teach_macro")

    shares = {
        label: result.support / total(evaluation)
        for label, result in evaluation.per_class.items()
        if result.support
    }
    if not shares:
        return
    largest, smallest = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
    suited = "uneven" if shares[largest] > _UNEVEN * shares[smallest] else "even"
    if len({evaluation.per_class[label].support for label in labels}) == 1:
        suited = "equal"
    if chosen_average(ctx, evaluation) == "weighted":
        suited = "chosen"
    elif evaluation.positive is not None:
        suited = "positive"
    yield ctx.say(
        f"report.averages.{suited}",
        label=ctx.quoted(evaluation.positive or ""),
        largest=ctx.quoted(largest),
        smallest=ctx.quoted(smallest),
        high=shares[largest] / sum(shares.values()),
        low=shares[smallest] / sum(shares.values()),
        macro=evaluation.metrics["f1_macro"].value,
        weighted=evaluation.metrics["f1_weighted"].value,
    )
