"""One score per class: which column is whose, and what the scores predict."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from reportgen.errors import InputError, Question, Reading
from reportgen.frozen import Frozen
from reportgen.reading import cells, names
from reportgen.reading.cells import some
from reportgen.reading.classes.naming import spelled
from reportgen.reading.formats.table import Mask
from reportgen.reading.log import Log
from reportgen.reading.values.columns import code_type, recoded
from reportgen.reading.values.data import ColumnRole
from reportgen.reading.values.rows import SharedColumns
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.reader.label_names import Labels
from reportgen.tasks.classification.roles.class_finder import ClassFinder
from reportgen.tasks.classification.roles.scores import mostly_sum_to_one


class RawScores(Frozen):
    """A model's scores as they were read."""

    file: str
    names: list[str]  # of the columns
    arrays: list[Floats]
    classes: Sequence[str]  # as the names give them; empty for a lone column or an unnamed array
    percent: bool
    asked: bool
    nameless: bool = False  # a lone column headed 0, which is what pandas calls any unnamed column

    @cached_property
    def range(self) -> tuple[float, float]:
        """The lowest and the highest score in any column."""
        return float(min(map(np.min, self.arrays))), float(max(map(np.max, self.arrays)))


def raw_scores(
    rows: SharedColumns, slots: Sequence[ColumnRole], classes: Sequence[str], *, asked: bool
) -> RawScores:
    """Returns the loaded score columns of one model, with percentages as shares."""
    columns = list(map(rows.dataset.column, slots))
    arrays: list[Floats] = [rows.loaded.data[slot] for slot in slots]
    table = columns[0].scan.table
    in_cells, in_name = any("%" in cell for cell in columns[0].first_values), "%" in columns[0].heading
    if arrays[0].ndim == 2:
        arrays = list(arrays[0].T)
    if in_name and not in_cells and max(array.max() for array in arrays) > 1:
        arrays = [np.round(array / 100, 15) for array in arrays]
    named = [column.name for column in columns]
    nameless = named == ["0"] and "1" not in table.header
    return RawScores(table.file, named, arrays, classes, in_cells or in_name, asked, nameless)


def is_numbered(raw: RawScores, classes: Sequence[str], finder: ClassFinder) -> bool:
    """Whether names such as prob_0, prob_1 are positions, because the labels are something else."""
    size = len(raw.classes)
    numbered = set(raw.classes) in (set(map(str, range(first, first + size))) for first in (0, 1))
    return numbered and len(raw.classes) == len(classes) and not all(map(finder.exactly, raw.classes))


def by_name(raw: RawScores, classes: Sequence[str], labels: Labels, log: Log) -> dict[str, Floats]:
    """Returns the scores by the class in each column's name; none if they are of no use.

    They may be of classes that no row holds.
    """
    finder = labels.finder(classes)
    meant = [finder.exactly(label) for label in raw.classes]
    # A loose match never takes a class from the column that spells it exactly.
    loose = [name or finder.loosely(label) for name, label in zip(meant, raw.classes, strict=True)]
    meant = [
        name or (guess if loose.count(guess) == 1 else None) for name, guess in zip(meant, loose, strict=True)
    ]
    matched = {name: array for name, array in zip(meant, raw.arrays, strict=True) if name}
    others = {
        labels.listed.get(spelled(label), spelled(label)): array
        for name, label, array in zip(meant, raw.classes, raw.arrays, strict=True)
        if not name
    }
    lacking = [name for name in classes if name not in matched]
    complete = bool(others or lacking) and mostly_sum_to_one(raw.arrays)
    has_repeats = len(matched) + len(others) < len(raw.arrays)
    if has_repeats or (others and lacking and (complete or raw.asked)):
        told = {"file": raw.file, "columns": some(raw.names), "labels": some(classes)}
        can_pair = not (has_repeats or labels.listed) and len(others) == len(lacking)
        if can_pair and (pairings := _pairings(list(others), lacking)):
            raise Question("reading.errors.score_names", pairings, **told)
        raise InputError("reading.errors.score_names", **told)
    if others and (complete or raw.asked or len(classes) == 1):
        matched |= others
    if lacking and complete:
        log.note("scores_zero", labels=lacking[:20])
        return matched | dict.fromkeys(lacking, np.zeros(len(raw.arrays[0])))
    if lacking and raw.asked:
        raise InputError("reading.errors.scores_lacking", file=raw.file, labels=some(lacking))
    if lacking:
        log.finding("scores_lacking", "warning", labels=lacking[:20])
        return {}
    return matched


def _pairings(named: list[str], classes: list[str]) -> list[Reading]:
    """Returns the `--labels` to offer: every pairing of up to two classes, and of more what names suggest."""
    suggested = _by_initials(named, classes)
    if len(classes) == 2:
        orders = [suggested or classes, (suggested or classes)[::-1]]
    else:
        orders = [suggested] if suggested else []
    return [Reading({"labels": ",".join(map("{}={}".format, named, order))}) for order in orders]


def _by_initials(named: list[str], classes: list[str]) -> list[str]:
    """Returns each name's class, where one shortens the other, as H does `odds_home`; none if unclear.

    One name may be left to take the one class that is left.
    """
    shared = set.intersection(*(set(names.plain_words(name)) for name in named))
    meant: list[str | None] = []
    for name in named:
        own = [word for word in names.plain_words(name) if word not in shared]
        label_words = ((label, names.plain_words(label)) for label in classes)
        fitting = [label for label, words in label_words if _shortens(own, words) or _shortens(words, own)]
        if len(fitting) > 1:
            return []
        meant.append(fitting[0] if fitting else None)
    left = [label for label in classes if label not in meant]
    return [label or left[0] for label in meant] if len(left) == meant.count(None) <= 1 else []


def _shortens(short: Sequence[str], long: Sequence[str]) -> bool:
    """Returns whether the first words are the start or the initials of the second. 1 does not shorten 10."""
    start, whole = "".join(short), "".join(long)
    is_start = whole.startswith(start) and not whole[len(start) - 1 : len(start) + 1].isdigit()
    return bool(start) and (is_start or start in (whole, "".join(word[0] for word in long if word.isalpha())))


def sklearn_order(classes: Sequence[str], labels: Labels) -> list[str]:
    """Returns the classes as scikit-learn sorts the file's values: numbers by value, text by code point."""
    written = {name: name for name in classes}
    as_numbers = {
        name: value
        for value, name in (labels.names | labels.listed).items()
        if cells.number(value) is not None
    }
    if written.keys() <= as_numbers.keys() or all(cells.number(name) is not None for name in classes):
        return sorted(classes, key=lambda name: cells.number(as_numbers.get(name) or str(name)) or 0)
    written |= {name: value for value, name in labels.listed.items() if value != name and name in written}
    return sorted(classes, key=written.__getitem__)


def by_position(
    raw: RawScores, classes: Sequence[str], labels: Labels, predicted: Codes | None, log: Log, *, text: bool
) -> dict[str, Floats]:
    """Returns unnamed scores by class. With `text`, scikit-learn may have sorted the labels as 1, 10, 2."""
    if len(raw.arrays) != len(classes):
        sizes = {"width": len(raw.arrays), "count": len(classes)}
        raise InputError("reading.errors.score_width", file=raw.file, labels=some(classes), **sizes)
    positions = [int(number) for number in raw.classes] or range(len(classes))
    arrays = [raw.arrays[index] for index in np.argsort(positions)]
    orders = [sklearn_order(classes, labels)]
    if text and all(map(cells.is_plain_integer, classes)) and sorted(classes) != orders[0]:
        orders.append(sorted(classes))
    if predicted is None and (len(orders) > 1 or raw.classes):
        raise InputError("reading.errors.score_order_unknown", file=raw.file, example=_as_option(orders[0]))
    order = orders[0]
    if predicted is not None and (valid := predicted < len(classes)).any():
        rows = slice(None) if valid.all() else valid
        order = _confirmed_order(
            orders, [array[rows] for array in arrays], classes, predicted[rows], raw.file
        )
    log.note(
        "score_order_checked" if predicted is not None else "score_order", labels=cells.first_few(order, 20)
    )
    return dict(zip(order, arrays, strict=True))


def _as_option(order: Sequence[str]) -> str:
    """Returns the start of the --labels that would give this order."""
    return ",".join(cells.first_few([f"{index}={name}" for index, name in enumerate(order)], 4))


def _confirmed_order(
    orders: list[list[str]], arrays: list[Floats], classes: Sequence[str], predicted: Codes, file: str
) -> list[str]:
    """Returns the order of classes under which the highest scores are the predictions, or raises."""
    code = {name: index for index, name in enumerate(classes)}
    best, top = arg_max(dict(enumerate(arrays)))
    if len(classes) == 2 and 0 < np.count_nonzero(predicted) < len(predicted):
        # Any threshold may have been used, so only the direction tells.
        margin, second = arrays[1] - arrays[0], predicted == code[orders[0][1]]
        rises = float(margin[second].mean() >= margin[~second].mean())
        agreements = [rises, 1 - rises][: len(orders)]
    else:
        agreements = []
        for order in orders:
            codes = [code[name] for name in order]
            missed = not_highest(dict(zip(codes, arrays, strict=True)), predicted, recoded(best, codes), top)
            agreements.append(1 - float(missed.mean()))
    agreement = max(agreements)
    may_be_permuted = len(classes) > 2 and agreement < 1
    if agreement < 0.5 or (
        may_be_permuted and _permuted_agreement(best, predicted, len(classes)) > agreement
    ):
        raise InputError(
            "reading.errors.score_order_clash", file=file, labels=some(classes), example=_as_option(orders[0])
        )
    return orders[agreements.index(agreement)]


def _permuted_agreement(best: Codes, predicted: Codes, size: int) -> float:
    """Returns the share of predictions that some other one-to-one order of the columns would explain."""
    keys, rows = np.unique(best.astype(np.int64) * size + predicted, return_counts=True)
    commonest = {int(keys[index]) // size: index for index in np.argsort(rows, kind="stable")}
    chosen = list(commonest.values())
    return float(rows[chosen].sum() / len(best)) if len(set(keys[chosen] % size)) == len(chosen) else 0.0


def arg_max(by_class: Mapping[int, Floats]) -> tuple[Codes, Floats]:
    """Returns each row's best class and its score. The first class wins a tie."""
    (first, top), *others = by_class.items()
    best, top = np.full(len(top), first, dtype=code_type(max(by_class) + 1)), top.copy()
    for code, score in others:
        best += (score > top) * (code - best)  # twice as quick as assigning through the mask
        np.maximum(top, score, out=top)
    return best, top


def not_highest(by_class: Mapping[int, Floats], predicted: Codes, best: Codes, top: Floats) -> Mask:
    """Returns the rows whose predicted class neither has the highest score nor ties for it."""
    missed: Mask = (best != predicted) & (predicted <= max(by_class))  # an invalid answer has no score
    rows = np.flatnonzero(missed)
    chosen = predicted[rows]
    for code in np.unique(chosen):
        of_class = rows[chosen == code]
        missed[of_class] = by_class[int(code)][of_class] < top[of_class]
    return missed


def softmax(logits: Mapping[int, Floats]) -> dict[int, Floats]:
    """Returns each class's probabilities, from the logits of all."""
    matrix = np.array(list(logits.values()))
    with np.errstate(over="ignore"):
        matrix -= matrix.max(axis=0)
    np.exp(matrix, out=matrix)
    matrix /= matrix.sum(axis=0)
    return dict(zip(logits, matrix, strict=True))
