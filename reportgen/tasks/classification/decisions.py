"""Where a score's labels come from: a threshold chosen on one sample, or a cut that stands for nothing."""

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import design_of
from reportgen.errors import InputError
from reportgen.results.source import cut_note
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes
from reportgen.stats.chunks import dot
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.thresholds import ChosenThreshold, Rule
from reportgen.tasks.classification.scores.sweep import sweep_of
from reportgen.tasks.classification.scores.thresholds import asked_rules, operating_point

_FEW_BEYOND_THE_CUT = 0.1
# What the reader said about the labels that a chosen threshold replaces.
_OF_OLD_LABELS = (
    *("predicted", "ranking_only", "arg_max", "implied_threshold"),
    *("other_threshold", "not_half", "no_threshold", "not_arg_max"),
)


def settled(predictions: ClassificationData, headline: ClassificationData) -> ClassificationData:
    """Returns the rows, marked as only risks if the default cut labels almost none of the headline sample."""
    if not _gives_only_risks(headline):
        return replace(predictions, risks_only=False)
    source = predictions.source
    notes = tuple(note for note in source.notes if note.code != "predicted")
    return replace(predictions, risks_only=True, source=replace(source, notes=notes))


def _gives_only_risks(rows: ClassificationData) -> bool:
    """Whether few rows lie beyond the default cut, and too few to be even half of their class."""
    if rows.source.threshold is None or rows.source.threshold_given or rows.multilabel:
        return False
    design = design_of(replace(rows, cluster=None, fold=None))

    def share(labels: Codes | None) -> float:
        chosen = np.asarray(labels == 1)
        count = np.count_nonzero(chosen) if design.weight is None else dot(design.weight, chosen)
        return count / design.total

    if not design.total or not 0 < (true := share(rows.truth)) < 1:
        return False
    called = share(rows.predicted)
    sides = (called, true), (1 - called, 1 - true)
    return any(beyond < min(_FEW_BEYOND_THE_CUT, size / 2) for beyond, size in sides)


def with_threshold_from(
    predictions: ClassificationData, sample: ClassificationData, name: str, options: AnalysisSettings
) -> ClassificationData:
    """Labels every row by the threshold that does best on the rows of one sample."""
    positive, scores, source = predictions.positive, predictions.scores, predictions.source
    if source.threshold_given:
        raise InputError("analysis.errors.two_thresholds")
    two_classes = len(predictions.classes) == 2 and not predictions.multilabel
    if not two_classes or positive is None:
        raise InputError("analysis.errors.threshold_needs_score")
    if not (scores and sample.scores and positive in scores.by_class):
        raise InputError("analysis.errors.threshold_needs_score")
    sweep = sweep_of(sample.scores.by_class[positive], sample.truth == positive, design_of(sample))
    if not sweep.two_sided:
        raise InputError("analysis.errors.threshold_one_class", sample=name)
    point = operating_point(sweep, _rule(options), scores.kind == "probability", options)
    if point.cut is None:
        raise InputError("analysis.errors.threshold_unreached", sample=name, target=point.target or 0)
    threshold = point.cut.threshold
    had_labels = predictions.predicted is not None and source.threshold is None
    notes = [note for note in source.notes if note.code not in _OF_OLD_LABELS]
    notes.append(cut_note(predictions.classes[positive], threshold, had_labels, source.low_is_positive))
    columns = {role: names for role, names in source.columns.items() if role != "pred"}
    above = scores.by_class[positive] >= threshold
    return replace(
        predictions,
        predicted=(above if positive else ~above).view(np.int8),
        invalid=(),
        chosen_threshold=ChosenThreshold(
            name, point.rule, threshold, point.target, point.cost_fp, point.cost_fn
        ),
        source=replace(
            source, threshold=threshold, threshold_given=True, notes=tuple(notes), columns=columns
        ),
        findings=tuple(finding for finding in predictions.findings if finding.code not in _OF_OLD_LABELS),
    )


def _rule(options: AnalysisSettings) -> Rule:
    """Returns the threshold rule asked for, or else Youden's J, which does not depend on prevalence."""
    asked = asked_rules(options)
    if len(asked) > 1:
        raise InputError("analysis.errors.threshold_rules")
    return asked[0] if asked else "youden"
