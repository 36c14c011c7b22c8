"""The saved results as each model's runs, in order, each on a known test set."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from string import ascii_uppercase
from typing import NamedTuple

import msgspec

from reportgen.render.ci.standing import basis
from reportgen.results.audit import GateResult
from reportgen.results.classification import Classification
from reportgen.results.source import Run
from reportgen.site.saved import Saved, order, time_of


@dataclass(frozen=True)
class Entry:
    """One run of one model. A comparison gives an entry for each of its models."""

    model: str
    number: int  # among the model's runs, from 1
    page: str  # of its report
    evaluation: Classification
    run: Run
    time: datetime | None
    gates: Sequence[GateResult]
    test_set: str  # "A", "B" ... in order of first use
    previous: Classification | None  # the model's run before this one on the same test set


class _Found(NamedTuple):
    name: str
    evaluation: Classification
    run: Run | None
    time: datetime | None
    saved: Saved


def history(results: Sequence[Saved]) -> list[Entry]:
    """Oldest first."""
    letters: dict[Hashable, str] = {}
    counts: defaultdict[str, int] = defaultdict(int)
    latest: dict[tuple[str, str], Classification] = {}
    entries = []
    for name, evaluation, run, time, saved in sorted(_runs(results), key=lambda f: order(f.time, f.run)):
        # A result that does not record its test set is comparable with no other.
        test_set = letters.setdefault(basis(evaluation) or object(), _letters(len(letters)))
        counts[name] += 1
        # The gates of a comparison are on its last model.
        gates = (name == list(saved.models)[-1] and saved.result.gates) or evaluation.gates
        previous = latest.get((name, test_set))
        entries.append(
            Entry(
                name,
                counts[name],
                saved.page,
                evaluation,
                run or Run(name, ""),
                time,
                gates,
                test_set,
                previous,
            )
        )
        latest[name, test_set] = evaluation
    return entries


def _runs(results: Sequence[Saved]) -> Iterator[_Found]:
    """A comparison of saved results repeats their runs, which count once."""
    seen: set[bytes] = set()
    for saved in sorted(results, key=lambda saved: not isinstance(saved.result, Classification)):
        for name, evaluation in saved.models.items():
            run = evaluation.run or saved.result.run
            identity = msgspec.json.encode((name, run, evaluation.metrics))
            if evaluation is saved.result or identity not in seen:
                yield _Found(name, evaluation, run, time_of(run), saved)
            seen.add(identity)


def _letters(index: int) -> str:
    rest, last = divmod(index, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def by_model(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    models = defaultdict(list)
    for entry in entries:
        models[entry.model].append(entry)
    return dict(sorted(models.items(), key=lambda item: (item[0].casefold(), item[0])))


def by_test_set(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    sets = defaultdict(list)
    for entry in entries:
        sets[entry.test_set].append(entry)
    return dict(sets)
