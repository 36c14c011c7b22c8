"""Classification, as `study` sees it."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.contract.task import (
    ClassRules,
    ComparisonRules,
    GroupRules,
    MonitoringRules,
    SampleRules,
    Task,
    Wanted,
)
from reportgen.results.comparison import Pair, Verdict
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.design import Design
from reportgen.tasks.classification import decisions, each_label, groups, outcomes
from reportgen.tasks.classification.baseline import baseline_of
from reportgen.tasks.classification.checks import CHECKS
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.distributions import binned, class_views, distributions
from reportgen.tasks.classification.grades import graded
from reportgen.tasks.classification.measure import (
    RANKING_BY_LABELS,
    measure_parts,
    measure_with_workings,
)
from reportgen.tasks.classification.mistakes import mistakes_of
from reportgen.tasks.classification.paired import matching
from reportgen.tasks.classification.paired.influence import Classifier, influences
from reportgen.tasks.classification.paired.joint import drawn_together
from reportgen.tasks.classification.paired.label_differences import with_label_differences
from reportgen.tasks.classification.paired.score_differences import delong, loss_test, score_differences
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.calibration import top_k
from reportgen.tasks.classification.scores.ranking import plain_delong
from reportgen.tasks.classification.scores.thresholds import at_prevalence, thresholds_of
from reportgen.tasks.classification.validation import conditions

_RANKING_BY_SCORES = ("roc_auc", "roc_auc_macro")


def measure_in_full(
    predictions: ClassificationData, design: Design, options: AnalysisSettings
) -> Classification:
    """Returns all that a report shows about one model's rows as a whole."""
    [(core, measured)] = measure_with_workings([(predictions, design)], options, in_full=True)
    thresholds, separation = thresholds_of(core, measured, options)
    result = replace(
        core,
        metrics=core.metrics | separation | top_k(predictions, design),
        baseline=baseline_of(core, measured, options),
        plain_delong=plain_delong(core.metrics.get("roc_auc"), design),
        chosen_threshold=predictions.chosen_threshold,
        thresholds=thresholds,
        at_prevalence=at_prevalence(core.metrics, options.prevalence),
        mistakes=mistakes_of(predictions, options.mistakes),
        clipped=measured.losses.clipped if measured.losses else 0,
    )
    return each_label.with_each_label(result, predictions, design, options)


def _paired(pair: Pair, a: Classifier, b: Classifier, wanted: Wanted, options: AnalysisSettings) -> Pair:
    """Returns the pair with paired differences and tests. A metric with no paired method stays as is."""
    of_scores = score_differences(a, b)
    pair = replace(pair, differences=pair.differences | of_scores, delong=delong(of_scores, wanted.metric))
    pair = replace(pair, mean_test=loss_test(a, b, wanted.metric))
    if pair.delong and pair.delong.metric == wanted.metric:
        pair = replace(pair, verdict=Verdict("delong", pair.delong.p, 1))
    if a.evaluation.has_labels and b.evaluation.has_labels:
        return with_label_differences(pair, a, b, wanted, options)
    return pair


def _ranking_metrics(models: Sequence[Classification]) -> tuple[str, ...]:
    """Returns the metrics to rank models by; scores come first where nobody chose a threshold."""
    sources = [model.source for model in models]
    unchosen = all(
        source and source.threshold is not None and not source.threshold_given for source in sources
    )
    by_scores = unchosen or any(model.risks_only for model in models)
    return (
        (*_RANKING_BY_SCORES, *RANKING_BY_LABELS) if by_scores else (*RANKING_BY_LABELS, *_RANKING_BY_SCORES)
    )


def _is_telling(result: Classification, key: str) -> bool:
    """Whether a metric means anything here: those of labels do not, where a model gives only risks."""
    return not result.risks_only or METRICS[key].family in ("ranking", "loss", "calibration")


TASK = Task[ClassificationData, Classification](
    "classification",
    result=Classification,
    reader="reportgen.tasks.classification.reader",
    view="reportgen.tasks.classification.view",
    sections="reportgen.tasks.classification.sections",
    validate=conditions,
    measure_parts=measure_parts,
    measure_in_full=measure_in_full,
    checks=[*CHECKS, *each_label.CHECKS],
    default_metrics=(*RANKING_BY_LABELS, *_RANKING_BY_SCORES),
    is_telling=_is_telling,
    classes=ClassRules(
        by_class=lambda result: {label: figures.metrics for label, figures in result.per_class.items()},
        class_metrics=("precision", "recall", "f1", "roc_auc"),
        class_views=class_views,
        supports=lambda result: {label: figures.support for label, figures in result.per_class.items()},
    ),
    groups=GroupRules(
        group_metrics=groups.group_metrics,
        lacks_rows=groups.lacks_a_class,
        least_variance=groups.auc_variance,
        group_weight=groups.group_weight,
        graded=graded,
    ),
    samples=SampleRules(
        settled=decisions.settled,
        with_threshold_from=decisions.with_threshold_from,
        steady_metrics=(*_RANKING_BY_SCORES, "balanced_accuracy"),
        binned=binned,
    ),
    monitoring=MonitoringRules(
        failures=outcomes.failures,
        tracked=outcomes.tracked,
        watched_metrics=outcomes.watched_metrics,
        distributions=distributions,
    ),
    comparison=ComparisonRules(
        ranking_metrics=_ranking_metrics,
        basis=lambda result: result.positive,
        reconciled=matching.reconciled,
        same_truth=matching.same_truth,
        truth_is_sorted=matching.truth_is_sorted,
        influences=influences,
        drawn_together=drawn_together,
        paired=_paired,
    ),
)
