"""Which predicted labels are classes, and which are answers that name none."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.cells import some
from reportgen.reading.classes.naming import pair_complement, spelled
from reportgen.reading.values.columns import Coded, tally
from reportgen.tasks.classification.reader.class_scores import RawScores
from reportgen.tasks.classification.reader.label_names import Labels

_ROUNDING = 0.005
_FEWEST_ROWS = 10
_FEW_CLASSES = 20  # among more, a test set often lacks some


def invalid_answers(
    predicted: Collection[str], labels: Labels, raw: RawScores | None, positive: str | None
) -> set[str]:
    """Those that are never true, and that nothing else shows to be a class."""
    known = {*labels.true, *labels.listed.values()}
    foreign = {name for name in predicted if name and name not in known}
    lower = {name.casefold() for name in known}
    vouched = {
        name
        for name in foreign
        if cells.number(name) is not None
        or (pair_complement(name) or "").casefold() in lower
        or name.casefold() == spelled(positive or "").casefold()
    }
    if raw and foreign:
        finder = labels.finder(known | foreign)
        scored = {finder.loosely(label) for label in raw.classes}
        # Columns without the names of classes vouch for them by their number.
        by_count = not scored & known and len(raw.arrays) == len(labels.true | foreign)
        vouched |= foreign if by_count or _was_among_more(raw, len(known), len(foreign)) else foreign & scored
    # A classifier has two classes at least.
    if len(known) == len(foreign) == 1:
        vouched = foreign
    return (foreign - vouched) | ({""} & set(predicted))


def _was_among_more(raw: RawScores, known: int, foreign: int) -> bool:
    """The confidence in the likeliest of k classes is at least 1/k, so a lower one shows further classes."""
    if len(raw.arrays) != 1 or foreign > known or not names.mentions(raw.names[0], "confidence"):
        return False
    return bool(1 / (known + foreign) <= raw.arrays[0].min() + _ROUNDING < 1 / known)


def refuse_other_names(
    truth: Coded, pred: Coded, labels: Labels, counts: NDArray[np.int64] | None, file: str
) -> None:
    """Where a class is never predicted and a prediction never true, the columns may only be coded apart."""
    true, predicted = set(labels.of(truth)), set(labels.of(pred)) - {""}
    foreign = predicted - labels.true - set(labels.listed.values())
    if not (foreign and true - predicted) or labels.true <= set(labels.listed.values()):
        return

    def answers_to(name: str) -> Counter[str]:
        rows = np.array([own == name for own in labels.of(truth)])[truth.codes]
        found = Counter[str]()
        totals = tally(pred.codes[rows], len(pred.values), None if counts is None else counts[rows])
        for answer, total in zip(labels.of(pred), totals.tolist(), strict=True):
            found[answer] += total
        return found

    is_signed = sorted(map(sorted, (true, predicted))) == [["-1", "1"], ["0", "1"]]
    size = len(truth) if counts is None else counts.sum()
    if (is_signed or is_shifted(true, predicted)) and size >= 2 * _FEWEST_ROWS:
        raise InputError("answers.other_codes", file=file, truth=some(true), predicted=some(predicted))
    for name in sorted(true - predicted) if len(true) <= _FEW_CLASSES else ():
        answer, rows = (found := answers_to(name)).most_common(1)[0]
        if answer in foreign and rows >= _FEWEST_ROWS and 2 * rows > found.total():
            raise InputError("answers.other_name", file=file, label=name, answer=answer)


def is_shifted(true: set[str], predicted: set[str]) -> bool:
    """Classes 1 to k against predictions 0 to k - 1: an arg max that was not mapped back."""
    if len(true) < 2 or true == predicted or not all(map(cells.is_plain_integer, true | predicted)):
        return False
    return any({int(label) + step for label in true} == set(map(int, predicted)) for step in (-1, 1))


def refuse_mostly_invalid(
    invalid: Sequence[str], column: Coded, labels: Labels, counts: NDArray[np.int64] | None, file: str
) -> None:
    """That is likelier to be another way of writing the classes, unless --labels has said what they are."""
    foreign = set(invalid) - {""}
    if not foreign or labels.true <= set(labels.listed.values()):
        return
    rows = list(zip(labels.of(column), tally(column.codes, len(column.values), counts).tolist(), strict=True))
    share = sum(count for name, count in rows if name in foreign) / sum(count for name, count in rows if name)
    if share > 0.5:
        raise InputError(
            "answers.mostly_invalid", file=file, share=share, answers=some(foreign), labels=some(labels.true)
        )
