"""From several models' predictions, or their saved results, to a comparison."""

import dataclasses
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.predictions import Predictions
from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison, Pair
from reportgen.results.evaluation import FORMAT
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.chunks import in_parallel
from reportgen.study.comparison.entrant import Entrant, entrant
from reportgen.study.comparison.findings import findings_of
from reportgen.study.comparison.gates import check_comparison_gates, comparison_gates
from reportgen.study.comparison.metric import best_first, check_direction, shared_metric
from reportgen.study.comparison.pairing import match
from reportgen.study.comparison.pairs import Wanted, judged, paired, unpaired
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.folds import repeats_of, unseen_repeats
from reportgen.study.gates import Gate

MOST_MODELS = 20
_PER_CLASS = ("precision", "recall", "f1", "roc_auc")

Models = Mapping[str, Predictions | Classification]


def compare_models(models: Models, options: AnalysisSettings) -> Comparison:
    """A `Classification` is a saved result. It has no rows, so its pairs are unpaired."""
    if not 2 <= len(models) <= MOST_MODELS:
        raise InputError("compare.errors.model_count", count=len(models), most=MOST_MODELS)
    gates = comparison_gates(options.require)
    check_direction(options.metric)
    models = _with_one_positive(models)
    ungated = replace(options, require=())
    evaluations = {
        name: replace(model, gates=())
        if isinstance(model, Classification)
        else evaluate_predictions(model, ungated)
        for name, model in models.items()
    }
    metric = shared_metric(evaluations, options)
    ranking = best_first(evaluations, metric)
    pairs = _pairs(models, evaluations, _wanted(evaluations, metric, gates), ranking, options)
    comparison = Comparison(
        FORMAT, evaluations, findings_of(evaluations, pairs, metric), metric, ranking, pairs
    )
    return replace(comparison, gates=check_comparison_gates(comparison, options.require))


def _with_one_positive(models: Models) -> Models:
    """A model whose file names no positive class takes the others', so that F1 means one thing."""
    if len({model.multilabel for model in models.values()}) > 1:
        raise InputError("compare.errors.mixed_multilabel")
    labels = {
        model.positive if isinstance(model, Classification) else model.classes[model.positive]
        for model in models.values()
        if model.positive is not None
    }
    if len(labels) > 1:
        raise InputError("compare.errors.positives", labels=sorted(labels))

    def agreed(model: Predictions | Classification) -> Predictions | Classification:
        if isinstance(model, Classification) or model.positive is not None or not labels & set(model.classes):
            return model
        return dataclasses.replace(model, positive=model.classes.index(min(labels)))

    return {name: agreed(model) for name, model in models.items()}


def _wanted(evaluations: Mapping[str, Classification], metric: str, gates: Sequence[Gate]) -> Wanted:
    keys = [metric, *(key for model in evaluations.values() for key in model.headline)]
    keys += [gate.metric for gate in gates if gate.scope and gate.label is None]
    per_class = [*_PER_CLASS, *(gate.metric for gate in gates if gate.scope and gate.label is not None)]
    return Wanted(metric, list(dict.fromkeys(keys)), list(dict.fromkeys(per_class)))


def _pairs(
    models: Models,
    evaluations: Mapping[str, Classification],
    wanted: Wanted,
    ranking: Sequence[str],
    options: AnalysisSettings,
) -> tuple[Pair, ...]:
    matched = match(models)
    empty = [Pair(a, b, pairing, {}) for (a, b), pairing in matched.pairings.items()]

    def entered(name: str) -> Entrant:
        rows = matched.rows[name]
        return entrant(rows, evaluations[name], wanted.keys, unseen_repeats(rows, repeats_of(rows)))

    names = list(dict.fromkeys(name for pair in empty if pair.paired for name in (pair.a, pair.b)))
    entrants = dict(zip(names, in_parallel(entered, names), strict=True))
    first, *_, last = models
    detailed = ({first, last}, set(ranking[:2]))

    def filled(pair: Pair) -> Pair:
        own = wanted if {pair.a, pair.b} in detailed else Wanted(wanted.metric, wanted.keys)
        pair = unpaired(pair, evaluations[pair.a], evaluations[pair.b], own)
        return paired(pair, entrants[pair.a], entrants[pair.b], own, options) if pair.paired else pair

    return judged(in_parallel(filled, empty), wanted.metric, evaluations[first].multilabel)
