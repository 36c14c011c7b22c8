"""A model's releases, and whether the model passes its gates.

A release is a model's name and a run. A failed gate counts until a newer release is reported: a comparison
can fail a model, but only a report can pass one.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.source import Run
from reportgen.study import standing

# "unconfirmed": the gates hold, but all of them are a comparison's. "skipped": see `Model.skipped_failures`.
Status = Literal["failed", "skipped", "passed", "unconfirmed", "ungated"]
_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_DAY = timedelta(days=1)


@dataclass(eq=False)
class Entry:
    """One model's result on one test set: a report, or a compared model that repeats no report."""

    model: str
    evaluation: Evaluation
    run: Run
    reported: bool
    addresses: list[str]  # of its own saved result, and then of the comparisons that repeat it
    gates: dict[GateResult, str] = field(default_factory=dict)  # each with the address that recorded it
    test_set: str = ""  # "A", "B" ... in order of first use
    release: int = 0  # the number of its release
    previous: "Entry | None" = None  # of an earlier release: the last on this test set, or else on any

    @property
    def address(self) -> str:
        return self.addresses[0]

    @property
    def failures(self) -> dict[GateResult, str]:
        """The gates that failed, each with the address that recorded it."""
        return {gate: address for gate, address in self.gates.items() if not gate.passed}

    @property
    def across_sets(self) -> bool:
        """Whether its change is measured from another test set."""
        return self.previous is not None and self.previous.test_set != self.test_set

    def change(self, key: str) -> standing.Change | None:
        """Returns a metric's change since the previous result, or None if they cannot be compared."""
        if self.previous is None:
            return None
        return standing.change_across_sets(key, self.previous.evaluation, self.evaluation)


@dataclass(eq=False)
class Release:
    entries: list[Entry] = field(default_factory=list)  # oldest first

    @property
    def reports(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reported]

    @property
    def gates(self) -> list[GateResult]:
        return [gate for entry in self.entries for gate in entry.gates]

    @property
    def failed_on(self) -> list[str]:
        """The test sets on which a gate failed. No later pass takes that back."""
        return list(dict.fromkeys(entry.test_set for entry in self.entries if entry.failures))

    @property
    def status(self) -> Status:
        if self.failed_on:
            return "failed"
        if any(entry.evaluation.gates for entry in self.reports):
            return "passed"
        return "unconfirmed" if self.gates else "ungated"

    def worst_first(self, metric: str | None) -> list[Entry]:
        """Returns the last result on each test set: first the failed, then the worsened, then the newest."""
        failed_on = set(self.failed_on)

        def trouble(entry: Entry) -> tuple[bool, bool]:
            change = not entry.across_sets and entry.change(standing.main_metric(entry.evaluation, metric))
            return entry.test_set in failed_on, bool(change and change.verdict == "worse")

        newest = (entries[0] for entries in by_test_set(reversed(self.entries)).values())
        return sorted(newest, key=trouble, reverse=True)


@dataclass(eq=False)
class Model:
    name: str
    releases: list[Release]  # oldest first

    @property
    def latest(self) -> Release:
        return self.releases[-1]

    @property
    def entries(self) -> list[Entry]:
        return [entry for release in self.releases for entry in release.entries]

    def entries_until(self, last: Entry) -> list[Entry]:
        return self.entries[: self.entries.index(last) + 1]

    @property
    def current(self) -> list[Release]:
        """The releases whose failures count: the last one that was reported, and any compared since."""
        reported = [index for index, release in enumerate(self.releases) if release.reports]
        return self.releases[max(reported, default=0) :]

    @property
    def gates(self) -> list[tuple[GateResult, Entry]]:
        """The gates that decide its status: the current releases' failures, and the latest one's passes."""
        return [
            (gate, entry)
            for release in self.current
            for entry in release.entries
            for gate in entry.gates
            if release is self.latest or not gate.passed
        ]

    @property
    def status(self) -> Status:
        """Whether it fails a current gate, skipped a failed test set, or else the latest release's status."""
        if any(release.failed_on for release in self.current):
            return "failed"
        return "skipped" if self.skipped_failures else self.latest.status

    @property
    def skipped_failures(self) -> list[str]:
        """The test sets that failed just before the last reported release, and that it was not tried on."""
        newest = self.current[0]
        tried, skipped = set(by_test_set(newest.reports)), []
        is_just_before = True
        for release in reversed(self.releases[: self.releases.index(newest)]):
            run = release.entries[-1].run
            # Reports that name no run, and are less than a day apart, may be of one release.
            is_same_day = not run.label and time_of(newest.reports[0].run) - time_of(run) < _DAY
            if is_just_before or is_same_day:
                skipped += [test_set for test_set in release.failed_on if test_set not in tried]
            tried |= set(by_test_set(release.reports))
            is_just_before = is_just_before and not release.reports
        return sorted(set(skipped))


def time_of(run: Run | None) -> datetime:
    """Returns the run's time. One that records none is the oldest."""
    return (run and run.moment) or _LONG_AGO


def run_order(run: Run | None) -> tuple[datetime, str]:
    """Returns a sort key: by time, then by label."""
    return time_of(run), natural_order(run.label if run else "")


def natural_order(text: str) -> str:
    """Returns a sort key that puts run-9 before run-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: run_order(entry.run))


def by_test_set(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Returns the entries on each test set, in the order given."""
    sets = defaultdict(list)
    for entry in entries:
        sets[entry.test_set].append(entry)
    return dict(sets)
