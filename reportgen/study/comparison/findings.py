"""What should worry the reader of a comparison."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from reportgen.contract.checks import most_serious_first
from reportgen.contract.rows import Rows
from reportgen.results.base import Finding, Params, Severity
from reportgen.results.comparison import Comparison, Pair, Pairing
from reportgen.results.evaluation import Evaluation
from reportgen.study.comparison.effects import beats, second_opinions
from reportgen.study.comparison.pairing import Matched
from reportgen.study.shift import shift
from reportgen.study.standing import measured_alike

_PAIRING_FINDINGS: dict[Pairing, tuple[str, Severity]] = {
    "other_truth": ("different_truth", "critical"),
    "other_rows": ("different_test_sets", "warning"),
    "assumed": ("pairing_assumed", "warning"),
    "no_rows": ("no_rows_to_pair", "info"),
}


def findings_of(
    comparison: Comparison[Any], matched: Matched, test_sets: Mapping[str, int]
) -> tuple[Finding, ...]:
    """Returns the findings of a comparison and of its models, the most serious first."""
    models, pairs = comparison.models, comparison.pairs
    return most_serious_first(
        [
            *_selection_findings(comparison),
            *_pairing_findings(list(_representative_pairs(comparison, matched, test_sets)), matched),
            *_condition_findings(comparison),
            *_identical_findings(comparison),
            *_fold_findings(models, pairs, comparison.metric),
            *_disagreements(comparison),
            *of_single_models(comparison),
        ]
    )


def _selection_findings(comparison: Comparison[Any]) -> Iterator[Finding]:
    """Yields a warning if the best of many models was picked on the test rows, partly by luck."""
    defined = [
        model for model in comparison.models.values() if model.metrics[comparison.metric].value is not None
    ]
    if (comparison.experiment or comparison.candidates) and len(defined) > 1:
        yield Finding("chosen_on_test_data", "warning", {"count": len(comparison.models)})


def _disagreements(comparison: Comparison[Any]) -> Iterator[Finding]:
    """Yields the factors whose best level depends on the metric, or else a leader that does."""
    metric, factors = comparison.metric, comparison.experiment.factors if comparison.experiment else ()
    disputed = {
        factor.name: keys
        for factor in factors
        if (effect := factor.effect) and not factor.name.isdigit()
        if (keys := [dissent.metric for dissent in effect.dissents if dissent.wins == effect.settings])
    }
    for name, keys in disputed.items():
        params: Params = {"variant": "factor", "factor": name, "metric": metric, "metrics": keys}
        yield Finding("metrics_disagree", "warning", params)
    leader, *others = comparison.ranking
    models = comparison.models
    if disputed or models[leader].metrics[metric].value is None:
        return
    trailing = [name for name in others if models[name].metrics[metric].value is not None]
    trailing = [name for name in trailing if beats(models[leader], models[name], metric)]
    opinions = second_opinions(models.values(), metric)
    for rival in trailing:
        if keys := [key for key in opinions if beats(models[rival], models[leader], key)]:
            yield Finding(
                "metrics_disagree", "info", {"a": leader, "b": rival, "metric": metric, "metrics": keys}
            )
            return


def _representative_pairs(
    comparison: Comparison[Any], matched: Matched, test_sets: Mapping[str, int]
) -> Iterator[Pair]:
    """Yields the pairs that say how the rows compare. Of many models, each test set's best stands for it."""
    if not comparison.candidates:
        yield from comparison.pairs
        return
    yield from (pair for pair in comparison.pairs if test_sets[pair.a] == test_sets[pair.b])
    leader, models = comparison.ranking[0], comparison.models
    for name in {test_sets[name]: name for name in reversed(comparison.ranking)}.values():
        if name != leader:
            pairing = matched.pairing(leader, name)
            yield Pair(leader, name, pairing, {}, shift=shift(models[leader], models[name]))


def _model_names(pairs: Iterable[Pair]) -> list[str]:
    return list(dict.fromkeys(name for pair in pairs for name in (pair.a, pair.b)))


def _pairing_findings(pairs: Sequence[Pair], matched: Matched) -> Iterator[Finding]:
    """Yields a finding for each reason why pairs could not be matched row by row."""
    for pairing, (code, severity) in _PAIRING_FINDINGS.items():
        if affected := [pair for pair in pairs if pair.pairing == pairing]:
            params: Params = {"models": _model_names(affected)}
            if all(_differ_only_by_ids(matched.models[p.a], matched.models[p.b]) for p in affected):
                params["variant"] = "ids"
            elif shifts := [pair.shift.classes for pair in affected if pair.shift]:
                params["psi"] = max(shifts)
            elif pairing == "other_rows":
                params["variant"] = "unmeasured"
            yield Finding(code, severity, params)


def _differ_only_by_ids(one: Rows[Any] | Evaluation, other: Rows[Any] | Evaluation) -> bool:
    """Returns whether a saved result may have the other's rows, which only one of them knows by their ids."""
    if (isinstance(one, Rows) and isinstance(other, Rows)) or not (one.source and other.source):
        return False
    has_ids = {"id" in model.source.columns for model in (one, other) if model.source}
    return len(has_ids) == 2 and one.source.rows_read == other.source.rows_read


def _condition_findings(comparison: Comparison[Any]) -> Iterator[Finding]:
    """Yields a warning if models on the same rows had tasks of unlike difficulty, such as two horizons."""
    models = comparison.models
    unlike = [p for p in comparison.pairs if not measured_alike(models[p.a], models[p.b])]
    if same_rows := [pair for pair in unlike if pair.paired or pair.pairing == "no_rows"]:
        yield Finding("different_conditions", "warning", {"models": _model_names(same_rows)})


def _identical_findings(comparison: Comparison[Any]) -> Iterator[Finding]:
    """Yields a finding for each set of models with identical results."""
    sets: list[list[str]] = []
    for pair in comparison.pairs:
        if pair.identical:
            alike = next((names for names in sets if pair.a in names or pair.b in names), None)
            if alike is None:
                alike = []
                sets.append(alike)
            alike += [name for name in (pair.a, pair.b) if name not in alike]
    for names in sets:
        yield Finding("identical_results", "info" if comparison.experiment else "warning", {"models": names})


def _fold_findings(models: Mapping[str, Evaluation], pairs: Sequence[Pair], metric: str) -> Iterator[Finding]:
    """Yields a note if models with folds differ, but got no test across folds."""
    untested = [
        pair
        for pair in pairs
        if pair.paired and models[pair.a].folds and not pair.corrected_t and pair.differences[metric].value
    ]
    if untested:
        yield Finding("no_fold_test", "info", {"models": _model_names(untested), "metric": metric})


def of_single_models(comparison: Comparison[Any]) -> Iterator[Finding]:
    """Yields each kind of the models' own findings once, with the figures of the best model that has it.

    What all models share is about the data; of the rest, mere notes are left out.
    """
    models = {name: comparison.models[name] for name in comparison.ranking}
    kinds: dict[tuple[str, Severity], dict[str, Finding]] = {}
    for name, model in models.items():
        for finding in model.findings:
            kinds.setdefault((finding.code, finding.severity), {}).setdefault(name, finding)
    for (code, severity), by_model in kinds.items():
        first = next(iter(by_model.values()))
        if len(by_model) == len(models) and all(finding == first for finding in by_model.values()):
            yield first
        elif severity != "info":
            yield Finding(code, severity, first.params | {"of_models": list(by_model)})
