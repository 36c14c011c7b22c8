"""Which predicted labels are classes, and which are answers that name none."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.cells import some
from reportgen.reading.classes.naming import pair_complement, spelled
from reportgen.reading.values.columns import Coded
from reportgen.tasks.classification.reader.class_scores import RawScores
from reportgen.tasks.classification.reader.label_names import Labels, rows_by_class

_ROUNDING = 0.005
_FEWEST_ROWS = 10
_FEW_CLASSES = 20  # among more, a test set often lacks some


def invalid_answers(
    predicted: Collection[str], labels: Labels, raw: RawScores | None, positive: str | None
) -> set[str]:
    """Returns the predicted labels that are never true, and that nothing else shows to be a class."""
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
    """Returns whether a confidence shows further classes: in the likeliest of k, it is at least 1/k."""
    if len(raw.arrays) != 1 or foreign > known or not names.mentions(raw.names[0], "confidence"):
        return False
    return bool(1 / (known + foreign) <= raw.arrays[0].min() + _ROUNDING < 1 / known)


def refuse_other_names(
    truth: Coded, pred: Coded, labels: Labels, counts: NDArray[np.int64] | None, file: str
) -> None:
    """Raises if a class that is never predicted seems to be predicted under a name that is never true."""
    true, predicted = set(labels.of(truth)), set(labels.of(pred)) - {""}
    foreign = predicted - labels.true - set(labels.listed.values())
    if not (foreign and true - predicted) or labels.true <= set(labels.listed.values()):
        return

    is_signed = sorted(map(sorted, (true, predicted))) == [["-1", "1"], ["0", "1"]]
    size = len(truth) if counts is None else counts.sum()
    if (is_signed or is_shifted(true, predicted)) and size >= 2 * _FEWEST_ROWS:
        raise InputError("answers.other_codes", file=file, truth=some(true), predicted=some(predicted))
    if len(true) > _FEW_CLASSES:
        return
    for name in sorted(true - predicted):
        is_of_class = np.array([label == name for label in labels.of(truth)])[truth.codes]
        answers = rows_by_class(
            pred[is_of_class], labels.names, None if counts is None else counts[is_of_class]
        )
        answer, rows = answers.most_common(1)[0]
        if answer in foreign and rows >= _FEWEST_ROWS and 2 * rows > answers.total():
            raise InputError("answers.other_name", file=file, label=name, answer=answer)


def is_shifted(true: set[str], predicted: set[str]) -> bool:
    """Returns whether classes 1 to k stand beside predictions 0 to k - 1, or the reverse."""
    if len(true) < 2 or true == predicted or not all(map(cells.is_plain_integer, true | predicted)):
        return False
    return any({int(label) + step for label in true} == set(map(int, predicted)) for step in (-1, 1))


def refuse_mostly_invalid(
    invalid: Sequence[str], column: Coded, labels: Labels, counts: NDArray[np.int64] | None, file: str
) -> None:
    """Raises if most answers are invalid and --labels is silent: they may be the classes, renamed."""
    foreign = set(invalid) - {""}
    if not foreign or labels.true <= set(labels.listed.values()):
        return
    rows = rows_by_class(column, labels.names, counts)
    share = sum(rows[name] for name in foreign) / (rows.total() - rows[""])
    if share > 0.5:
        raise InputError(
            "answers.mostly_invalid", file=file, share=share, answers=some(foreign), labels=some(labels.true)
        )
