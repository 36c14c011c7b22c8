"""Each main metric: its question, formula, worked example and reading. Then the others, in a table."""

from collections.abc import Iterator

from reportgen.contract.registry import METRICS, family_keys, other_keys, taught_keys
from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Formula, Heading, Prose
from reportgen.document.parts.headline import headline_keys
from reportgen.document.parts.teaching.explanation import advice, opening, other_metrics
from reportgen.document.parts.teaching.formulas import (
    calculation,
    definition,
    fits_a_subscript,
    textbook_formula,
)
from reportgen.document.parts.teaching.meanings import meaning_table
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, ref
from reportgen.results.base import Estimate
from reportgen.tasks.classification.parts import examples
from reportgen.tasks.classification.parts.classes import REPORTED, by_class, ranked, table_rows, value_of
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.view import against_baseline, baseline_answer

_TABULATED_WHEN_ABRIDGED = ("balanced_accuracy", "kappa")


@section("metrics", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    if not evaluation.decides:
        return
    yield ctx.heading("metrics", "report.metrics.heading")
    label, beta = evaluation.positive, evaluation.beta
    positive = None if label is None else ctx.t("report.metrics.others_positive", label=ctx.quoted(label))
    notes = positive, ctx.t("report.metrics.beta", beta=beta) if beta else None
    if ctx.condensed:
        yield ctx.say("report.metrics.all", table=ref("label-metrics"))
        yield meaning_table(
            ctx, "label-metrics", "report.metrics.all_caption", _label_metrics(ctx, evaluation), *notes
        )
        return
    # Under a comparison's best model, this heading would have no more than this paragraph.
    is_nested = "best" in ctx.sections
    if not is_nested and (baseline := evaluation.baseline):
        yield tagged(
            "narrative", ctx.say("report.metrics.baseline", label=baseline_answer(ctx, baseline.label))
        )
    tabulated = [key for key in taught_keys(evaluation) if _is_tabulated(ctx, evaluation, key)]
    for key in taught_keys(evaluation):
        if key in tabulated:
            continue
        yield Heading(f"metric-{key}", ctx.entry(key, "heading") or ctx.title(key), 2)
        yield from opening(ctx, key)
        yield from (_worked_per_class if METRICS[key].per_class else _worked_overall)(ctx, evaluation, key)
        yield from advice(ctx, key)
    yield from other_metrics(ctx, evaluation, *notes, also=tabulated)


def _is_tabulated(ctx: Context, evaluation: Classification, key: str) -> bool:
    """Returns whether a main metric gets a row among the other metrics, in place of a worked example."""
    is_headline = key in headline_keys(ctx, evaluation)
    return ctx.abridged and key in _TABULATED_WHEN_ABRIDGED and not is_headline


def _label_metrics(ctx: Context, evaluation: Classification) -> dict[str, Estimate]:
    """Returns the metrics of the predicted classes. Those of the scores stand beside their curves."""
    metrics = evaluation.metrics
    main = [key if key in metrics else f"{key}_macro" for key in taught_keys(evaluation)]
    keys = [*main, *headline_keys(ctx, evaluation), *other_keys(evaluation)]
    of_scores = family_keys("ranking", "loss") if evaluation.calibration else family_keys("ranking")
    return {key: metrics[key] for key in keys if key in metrics and key not in of_scores}


def _worked_overall(ctx: Context, evaluation: Classification, key: str) -> Iterator[Block]:
    metric, estimate = METRICS[key], evaluation.metrics[key]
    present = [label for label, result in evaluation.per_class.items() if result.support]
    # The four outcomes give these metrics only where they are the whole of the matrix.
    two_sided = evaluation.positive is not None and len(evaluation.classes) == 2 and not evaluation.invalid
    formula = metric.two_class if two_sided and metric.two_class else metric.formula
    if key == "balanced_accuracy" and not (two_sided and len(present) == 2):
        formula = metric.formula
        lines = [examples.average(ctx, evaluation, key, "recall", present, weighted=False)]
    elif key == "accuracy" and not two_sided:
        lines = [examples.accuracy(ctx, evaluation)]
    elif metric.two_class and not two_sided:
        lines = []
    else:
        lines = [examples.substituted(ctx, evaluation, key, formula)]
    sentence = "report.metrics.worked" if lines else "report.metrics.defined"
    if key == "accuracy":
        sentence = "report.metrics.worked_accuracy"
    elif "K" in formula.names:
        sentence = "report.metrics.worked_mean"
    elif key == "kappa":
        yield from _worked_chance_agreement(ctx, evaluation)
    yield from calculation(ctx, sentence, key, *lines, expression=formula, metric=ctx.name(key))
    sentence = "subset_accuracy" if evaluation.multilabel and key == "accuracy" else key
    accuracy, chance = evaluation.metrics["accuracy"].value, evaluation.chance_agreement
    reading = ctx.reading(key, estimate, f"report.metrics.{sentence}", accuracy=accuracy, chance=chance)
    yield paragraph(reading, *_beside_baseline(ctx, evaluation, key))


def _beside_baseline(ctx: Context, evaluation: Classification, key: str) -> Iterator[Text]:
    """Yields the sentence that sets a metric against the baseline's value, if it has one."""
    baseline, is_best_model = evaluation.baseline, "best" in ctx.sections
    if key == "accuracy" and ctx.keeps("narrative") and not is_best_model:
        # The summary comes last there, and should bring nothing new. A comparison has tests of its own.
        yield from against_baseline(ctx, evaluation)
    elif baseline and METRICS[key].percent and baseline.metrics.get(key) is not None:
        sentence = "against_named" if key == "accuracy" and is_best_model else "against"
        label, value = baseline_answer(ctx, baseline.label), ctx.number(key, baseline.metrics[key])
        yield ctx.t(f"report.metrics.{sentence}", label=label, baseline=value)


def _worked_chance_agreement(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    yield ctx.say("report.metrics.chance", formula=ref("formula-chance"))
    yield Formula([definition(ctx, "p_e", examples.CHANCE_AGREEMENT)], "formula-chance")
    yield Formula([examples.chance_agreement(ctx, evaluation)])


def _worked_per_class(ctx: Context, evaluation: Classification, key: str) -> Iterator[Block]:
    order = ranked(evaluation, key) or list(evaluation.classes)
    positive, every_class = evaluation.positive, ctx.keeps("class_reports")
    labels = table_rows(ctx, evaluation, key)
    if positive is not None and not (every_class and key in REPORTED):
        labels = [positive]
    elif len(labels) > examples.MOST_WORKED_CLASSES and not every_class:
        labels = list(dict.fromkeys([order[0], order[-1]]))
    elif ctx.abridged:
        weakest = ranked(evaluation, "f1")[: examples.MOST_WORKED_CLASSES]
        if len(labels) > examples.MOST_WORKED_CLASSES:
            labels = [label for label in labels if label in weakest] or labels[:1]
    by_number = labels != [positive] and not all(map(fits_a_subscript, labels))
    # Where its parts are undefined or 0, a metric still has a value from the counts.
    formula = textbook_formula(key)
    parts = formula.names if METRICS[key].textbook else ()
    by_counts = [
        worked_label
        for worked_label in labels
        if not all(value_of(evaluation, worked_label, name) for name in parts)
    ]
    lines = (
        examples.substituted(
            ctx,
            evaluation,
            key,
            METRICS[key].formula if worked_label in by_counts else formula,
            None if labels == [positive] else worked_label,
            str(evaluation.classes.index(worked_label) + 1) if by_number else None,
        )
        for worked_label in labels
    )
    sentence = f"report.metrics.worked_{'class' if len(labels) < len(evaluation.classes) else 'each'}"
    yield from calculation(
        ctx, sentence, key, *lines, expression=formula, metric=ctx.name(key), labels=ctx.quoted_list(labels)
    )
    if by_number:
        numbers = (
            ctx.t(
                "report.metrics.number",
                place=evaluation.classes.index(worked_label) + 1,
                label=ctx.quoted(worked_label),
            )
            for worked_label in labels
        )
        yield Prose(ctx.t("report.metrics.numbered", key=joined(numbers, "; ")), "note")

    label = order[0] if positive is None else positive
    estimate = evaluation.per_class[label].metrics[key]
    spread = against = None
    if positive is None and len(order) > 1 and estimate.value is not None:
        values = by_class(evaluation, key)
        kind = "lowest"
        if ctx.level(key, values):
            kind = "level" if None in values.values() else "level_all"
        spread = ctx.t(f"report.metrics.{kind}", metric=ctx.name(key), **ctx.ends(key, values))
    elif key == "f1" and evaluation.baseline and (floor := evaluation.baseline.metrics.get(key)):
        against = ctx.t("report.metrics.against", baseline=ctx.number(key, floor))
    # Of F1, the reading would only repeat the lowest value.
    adds_interval = ctx.shows(estimate) and not ctx.abridged
    repeats = key == "f1" and spread and not adds_interval
    has_rest = ctx.abridged and positive is None and len(labels) < len(evaluation.classes)
    yield paragraph(
        ctx.t("report.metrics.rest_tabulated") if has_rest else None,
        ctx.t("report.metrics.by_counts", labels=ctx.quoted_list(by_counts)) if by_counts else None,
        spread,
        None if repeats else ctx.reading(key, estimate, f"report.metrics.{key}", label=ctx.quoted(label)),
        against,
    )
