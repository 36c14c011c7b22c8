"""One metric explained on its own, in the words of the report."""

from collections.abc import Iterator

from reportgen.document import teaching
from reportgen.document.context import Context
from reportgen.document.model.blocks import Formula, Prose
from reportgen.document.parts.formulas import definition
from reportgen.errors import InputError, nearest
from reportgen.tasks.registry import METRICS
from reportgen.text.terms import split_average

_OTHER_NAMES = {
    "auc": "roc_auc",
    "ap": "average_precision",
    "sensitivity": "recall",
    "sensitivitas": "recall",
    "tpr": "recall",
    "ppv": "precision",
    "akurasi": "accuracy",
    "presisi": "precision",
    "spesifisitas": "specificity",
    "f1_score": "f1",
}


def metric_key(name: str) -> str:
    typed = name.strip().lower().replace("-", "_").replace(" ", "_")
    key = _OTHER_NAMES.get(typed, typed)
    if key not in METRICS:
        raise InputError("errors.unknown_metric", name=name, nearest=nearest(key, METRICS))
    return key


def explanation(ctx: Context, key: str) -> Iterator[Prose | Formula]:
    base, average = split_average(key)
    metric = METRICS[key]
    yield from teaching.opening(ctx, base)
    if average:
        yield from ctx.teach(ctx.about(key))
    yield Formula(
        [definition(ctx, key, formula) for formula in (metric.two_class, metric.formula) if formula]
    )
    yield from teaching.advice(ctx, base)
