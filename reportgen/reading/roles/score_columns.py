"""Which columns hold scores."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from reportgen.errors import InputError
from reportgen.predictions import Floats
from reportgen.reading import cells, names
from reportgen.reading.classes.naming import Finder
from reportgen.reading.formats.table import Mask
from reportgen.reading.values.sample import Sample

_SUM_SLACK = (1e-3, 0.05)
_ROWS_TRIED = 20
_OF_TRUTH = frozenset(("true", "truth", "actual", "correct", "gold", "aktual", "sebenarnya"))


@dataclass(frozen=True)
class ScoreColumns:
    """One column, one per class, or one that holds a list of `width` scores."""

    columns: tuple[int, ...]
    classes: tuple[str, ...] = ()  # as the columns' names give them
    width: int = 0
    tag: names.Words = ()  # the words that name their model
    asked: bool = False


def off_by_more_than_rounding(columns: Sequence[Floats]) -> Mask:
    """The rows whose sum is further from 1 than the decimals that the file keeps can explain."""
    excess = columns[0] - 1
    for column in columns[1:]:
        excess += column
    off = np.abs(excess, out=excess) > _SUM_SLACK[0] + 1e-9
    if not len(rows := np.flatnonzero(off)):
        return off

    def is_rounded(decimals: int) -> bool:
        parts = (column[rows] for column in columns)
        return all(np.allclose(part, part.round(decimals), rtol=0, atol=1e-12) for part in parts)

    decimals = next(filter(is_rounded, range(1, 7)), 7)
    off[rows] = excess[rows] > min(len(columns) * 0.5 * 10.0**-decimals, _SUM_SLACK[1]) + 1e-9
    return off


def mostly_sum_to_one(columns: Sequence[Floats]) -> bool:
    return len(columns) > 1 and len(columns[0]) > 0 and bool(off_by_more_than_rounding(columns).mean() <= 0.2)


def _sampled(sample: Sample, column: int) -> Floats:
    texts = [row[column] if column < len(row) else "" for row in sample.rows[:_ROWS_TRIED]]
    values = np.array([cells.number(text) for text in texts], dtype=np.float64)
    return values / 100 if "%" in sample.header[column] + texts[0] and (values > 1).any() else values


def sum_to_one(sample: Sample, columns: Sequence[int]) -> bool:
    sampled = np.array([_sampled(sample, column) for column in columns], ndmin=2)
    return mostly_sum_to_one(list(sampled[:, np.isfinite(sampled).all(axis=0)]))


def _tag(name: str) -> names.Words:
    return names.without(names.parse(name).rest, "class_prefix")


def single(sample: Sample, column: int, *, asked: bool = False) -> ScoreColumns:
    return ScoreColumns((column,), width=sample.width(column), tag=_tag(sample.header[column]), asked=asked)


def named_class(name: str, finder: Finder) -> str | None:
    """The class that a lone score column is named after."""
    name = name.replace("(%)", "").strip("% ")
    # The y of `y_score` and the norm of `score_norm` are classes only if these are spelled just so.
    readings = [
        label
        for _, label in names.class_readings(name)
        if finder.exactly(label) == label or not names.consists_of(label, "filler", "qualifier")
    ]
    bare = None if names.parse(name).role == "score" else finder.exactly(name)
    return bare or next(filter(None, map(finder.loosely, readings)), None)


def _by_family(sample: Sample, columns: Sequence[int], finder: Finder) -> dict[str, dict[int, str]]:
    families: dict[str, dict[int, str]] = defaultdict(dict)
    for column in columns:
        for family, label in names.class_readings(sample.header[column].replace("(%)", "").strip("% ")):
            if finder.exactly(label) or not names.consists_of(label, "filler", "score"):
                families[family][column] = label
    return families


def families(sample: Sample, free: Sequence[int], finder: Finder, labels_seen: int) -> list[ScoreColumns]:
    """Sets of columns with one score per class, the best first. The sample may not show every class."""
    if sample.table.is_weka and "distribution" in sample.header:
        return _weka_distribution(sample)
    numeric = [column for column in free if sample.is_numeric(column)]
    ranked = []
    for family, members in _by_family(sample, numeric, finder).items():
        if len(members) < 2:
            continue
        matched = [column for column, label in members.items() if finder.loosely(label)]
        sums = sum_to_one(sample, list(members)) or sum_to_one(sample, matched)
        continuous = any(map(sample.is_continuous, members))
        named = len(matched) >= max(min(2, labels_seen), 1) and (
            continuous or names.mentions(family, "score")
        )
        if named or (sums and (matched or continuous)):
            found = ScoreColumns(tuple(members), tuple(members.values()), tag=_tag(family))
            ranked.append(((len(matched), sums, len(family)), found))
    chosen: list[ScoreColumns] = []
    for _, found in sorted(ranked, key=lambda entry: entry[0], reverse=True):
        if not any(set(found.columns) & set(other.columns) for other in chosen):
            chosen.append(found)
    return chosen or _bare_family(sample, numeric, finder)


def _weka_distribution(sample: Sample) -> list[ScoreColumns]:
    """Unnamed columns in Weka's order of classes, which labels such as `2:Y` give."""
    first = sample.header.index("distribution")
    rest = takewhile(
        lambda column: not sample.header[column] and sample.first(column),
        range(first + 1, len(sample.header)),
    )
    columns = (first, *rest)
    written = [cell for column in range(first)[1:3] for cell in sample.values(column) if ":" in cell]
    numbered = {cell.partition(":")[0]: sample.table.label(cell) for cell in written}
    classes = tuple(numbered.get(str(position + 1), "") for position in range(len(columns)))
    return [ScoreColumns(columns, classes if all(classes) else ())]


def _bare_family(sample: Sample, numeric: Sequence[int], finder: Finder) -> list[ScoreColumns]:
    """Columns named by the class alone, with their neighbours, whose classes may come later in the file."""
    named = {column for column in numeric if sample.header[column]}
    matched = [column for column in sorted(named) if finder.loosely(sample.header[column])]
    if not any(map(sample.is_continuous, matched)):
        return []
    low, high = matched[0], matched[-1]
    alike = {
        column
        for column in named
        if not names.parse(sample.header[column]).role and sample.all_within(column, 0, 1)
    }
    while low - 1 in alike:
        low -= 1
    while high + 1 in alike:
        high += 1
    run = [column for column in range(low, high + 1) if column in alike or column in matched]
    # Features that pandas numbered 0, 1, ... are not the scores of classes 0 and 1.
    worded = len(matched) > 1 and not any(sample.header[column].isdigit() for column in matched)
    if not (worded or sum_to_one(sample, run) or sum_to_one(sample, matched)):
        return []
    return [ScoreColumns(tuple(run), tuple(sample.header[column] for column in run))]


def singles(sample: Sample, free: Collection[int], finder: Finder, *, predicted: bool) -> list[ScoreColumns]:
    """Lone score columns and lists of scores."""
    found = []
    for column in free:
        name = sample.header[column]
        role = names.parse(name).role
        # The probability given to the true class would leak the truth, and `f1_score` is not about the row.
        unfit = _OF_TRUTH.intersection(names.words(name)) or names.mentions(name, "metric")
        if unfit and named_class(name, finder) is None:
            continue
        if role in ("score", "pred") and sample.width(column):
            wanted = True
        elif role == "score":
            # Figures that are no numbers, such as 1.234,5, are refused by line when they are read.
            values = sample.first(column)
            wanted = sample.is_numeric(column) or (bool(values) and (not predicted or _is_figure(values[0])))
        else:
            # Weka calls its confidence "prediction", and H2O the probability of class 1 "p1".
            hinted = (role == "pred" and predicted) or name.casefold() == "p"
            hinted = hinted or (not name.isdigit() and named_class(name, finder) is not None)
            wanted = hinted and sample.is_continuous(column) and sample.all_within(column, 0, 1)
        if wanted or (sample.table.is_weka and name.casefold() == "prediction"):
            found.append(single(sample, column))
    return found


def _is_figure(text: str) -> bool:
    return any(map(str.isdigit, text)) and not any(map(str.isalpha, text))


def unnamed(sample: Sample, free: Sequence[int]) -> list[ScoreColumns]:
    """A file of nothing but numbers, beside a truth file."""
    usable = [column for column in free if sample.is_continuous(column) or not sample.is_index(column)]
    if len(usable) == 1:
        return [single(sample, usable[0], asked=True)]
    numbered = all(
        sample.is_numeric(column) and not sample.header[column].strip("0123456789") for column in usable
    )
    return [ScoreColumns(tuple(usable), asked=True)] if usable and numbered else []


def asked_for(sample: Sample, columns: Sequence[int], finder: Finder) -> ScoreColumns | None:
    """--score columns as one model's. None if their names are not those of classes."""
    if len(columns) == 1:
        return single(sample, columns[0], asked=True)
    if len(set(columns)) < len(columns):
        raise InputError("reading.errors.same_column", file=sample.file, column=sample.name(columns[0]))
    if not any(sample.header[column] for column in columns):
        return ScoreColumns(tuple(columns), asked=True)
    bare = [sample.header[column] for column in columns]
    whole = [list(members.values()) for members in _by_family(sample, columns, finder).values()]
    readings = [labels for labels in [*whole[::-1], bare] if len(labels) == len(columns)]
    readings.append([named_class(name, finder) or name for name in bare])
    labels = max(readings, key=lambda labels: sum(finder.loosely(label) is not None for label in labels))
    matched = sum(finder.loosely(label) is not None for label in labels)
    if matched > 1 or sum_to_one(sample, columns) or (matched and len(columns) > 2):
        return ScoreColumns(tuple(columns), tuple(labels), asked=True)
    return None
