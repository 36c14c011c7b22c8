"""Results per class, and the averages over them."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Forest, Intervals
from reportgen.document import examples
from reportgen.document.context import Context, point, text_cell
from reportgen.document.model.blocks import Block, Cell, Figure, Formula, Table
from reportgen.document.parts.classes import ranked, seen, table_rows, total, value_of
from reportgen.document.parts.formulas import definition
from reportgen.results.classification import Classification
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, ref

_KEYS = ("precision", "recall", "f1")
_MOST_CHART_ROWS = 20
_UNEVEN = 1.5  # the largest class over the smallest


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if "accuracy" not in evaluation.metrics:
        return
    yield ctx.heading("classes", "report.classes.heading")
    yield ctx.say("report.classes.intro", table=ref("per-class"))
    yield _report(ctx, evaluation)
    if not ctx.brief:
        yield from _chart(ctx, evaluation)
        if len(seen(evaluation)) > 1:
            yield from _averages(ctx, evaluation)


def _report(ctx: Context, evaluation: Classification) -> Table:
    labels = table_rows(ctx, evaluation, "f1")
    results = [evaluation.per_class[label] for label in labels]
    rows = [
        [
            text_cell(label),
            *(ctx.cell(key, result.metrics[key]) for key in _KEYS),
            ctx.count_cell(result.support),
        ]
        for label, result in zip(labels, results, strict=True)
    ]
    metrics = evaluation.metrics
    support = ctx.count_cell(sum(result.support for result in evaluation.per_class.values()))
    footer = [
        [
            Cell(ctx.t(f"report.classes.{kind}")),
            *(ctx.cell(key, metrics[f"{key}_{kind}"]) for key in _KEYS),
            support,
        ]
        for kind in (
            ("micro", "macro", "weighted", "samples") if evaluation.multilabel else ("macro", "weighted")
        )
    ]
    if not evaluation.multilabel:
        accuracy = ctx.cell("accuracy", metrics["accuracy"])
        footer.insert(0, [Cell(ctx.title("accuracy")), Cell(Text()), Cell(Text()), accuracy, support])
    notes = []
    if len(labels) < len(evaluation.classes):
        notes.append(ctx.t("report.classes.cut", shown=len(labels), classes=len(evaluation.classes)))
    if any(value_of(evaluation, label, key) is None for label in seen(evaluation) for key in _KEYS):
        notes.append(ctx.t("report.classes.zeros"))
    header = ctx.heads("label" if evaluation.multilabel else "class", *map(ctx.title, _KEYS), "support")
    return Table("per-class", ctx.t("report.classes.caption"), [header], rows, "lrrrr", footer, joined(notes))


def _chart(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    defined = ranked(evaluation, "f1")
    if not defined:
        return
    cut = len(evaluation.classes) > _MOST_CHART_ROWS
    labels: Sequence[str] = defined[:_MOST_CHART_ROWS] if cut else evaluation.classes
    results = evaluation.per_class
    f1 = {label: results[label].metrics["f1"] for label in labels if label in defined}
    widest = max(f1, key=lambda label: (f1[label].high or 0) - (f1[label].low or 0))
    yield ctx.say(
        "report.classes.chart",
        figure=ref("per-class-intervals"),
        label=ctx.quoted(widest),
        estimate=ctx.estimate("f1", f1[widest]),
        support=results[widest].support,
    )
    points = [[point(results[label].metrics[key]) for label in labels] for key in _KEYS]
    lowest = min(row[1] for rows in points for row in rows if row)
    limits = (next(start for start in (0.9, 0.8, 0.5, 0) if start <= lowest), 1)
    panels = [
        Intervals(Axis(str(ctx.title(key)), limits, True), rows)
        for key, rows in zip(_KEYS, points, strict=True)
    ]
    caption = ctx.t(
        "report.classes.chart_cut_caption" if cut else "report.classes.chart_caption", shown=len(labels)
    )
    alt = ctx.t.plain("report.classes.chart_alt", classes=len(labels))
    yield Figure("per-class-intervals", caption, alt, Forest(labels, panels))


def _averages(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.heading("averages", "report.averages.heading", 2)
    labels = seen(evaluation)
    for kind in ("macro", "weighted", "micro"):
        yield ctx.say(f"report.averages.{kind}", formula=ref(f"formula-{kind}"))
        yield Formula(
            [definition(ctx, f"precision_{kind}", METRICS[f"precision_{kind}"].formula)], f"formula-{kind}"
        )
        yield Formula(
            [
                examples.micro(ctx, evaluation, key)
                if kind == "micro"
                else examples.average(
                    ctx, evaluation, f"{key}_{kind}", key, labels, weighted=kind == "weighted"
                )
                for key in _KEYS
            ]
        )
    if not evaluation.multilabel:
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
    yield ctx.say(
        f"report.averages.{suited if evaluation.positive is None else 'positive'}",
        label=ctx.quoted(evaluation.positive or ""),
        largest=ctx.quoted(largest),
        smallest=ctx.quoted(smallest),
        macro=evaluation.metrics["f1_macro"].value or 0.0,
        weighted=evaluation.metrics["f1_weighted"].value or 0.0,
    )
