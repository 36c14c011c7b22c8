"""Saved results as each model's releases.

A release is a model's name and a run. It has a result on each test set that it was tried on, and every gate
that any report or comparison recorded for it.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from msgspec.structs import replace

from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.source import Run
from reportgen.study import standing
from reportgen.study.naming import letter_name
from reportgen.tasks.checks import most_serious_first

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_DAY = timedelta(days=1)
_MOST_MODELS = 20  # a comparison of more is a search, as an experiment is


class Recorded(NamedTuple):
    address: str  # where the caller keeps the result
    result: Evaluation | Comparison[Any]
    models: Mapping[str, Evaluation]


@dataclass(eq=False)
class Entry:
    """One result of one model on one test set, however many saved files repeat it."""

    model: str
    evaluation: Evaluation
    run: Run
    addresses: list[str] = field(default_factory=list)  # its own report first
    gates: dict[GateResult, str] = field(default_factory=dict)  # each with the address that recorded it
    test_set: str = ""  # "A", "B" ... in order of first use
    release: int = 0  # the number of its release
    # What it is set against: an earlier result on its test set, or else the one just before it, on another.
    previous: Evaluation | None = None
    across_sets: bool = False

    @property
    def address(self) -> str:
        return self.addresses[0]

    @property
    def failed(self) -> bool:
        return not all(gate.passed for gate in self.gates)

    def change(self, key: str) -> standing.Change | None:
        measure = standing.change_across_sets if self.across_sets else standing.change
        return measure(key, self.previous, self.evaluation) if self.previous else None


@dataclass(eq=False)
class Release:
    number: int  # among the model's releases, from 1
    entries: list[Entry] = field(default_factory=list)  # oldest first

    @property
    def gates(self) -> list[GateResult]:
        return [gate for entry in self.entries for gate in entry.gates]

    @property
    def failed_on(self) -> list[str]:
        """The test sets on which a gate failed. No later pass takes that back."""
        return list(dict.fromkeys(entry.test_set for entry in self.entries if entry.failed))

    def worst_first(self, metric: str | None) -> list[Entry]:
        """The last result on each test set: those that failed, then got worse there, then the newest."""
        failed_on = set(self.failed_on)

        def trouble(entry: Entry) -> tuple[bool, bool]:
            moved = not entry.across_sets and entry.change(standing.main_metric(entry.evaluation, metric))
            return entry.test_set in failed_on, bool(moved and moved.verdict == "worse")

        newest = (entries[0] for entries in by_test_set(reversed(self.entries)).values())
        return sorted(newest, key=trouble, reverse=True)


@dataclass(eq=False)
class Model:
    name: str
    releases: list[Release]  # in order of their first results

    @property
    def latest(self) -> Release:
        return self.releases[-1]

    @property
    def entries(self) -> list[Entry]:
        return [entry for release in self.releases for entry in release.entries]

    @property
    def left_failing(self) -> list[str]:
        """The test sets that the latest release was not tried on, and that failed just before it.

        That is in the release before, or within a day in any that names no run, and so may be the same one.
        """
        now = run_order(self.latest.entries[0].run)[0]
        last = {name: release for release in self.releases for name in by_test_set(release.entries)}

        def just_before(release: Release) -> bool:
            run, behind = release.entries[-1].run, self.latest.number - release.number
            return behind == 1 or (behind > 1 and not run.label and now - run_order(run)[0] < _DAY)

        return [name for name, release in last.items() if just_before(release) and name in release.failed_on]


class Ranking(NamedTuple):
    """Models on one test set and one metric, each by its latest release there."""

    newest: Entry
    metric: str
    places: dict[Entry, int | None]  # the best first


def history(results: Iterable[Recorded]) -> list[Model]:
    """By name."""
    letters: dict[Hashable, str] = {}
    named = defaultdict(list)
    for entry in oldest_first(_entries(results)):
        # A result that does not record its test set is comparable with no other.
        basis = standing.basis(entry.evaluation) or object()
        entry.test_set = letters.setdefault(basis, letter_name(len(letters)))
        named[entry.model].append(entry)
    models = [Model(name, _releases(entries)) for name, entries in named.items()]
    for model in models:
        _set_against_earlier(model.entries)
    return sorted(models, key=lambda model: (model.name.casefold(), model.name))


def _entries(results: Iterable[Recorded]) -> Iterator[Entry]:
    """Reports come first, so that a comparison finds the results that it repeats."""
    known: defaultdict[Hashable, list[Entry]] = defaultdict(list)
    from_file: defaultdict[Hashable, list[Entry]] = defaultdict(list)  # of reports only
    for address, result, models in sorted(results, key=lambda one: isinstance(one.result, Comparison)):
        on_trial = standing.on_trial(result) if isinstance(result, Comparison) else next(iter(models))
        for name, evaluation in models.items():
            run = evaluation.run or result.run or Run(name, "")
            entry = Entry(evaluation.run.model or name if evaluation.run else name, evaluation, run)
            alike = known[standing.basis(evaluation)]
            same = [one for one in alike if _same_figures(one, entry) and address not in one.addresses]
            found = _repeated(entry, same, result, on_trial=name == on_trial)
            if not found and _named_after_its_file(entry, result):
                found = _reported_from(entry, from_file[_files(evaluation)])
            if found:
                entry = found
            elif _stands_alone(name, result, on_trial):
                entry.evaluation = _with_caveat(name, evaluation, result)
                alike.append(entry)
                from_file[_files(evaluation)] += [] if isinstance(result, Comparison) else [entry]
                yield entry
            entry.addresses.append(address)
            for gate in (*evaluation.gates, *(result.gates if name == on_trial else ())):
                entry.gates.setdefault(gate, address)


def _same_figures(one: Entry, other: Entry) -> bool:
    """Intervals may differ with the seed, and an option may add a metric."""
    own, others = one.evaluation.metrics, other.evaluation.metrics
    return all(estimate.value == others[key].value for key, estimate in own.items() if key in others)


def _repeated(
    entry: Entry, same: Sequence[Entry], result: Evaluation | Comparison[Any], *, on_trial: bool
) -> Entry | None:
    """Of the known results with the `same` figures, the one that this entry only repeats."""
    run = entry.run
    if not isinstance(result, Comparison):
        # A rerun that names no run is a new release, even if nothing moved.
        own = (one for one in same if one.model == entry.model and one.run.label == run.label)
        return next((one for one in own if run.label or one.run.time == run.time), None)
    saved = not (result.run and _same_run(run, result.run))

    def repeats(one: Entry) -> bool:
        # A comparison renames its models, so the name alone does not tell.
        if saved:
            return _same_run(one.run, run)
        # Its run names the model on trial. The others are there to be measured against.
        if on_trial and run.label and one.run.label not in ("", run.label):
            return False
        files = _files(entry.evaluation)
        return one.model == entry.model or bool(files and files == _files(one.evaluation))

    return _likeliest(entry, filter(repeats, same))


def _named_after_its_file(entry: Entry, result: Evaluation | Comparison[Any]) -> bool:
    """A model of a comparison that has a file to itself, and was given no name."""
    if not (isinstance(result, Comparison) and result.run and _same_run(entry.run, result.run)):
        return False
    files = _files(entry.evaluation)
    holders = sum(_files(model) == files for model in result.models.values())
    return bool(files) and holders == 1 and "--name" not in result.run.command


def _reported_from(entry: Entry, reports: Sequence[Entry]) -> Entry | None:
    """Other options or another run's name do not make a new model of a file that a report has named."""
    return None if any(one.model == entry.model for one in reports) else _likeliest(entry, reports)


def _likeliest(entry: Entry, known: Iterable[Entry]) -> Entry | None:
    def likeness(one: Entry) -> tuple[object, ...]:
        earlier = run_order(one.run)[0] <= run_order(entry.run)[0]
        return one.model == entry.model, one.run.label == entry.run.label, earlier, run_order(one.run)

    return max(known, key=likeness, default=None)


def _same_run(one: Run, other: Run) -> bool:
    return replace(one, model="", reopened=False) == replace(other, model="", reopened=False)


def _files(evaluation: Evaluation) -> tuple[str, ...]:
    return tuple(file.sha256 for file in evaluation.source.files) if evaluation.source else ()


def _stands_alone(name: str, result: Evaluation | Comparison[Any], on_trial: str) -> bool:
    """Of an experiment's many runs, only the best and the one that its gates judge become models."""
    if not isinstance(result, Comparison) or not (
        result.models[name].scenario or len(result.models) > _MOST_MODELS
    ):
        return True
    return name == result.ranking[0] or (name == on_trial and bool(result.gates))


def _with_caveat(name: str, evaluation: Evaluation, result: Evaluation | Comparison[Any]) -> Evaluation:
    """The best of a search is flattered by its figures, and only its comparison says so."""
    if not isinstance(result, Comparison) or name != result.ranking[0]:
        return evaluation
    chosen = [finding for finding in result.findings if finding.code == "chosen_on_test_data"]
    return replace(evaluation, findings=most_serious_first([*chosen, *evaluation.findings]))


def _releases(entries: Iterable[Entry]) -> list[Release]:
    """Results that name no run are one release where they share a time, and differ in test set."""
    releases: list[Release] = []
    found: dict[tuple[str, str], Release] = {}
    for entry in entries:
        label, time = entry.run.label, entry.run.time
        key = (label, "" if label else time)
        release = found.get(key)
        if not release or not (label or (time and entry.test_set not in by_test_set(release.entries))):
            release = found[key] = Release(len(releases) + 1)
            releases.append(release)
        release.entries.append(entry)
        entry.release = release.number
    return releases


def _set_against_earlier(entries: Sequence[Entry]) -> None:
    last: dict[str, Entry] = {}
    of_earlier_release: dict[str, Entry] = {}
    for index, entry in enumerate(entries):
        before = last.get(entry.test_set)
        if before and before.release != entry.release:
            of_earlier_release[entry.test_set] = before
        if before:
            # Running a release twice must not hide what it lost against the one before.
            entry.previous = of_earlier_release.get(entry.test_set, before).evaluation
        elif index:
            entry.previous, entry.across_sets = entries[index - 1].evaluation, True
        last[entry.test_set] = entry


def rankings(models: Iterable[Model], metric: str | None) -> list[Ranking]:
    """One for each test set that several models share, the most recently used first."""
    latest = {(entry.test_set, model.name): entry for model in models for entry in model.entries}
    fields = by_test_set(reversed(oldest_first(latest.values()))).values()
    return [_ranking(entries, metric) for entries in fields if len(entries) > 1]


def _ranking(entries: Sequence[Entry], asked: str | None) -> Ranking:
    """By the newest one's metric, unless some model lacks it and another model's is common to all."""
    keys = [standing.main_metric(entry.evaluation, asked) for entry in entries]
    key = next((key for key in keys if all(key in entry.evaluation.metrics for entry in entries)), keys[0])
    places = zip(entries, standing.ranks([entry.evaluation for entry in entries], key), strict=True)
    ordered = sorted(places, key=lambda pair: (pair[1] or len(entries) + 1, pair[0].model))
    return Ranking(entries[0], key, dict(ordered))


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: run_order(entry.run))


def run_order(run: Run | None) -> tuple[datetime, str]:
    """By time, then by label."""
    return (run.moment or _LONG_AGO, natural_order(run.label)) if run else (_LONG_AGO, "")


def natural_order(text: str) -> str:
    """Sorts run-9 before run-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def by_test_set(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    sets = defaultdict(list)
    for entry in entries:
        sets[entry.test_set].append(entry)
    return dict(sets)
