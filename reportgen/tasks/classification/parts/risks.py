"""What is said in more than one place about a model's probabilities and its threshold."""

from reportgen.contract.registry import METRICS, task_of
from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell
from reportgen.language.rich import Text
from reportgen.language.values import PERCENT
from reportgen.results.base import Estimate
from reportgen.results.evaluation import Evaluation
from reportgen.tasks.classification.parts.scale import file_score
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import DecisionCurve

RISK_HEADS = ("audit.grades.predicted", "audit.grades.observed")


def size_heads(evaluation: Evaluation) -> tuple[str, ...]:
    weights = ("audit.weights.total", "audit.weights.positives") if evaluation.total_weight else ()
    return ("rows", "audit.selection.positives", *weights)


def size_cells(ctx: Context, part: Classification, label: str) -> list[Cell]:
    """Returns the rows and the positive rows, and then their sums of any weights."""
    positives = part.per_class[label]
    if part.total_weight is None:
        return [ctx.count_cell(part.n), ctx.count_cell(positives.support)]
    return [ctx.count_cell(size) for size in (part.n, positives.rows, part.total_weight, positives.support)]


def risk_cells(ctx: Context, part: Classification) -> list[Cell]:
    """Returns the mean predicted risk and the observed rate."""
    risk = part.risk
    return [
        ctx.share_cell(risk.predicted if risk else None),
        ctx.cell(PERCENT, risk.observed if risk else None, interval=True),
    ]


def side_of(estimate: Estimate, ideal: float) -> str:
    """Returns "below" or "above" if the whole interval lies on that side of `ideal`, else "unclear"."""
    if estimate.high is not None and estimate.high < ideal:
        return "below"
    return "above" if estimate.low is not None and estimate.low > ideal else "unclear"


def benefit_sentence(ctx: Context, curve: DecisionCurve) -> Text:
    if curve.useful is None:
        return ctx.t("audit.benefit.never")
    low, high = curve.useful
    return ctx.t("audit.benefit.useful" if low < high else "audit.benefit.useful_once", low=low, high=high)


def threshold_in_use(evaluation: Classification) -> float | None:
    threshold = evaluation.source.threshold if evaluation.source and evaluation.decides else None
    return None if threshold is None else file_score(evaluation, threshold)


def threshold_origin(ctx: Context, evaluation: Classification) -> Text | None:
    """Returns who or what turned the scores into the decisions that the report judges."""
    source, chosen = evaluation.source, evaluation.chosen_threshold
    if evaluation.risks_only:
        is_telling = task_of(evaluation).is_telling
        gated = any(
            METRICS[gate.metric].family != "contrast" and not is_telling(evaluation, gate.metric)
            for gate in evaluation.gates
            if gate.metric != "answered"
        )
        return ctx.t("audit.origin.only_gates" if gated else "audit.origin.none")
    if source is None or source.threshold is None:
        return None
    threshold = threshold_in_use(evaluation)
    if chosen is None:
        return ctx.t(f"audit.origin.{'given' if source.threshold_given else 'usual'}", threshold=threshold)
    summary = evaluation.sample_summary
    return ctx.t(
        f"audit.origin.{'chosen_here' if summary and summary.headline == chosen.sample else 'chosen'}",
        threshold=threshold,
        sample=ctx.quoted(chosen.sample),
        rule=ctx.t(
            f"audit.origin.rules.{chosen.rule}",
            target=chosen.target,
            cost_fp=chosen.cost_fp,
            cost_fn=chosen.cost_fn,
        ),
    )
