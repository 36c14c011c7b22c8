"""Each main metric: its question, formula, worked example and reading. Then the others, in a table."""

from collections.abc import Iterator, Sequence

from reportgen.document import examples, teaching
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.model.blocks import Block, Cell, Formula, Heading, Prose, Table
from reportgen.document.model.math import Math
from reportgen.document.parts.classes import ranked, table_rows, value_of
from reportgen.document.parts.formulas import definition, worked
from reportgen.results.classification import Classification
from reportgen.tasks.expression import Expression
from reportgen.tasks.registry import METRICS
from reportgen.text.rich import Text, joined, ref

_OF_A_CLASS = ("precision", "recall", "specificity", "f1")
_MOST_WORKED_CLASSES = 4
_AUC_AVERAGES = ("roc_auc_weighted", "roc_auc_ovo")
_OTHERS = (
    *(
        "error_rate",
        "mcc",
        "kappa",
        "kappa_linear",
        "kappa_quadratic",
        "hamming_loss",
        "f_beta",
        "f_beta_macro",
    ),
    *(
        "npv",
        "fpr",
        "fnr",
        "g_mean",
        "jaccard",
        "youden_j",
        "lr_positive",
        "lr_negative",
        "diagnostic_odds_ratio",
    ),
    *(*_AUC_AVERAGES, "brier", "log_loss"),
)


def section(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if "accuracy" not in evaluation.metrics:
        return
    yield ctx.heading("metrics", "report.metrics.heading")
    if evaluation.positive is None:
        main = ["accuracy", "precision", "recall", "f1"] + ["balanced_accuracy", "kappa"] * (
            not evaluation.multilabel
        )
    else:
        main = ["accuracy", *_OF_A_CLASS, "balanced_accuracy", "mcc"]
    for key in main:
        yield Heading(f"metric-{key}", ctx.entry(key, "heading") or ctx.title(key), 2)
        yield from teaching.opening(ctx, key)
        yield from (_of_classes if key in _OF_A_CLASS else _overall)(ctx, evaluation, key)
        yield from teaching.advice(ctx, key)
    # With two classes, every average of the AUC is the AUC again.
    told = [*main, *(_AUC_AVERAGES if "roc_auc" in evaluation.metrics else ())]
    yield from _others(
        ctx, evaluation, [key for key in _OTHERS if key in evaluation.metrics and key not in told]
    )


def _calculation(
    ctx: Context, key: str, formula: Expression, lines: Sequence[Math], labels: Text | None
) -> Iterator[Block]:
    sentence = (
        "report.metrics.worked"
        if labels is None
        else "report.metrics.worked_class"
        if labels
        else "report.metrics.worked_each"
    )
    yield ctx.say(sentence, metric=ctx.name(key), formula=ref(f"formula-{key}"), labels=labels or "")
    yield Formula([definition(ctx, key, formula)], f"formula-{key}")
    yield Formula(lines)


def _overall(ctx: Context, evaluation: Classification, key: str) -> Iterator[Block]:
    metric, estimate = METRICS[key], evaluation.metrics[key]
    accuracy, chance = evaluation.metrics["accuracy"].value or 0.0, evaluation.chance_agreement or 0.0
    formula = metric.formula
    if key == "balanced_accuracy":
        present = [label for label, result in evaluation.per_class.items() if result.support]
        line = examples.average(ctx, evaluation, key, "recall", present, weighted=False)
        if evaluation.positive is not None and len(present) == 2:
            formula = metric.two_class or formula
            shares = {name: evaluation.metrics[name].value or 0.0 for name in formula.names}
            line = worked(ctx, key, formula, shares, estimate.value, shares=formula.names)
    elif evaluation.positive is not None:
        formula = metric.two_class or formula
        line = worked(
            ctx, key, formula, examples.counts(evaluation.per_class[evaluation.positive]), estimate.value
        )
    elif key == "kappa":
        line = worked(
            ctx, key, formula, {"p_o": accuracy, "p_e": chance}, estimate.value, shares=formula.names
        )
    else:
        line = examples.accuracy(ctx, evaluation)
    yield from _calculation(ctx, key, formula, [line], None)
    sentence = "subset_accuracy" if evaluation.multilabel else key
    floor = evaluation.baseline.metrics.get(key) if evaluation.baseline and metric.percent else None
    yield paragraph(
        ctx.reading(key, estimate, f"report.metrics.{sentence}", accuracy=accuracy, chance=chance),
        None if floor is None else ctx.t("report.metrics.against", baseline=ctx.value(key, floor)),
    )


def _of_classes(ctx: Context, evaluation: Classification, key: str) -> Iterator[Block]:
    order = ranked(evaluation, key) or list(evaluation.classes)
    positive = evaluation.positive
    labels = table_rows(ctx, evaluation, key)
    if positive is not None and not (ctx.thesis and key != "specificity"):
        labels = [positive]
    elif len(labels) > _MOST_WORKED_CLASSES and not ctx.thesis:
        labels = list(dict.fromkeys([order[0], order[-1]]))
    lines = [
        examples.for_class(ctx, evaluation, key, label, subscript=labels != [positive]) for label in labels
    ]
    named = ctx.quoted_list(labels) if len(labels) < len(evaluation.classes) else Text()
    yield from _calculation(ctx, key, METRICS[key].formula, lines, named)

    label = order[0] if positive is None else positive
    estimate = evaluation.per_class[label].metrics[key]
    context = None
    if positive is None and len(order) > 1 and estimate.value is not None:
        high = value_of(evaluation, order[-1], key)
        sentence = "report.metrics.level" if high == estimate.value else "report.metrics.lowest"
        context = ctx.t(sentence, high=ctx.value(key, high), best=ctx.quoted(order[-1]))
    elif key == "f1" and evaluation.baseline and (floor := evaluation.baseline.metrics.get(key)):
        context = ctx.t("report.metrics.against", baseline=ctx.value(key, floor))
    yield paragraph(ctx.reading(key, estimate, f"report.metrics.{key}", label=ctx.quoted(label)), context)


def _others(ctx: Context, evaluation: Classification, keys: list[str]) -> Iterator[Block]:
    explained = ctx.depth != "none" and not ctx.thesis
    rows = []
    for key in keys:
        estimate = evaluation.metrics[key]
        row = [Cell(ctx.title(key)), ctx.cell(key, estimate, interval=explained)]
        if not explained:
            row.append(
                Cell(ctx.t("common.undefined"))
                if estimate.value is None
                else text_cell(ctx.interval(key, estimate))
            )
        elif estimate.value is None:
            row.append(Cell(ctx.t("report.metrics.undefined_because", reason=ctx.reason(estimate))))
        else:
            row.append(Cell(ctx.about(key)))
        rows.append(row)
    notes = [ctx.t("report.metrics.others_note")] if explained else []
    if evaluation.positive is not None:
        notes.append(ctx.t("report.metrics.others_positive", label=ctx.quoted(evaluation.positive)))
    if evaluation.beta:
        notes.append(ctx.t("report.metrics.beta", beta=evaluation.beta))
    yield ctx.heading("metric-others", "report.metrics.others_heading", 2)
    estimate_text = ctx.estimate(keys[0], evaluation.metrics[keys[0]])
    yield ctx.say(
        "report.metrics.others", table=ref("other-metrics"), metric=ctx.name(keys[0]), estimate=estimate_text
    )
    header = ctx.heads("metric", "value", "meaning" if explained else "interval")
    caption = ctx.t("report.metrics.others_caption")
    yield Table("other-metrics", caption, [header], rows, "lrl" if explained else "lrr", note=joined(notes))
    if ctx.thesis and ctx.depth != "none":
        yield from (
            Prose(joined([ctx.title(key).bolded(), ctx.about(key)], ". "), "teaching") for key in keys
        )
