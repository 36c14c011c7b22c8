"""What should worry the reader of a comparison."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from reportgen.results.base import Finding, Params, Severity
from reportgen.results.comparison import Pair, Pairing
from reportgen.results.evaluation import Evaluation
from reportgen.tasks.checks import most_serious_first

_OF_PAIRING: dict[Pairing, tuple[str, Severity]] = {
    "other_truth": ("different_truth", "critical"),
    "other_rows": ("different_test_sets", "warning"),
    "assumed": ("pairing_assumed", "warning"),
    "no_rows": ("no_rows_to_pair", "info"),
}


def findings_of(models: Mapping[str, Evaluation], pairs: Sequence[Pair], metric: str) -> tuple[Finding, ...]:
    found = [*_pairing(pairs), *_identical(models, pairs), *_folds(models, pairs, metric)]
    return most_serious_first([*found, *_of_single_models(models)])


def _named(pairs: Iterable[Pair]) -> list[str]:
    return list(dict.fromkeys(name for pair in pairs for name in (pair.a, pair.b)))


def _pairing(pairs: Sequence[Pair]) -> Iterator[Finding]:
    for pairing, (code, severity) in _OF_PAIRING.items():
        if found := [pair for pair in pairs if pair.pairing == pairing]:
            params: Params = {"models": _named(found)}
            if shifts := [pair.shift.classes for pair in found if pair.shift]:
                params["psi"] = max(shifts)
            yield Finding(code, severity, params)


def _identical(models: Mapping[str, Evaluation], pairs: Sequence[Pair]) -> Iterator[Finding]:
    def alike(pair: Pair) -> bool:
        return pair.paired and not pair.disagree and models[pair.a].metrics == models[pair.b].metrics

    if names := _named(filter(alike, pairs)):
        yield Finding("identical_results", "warning", {"models": names})


def _folds(models: Mapping[str, Evaluation], pairs: Sequence[Pair], metric: str) -> Iterator[Finding]:
    untested = [
        pair
        for pair in pairs
        if pair.paired and models[pair.a].folds and not pair.corrected_t and pair.differences[metric].value
    ]
    if untested:
        yield Finding("no_fold_test", "info", {"models": _named(untested), "metric": metric})


def _of_single_models(models: Mapping[str, Evaluation]) -> Iterator[Finding]:
    """Each kind once. What all models share is about the data; of the rest, mere notes are left out."""
    kinds: dict[tuple[str, Severity], dict[str, Finding]] = {}
    for name, model in models.items():
        for finding in model.findings:
            kinds.setdefault((finding.code, finding.severity), {}).setdefault(name, finding)
    for (code, severity), found in kinds.items():
        first = next(iter(found.values()))
        if len(found) == len(models) and all(finding == first for finding in found.values()):
            yield first
        elif severity != "info":
            yield Finding(code, severity, first.params | {"of_models": list(found)})
