"""From saved reports and comparisons to models and their releases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from reportgen.contract.checks import most_serious_first
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run
from reportgen.study import standing
from reportgen.study.history.identity import Reports, same_figures, with_same_predictions
from reportgen.study.history.releases import Entry, Model, Release, natural_order, oldest_first, time_of
from reportgen.study.naming import letter_name

_MOST_MODELS = 20  # a comparison of more is a search, as an experiment is
_FAR_FUTURE = datetime.max.replace(tzinfo=UTC)


class Recorded(NamedTuple):
    address: str  # where the caller keeps the result
    result: Evaluation | Comparison[Any]
    models: Mapping[str, Evaluation]


def history(results: Iterable[Recorded]) -> list[Model]:
    """Returns the models that the results hold, by name."""
    entries = oldest_first(_entries(list(results)))
    _name_test_sets(entries)
    by_name = defaultdict(list)
    for entry in entries:
        by_name[entry.model].append(entry)
    models = [Model(name, _releases(members)) for name, members in by_name.items()]
    for model in models:
        _link_releases(model.releases)
    return sorted(models, key=lambda model: (model.name.casefold(), model.name))


def _entries(results: Sequence[Recorded]) -> list[Entry]:
    """Returns an entry for each report, and for each compared model that repeats none."""
    single = [saved for saved in results if not isinstance(saved.result, Comparison)]
    reported = [_entry(saved, name) for saved in single for name in saved.models]
    reports = Reports(reported)
    unreported: list[Entry] = []
    for saved in results:
        if isinstance(saved.result, Comparison):
            unreported += _record_comparison(saved, saved.result, reports, unreported)
    return [*reported, *unreported]


def _entry(saved: Recorded, name: str) -> Entry:
    """Returns one model of a saved result, with the gates that judge it."""
    result, evaluation = saved.result, saved.models[name]
    is_judged = not isinstance(result, Comparison) or name == standing.on_trial(result)
    return Entry(
        model=(evaluation.run and evaluation.run.model) or name,
        evaluation=_with_selection_warning(name, result) if isinstance(result, Comparison) else evaluation,
        run=evaluation.run or result.run or Run(name, ""),
        reported=not isinstance(result, Comparison),
        addresses=[saved.address],
        gates=dict.fromkeys((*evaluation.gates, *(result.gates if is_judged else ())), saved.address),
    )


def _record_comparison(
    saved: Recorded, comparison: Comparison[Any], reports: Reports, unreported: Sequence[Entry]
) -> list[Entry]:
    """Adds a comparison's address and gates to the entries that it repeats, and returns its new entries."""
    compared = {name: _entry(saved, name) for name in saved.models}
    repeats = reports.repeated_by(list(compared.values()))
    new = []
    for name, entry in compared.items():
        repeated = repeats[entry]
        if not (repeated or entry.gates):  # such as the baseline of many comparisons
            namesakes = [earlier for earlier in unreported if earlier.model == entry.model]
            repeated = with_same_predictions(entry, namesakes)[-1:]
        for known in repeated:
            known.addresses.append(saved.address)
            known.gates = entry.gates | known.gates
        if entry.gates:
            is_new = not repeated or reports.is_new_release(entry, repeated)
        else:
            is_new = not repeated and not _is_losing_search_run(name, comparison)
        if is_new:
            new.append(entry)
    return new


def _is_losing_search_run(name: str, comparison: Comparison[Any]) -> bool:
    """Returns whether a model is one of an experiment's many runs, and not the best."""
    is_search = bool(comparison.models[name].scenario) or len(comparison.models) > _MOST_MODELS
    return is_search and name != comparison.ranking[0]


def _with_selection_warning(name: str, comparison: Comparison[Any]) -> Evaluation:
    """Returns a compared model's evaluation, with `chosen_on_test_data` if it won a search."""
    evaluation: Evaluation = comparison.models[name]
    if name != comparison.ranking[0]:
        return evaluation
    caveats = [finding for finding in comparison.findings if finding.code == "chosen_on_test_data"]
    return replace(evaluation, findings=most_serious_first([*caveats, *evaluation.findings]))


def _name_test_sets(entries: Sequence[Entry]) -> None:
    """Gives each test set a letter. Results with the same truth share one, unless their --dataset differs."""
    # A result that does not record its test set is comparable with no other.
    bases = {entry: standing.basis(entry.evaluation) or entry for entry in entries}
    names: defaultdict[Hashable, set[str]] = defaultdict(set)
    for entry in entries:
        if entry.run.dataset:
            names[bases[entry]].add(entry.run.dataset)
    letters: dict[Hashable, str] = {}
    for entry, basis in bases.items():
        name = entry.run.dataset if len(names[basis]) > 1 else ""
        entry.test_set = letters.setdefault((basis, name), letter_name(len(letters)))


def _releases(entries: Sequence[Entry]) -> list[Release]:
    """Returns one model's entries as its releases, oldest first."""
    releases: list[Release] = []
    by_run: dict[Hashable, Release] = {}
    for entry in entries:
        key = entry.run.label or (entry.run.time, entry.reported)
        release = by_run.get(key)
        if release is None or not (entry.run.label or _joins_unlabelled_release(entry, release)):
            release = by_run[key] = Release()
            releases.append(release)
        release.entries.append(entry)
    return sorted(releases, key=_release_order)


def _joins_unlabelled_release(entry: Entry, release: Release) -> bool:
    """Returns whether a result with no --run belongs to a release of the same time.

    It does if it is on another test set, or repeats that release's figures.
    """
    on_same_set = (other for other in release.entries if other.test_set == entry.test_set)
    return bool(entry.run.time) and all(
        same_figures(other.evaluation, entry.evaluation) for other in on_same_set
    )


def _release_order(release: Release) -> tuple[datetime, bool, str]:
    """Returns a sort key: the time of its first report, or else of its last comparison.

    Where times cannot tell, a comparison comes last, so that no report clears its failure by chance.
    """
    reports = release.reports
    run = reports[0].run if reports else release.entries[-1].run
    is_undated_failure = not reports and not run.time and release.failed_on
    time = _FAR_FUTURE if is_undated_failure else time_of(run)
    return time, not reports, natural_order(run.label)


def _link_releases(releases: Sequence[Release]) -> None:
    """Numbers the releases, and sets each result against one of an earlier release."""
    last_on_set: dict[str, Entry] = {}
    last = None
    for number, release in enumerate(releases, 1):
        for entry in release.entries:
            entry.release = number
            entry.previous = last_on_set.get(entry.test_set, last)
        last_on_set |= {entry.test_set: entry for entry in release.entries}
        last = release.entries[-1]
