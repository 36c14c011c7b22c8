"""What a classifier adds to the sections that suit any task."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.pairs.model_pair import ModelPair
from reportgen.document.views import TaskView
from reportgen.language.rich import Text
from reportgen.results.comparison import Comparison
from reportgen.stats.distributions import ALPHA
from reportgen.tasks.classification.checks import trades_accuracy_for_recall
from reportgen.tasks.classification.parts.best_model import best_model_blocks
from reportgen.tasks.classification.parts.classes import cases_cell
from reportgen.tasks.classification.parts.named_tests import delong, mcnemar
from reportgen.tasks.classification.parts.scale import file_score, worded
from reportgen.tasks.classification.parts.test_sets import class_distribution
from reportgen.tasks.classification.results.evaluation import Classification

_MOST_FOLLOWED = 5


class ClassificationView(TaskView[Classification]):
    charted_metrics = (
        "accuracy", "roc_auc", "roc_auc_macro", "average_precision", "average_precision_macro", "f1_macro",
    )  # fmt: skip
    error_rates = ("recall", "fpr")

    def baseline_note(self, ctx: Context, result: Classification) -> Text | None:
        if result.baseline is None:
            return None
        if result.risks_only:
            return ctx.t("report.summary.note_risks")
        if not result.has_labels:
            return ctx.t("report.summary.note_ranking")
        return ctx.t("report.summary.note_baseline", label=baseline_answer(ctx, result.baseline.label))

    def leaderboard_note(self, ctx: Context, leader: Classification, keys: Sequence[str]) -> Text | None:
        if leader.has_labels and "accuracy" in keys:
            return self.baseline_note(ctx, leader)
        has_shares = any(key in leader.metrics for key in keys if METRICS[key].percent)
        return None if has_shares else ctx.t("report.summary.note_ranking")

    def positive(self, result: Classification) -> str | None:
        return result.positive

    def positives_cell(self, ctx: Context, part: Classification, label: str) -> Cell:
        return cases_cell(ctx, part, label)

    def followed_classes(self, result: Classification) -> list[str]:
        """Returns the positive class, or else the commonest classes."""
        if result.positive is not None:
            return [result.positive]
        return sorted(result.classes, key=lambda label: -result.per_class[label].support)[:_MOST_FOLLOWED]

    def rules(self, ctx: Context, result: Classification) -> Iterator[str]:
        """Yields the catalogue keys of the conventions that the methods section states."""
        if result.decides:
            if ctx.intervals != "none":
                yield "report.methods.baseline"
            yield "report.methods.undefined"
        if result.score_kind in ("probability", "raw"):
            yield "report.methods.scores"

    def comparison_rules(self) -> list[str]:
        return ["report.methods.undefined"]

    def checklist(self, ctx: Context, result: Classification) -> dict[str, bool]:
        return {
            "thresholds": "thresholds" in ctx.sections and result.thresholds is not None,
            "calibration": "calibration" in ctx.sections and result.calibration is not None,
        }

    def derived_predictions(self, ctx: Context, result: Classification) -> Text | None:
        if result.source is None or result.source.threshold is None:
            return None
        threshold = file_score(result, result.source.threshold)
        return ctx.t(worded(result, "compare.data.threshold"), threshold=threshold)

    def best_model_blocks(
        self,
        ctx: Context,
        comparison: Comparison[Classification],
        sections: Mapping[str, list[Block]],
        body: Sequence[Block],
    ) -> Iterator[Block]:
        return best_model_blocks(ctx, comparison, sections, body)

    def named_tests(
        self, ctx: Context, comparison: Comparison[Classification], pairs: Sequence[ModelPair]
    ) -> Iterator[Block]:
        yield from mcnemar(ctx, comparison, pairs)
        yield from delong(ctx, comparison, pairs)

    def unsupported_findings(self, sections: Collection[str], printed: Collection[str]) -> Iterator[str]:
        if "calibration" not in sections:
            yield "miscalibrated"
        if "log_loss" not in printed:
            yield "clipped_probabilities"

    def test_set_blocks(self, ctx: Context, comparison: Comparison[Classification]) -> Iterator[Block]:
        return class_distribution(ctx, comparison)


VIEW = ClassificationView()


def against_baseline(ctx: Context, evaluation: Classification, *, recap: bool = False) -> Iterator[Text]:
    """Yields how the accuracy compares with the baseline's. A `recap` says it briefly, once more."""
    baseline = evaluation.baseline
    if baseline is None or baseline.gain is None or baseline.gain.value is None:
        return
    gain = baseline.gain.value
    if baseline.beaten:
        outcome = "beats"
    elif trades_accuracy_for_recall(evaluation):
        outcome = "for_recall"
    elif abs(gain) < 1e-12:
        outcome = "ties"
    elif gain > 0:
        outcome = "unproven"
    else:
        outcome = "loses" if baseline.p is not None and baseline.p < ALPHA else "trails"
    yield ctx.t(
        f"report.recap.{outcome}" if recap else f"report.summary.{outcome}",
        label=baseline_answer(ctx, baseline.label),
        baseline=baseline.metrics["accuracy"],
        p=ctx.t.p_value(1.0 if baseline.p is None else baseline.p, "mcnemar"),
    )


def baseline_answer(ctx: Context, label: str) -> Text:
    return ctx.quoted(label) if label else ctx.t("report.summary.no_label")
