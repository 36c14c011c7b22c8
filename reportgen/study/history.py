"""Results as each model's runs, in order, each on a known test set."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from string import ascii_uppercase
from typing import Any, NamedTuple

import msgspec

from reportgen.results.audit import GateResult
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run
from reportgen.study.standing import basis

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Recorded(NamedTuple):
    address: str  # where the caller keeps the result
    result: Evaluation | Comparison[Any]
    models: Mapping[str, Evaluation]


@dataclass(frozen=True)
class Entry:
    """One run of one model. A comparison gives an entry for each of its models."""

    model: str
    address: str  # of the result that it is from
    evaluation: Evaluation
    run: Run
    gates: Sequence[GateResult]
    number: int  # among the model's runs, from 1
    test_set: str  # "A", "B" ... in order of first use
    previous: Evaluation | None  # the model's run before this one on the same test set


class _Found(NamedTuple):
    model: str
    address: str
    evaluation: Evaluation
    run: Run
    gates: Sequence[GateResult]


def history(results: Iterable[Recorded]) -> list[Entry]:
    """Oldest first."""
    letters: dict[Hashable, str] = {}
    counts: defaultdict[str, int] = defaultdict(int)
    latest: dict[tuple[str, str], Evaluation] = {}
    entries = []
    for found in sorted(_runs(results), key=lambda found: run_order(found.run)):
        # A result that does not record its test set is comparable with no other.
        test_set = letters.setdefault(basis(found.evaluation) or object(), _letters(len(letters)))
        counts[found.model] += 1
        entries.append(Entry(*found, counts[found.model], test_set, latest.get((found.model, test_set))))
        latest[found.model, test_set] = found.evaluation
    return entries


def _runs(results: Iterable[Recorded]) -> Iterator[_Found]:
    """A comparison of saved results repeats their runs, which count once."""
    seen: set[bytes] = set()
    for address, result, models in sorted(results, key=lambda one: isinstance(one.result, Comparison)):
        for name, evaluation in models.items():
            run = evaluation.run or result.run or Run(name, "")
            # The gates of a comparison are on its last model.
            gates = (name == list(models)[-1] and result.gates) or evaluation.gates
            identity = msgspec.json.encode((name, run, evaluation.metrics))
            if evaluation is result or identity not in seen:
                yield _Found(name, address, evaluation, run, gates)
            seen.add(identity)


def run_order(run: Run | None) -> tuple[datetime, str]:
    """By time, then by label."""
    return (run.moment or _LONG_AGO, natural_order(run.label)) if run else (_LONG_AGO, "")


def natural_order(text: str) -> str:
    """Sorts run-9 before run-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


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
