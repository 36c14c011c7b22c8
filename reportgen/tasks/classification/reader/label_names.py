"""From the values in the label columns to classes: spelling, missing values and `--labels`."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError, Question, Reading
from reportgen.frozen import Frozen
from reportgen.reading import cells, limits
from reportgen.reading.cells import some
from reportgen.reading.classes.naming import are_tags, listed_labels, pair_complement, pair_positive
from reportgen.reading.log import Log
from reportgen.reading.values.checks import continuous
from reportgen.reading.values.columns import Coded, tally
from reportgen.settings.reading import ReadOptions
from reportgen.tasks.classification.roles.class_finder import ClassFinder, unambiguous

_MOST_FRACTIONAL_CLASSES = 25
_LIST = re.compile(r"""\[(['"].*['"], ?['"].*['"]|[01](,? ?[01]){2,})\]""")


class LabelColumn(Frozen):
    file: str
    name: str
    coded: Coded
    counts: NDArray[np.int64] | None


class Labels(Frozen):
    """The class that each value in the files stands for."""

    names: dict[str, str]  # value in the file -> class
    listed: dict[str, str]
    log: Log
    true: frozenset[str] = frozenset()  # the classes that some row of any data set belongs to

    def of(self, column: Coded) -> list[str]:
        """Returns the class of each of the column's values."""
        return [self.names[value] for value in column.values]

    def finder(self, classes: Collection[str]) -> ClassFinder:
        """Returns a finder of these classes by any of their spellings."""
        spellings = {value: name for value, name in (self.listed | self.names).items() if name in classes}
        return ClassFinder(spellings | {name: name for name in classes if name not in spellings})

    def in_order(self, classes: Iterable[str]) -> list[str]:
        """Returns the classes in the order of --labels, and then in natural order."""
        rank = {name: position for position, name in enumerate(dict.fromkeys(self.listed.values()))}
        return sorted(set(classes), key=lambda name: (rank.get(name, len(rank)), cells.natural_order(name)))


def rows_by_class(
    column: Coded, class_of: Mapping[str, str], counts: NDArray[np.int64] | None
) -> Counter[str]:
    """Returns how many rows of the column hold each class."""
    rows: Counter[str] = Counter()
    for value, count in zip(column.values, tally(column.codes, len(column.values), counts), strict=True):
        rows[class_of[value]] += int(count)
    return rows


def missing_values(truth: set[str], predicted: set[str], options: ReadOptions) -> set[str]:
    """Returns which of NA, None and the like are missing values. `predicted` includes scored classes."""
    listed = listed_labels(options)
    suspects = ((truth | predicted) & cells.MISSING) - {*listed, *listed.values()}
    others = {value.casefold() for value in (truth | predicted) - cells.MISSING if value}
    if all(cells.number(value) is not None for value in others) or pair_positive(others):
        return suspects
    return suspects - (truth & predicted)


def settle_labels(
    truths: Sequence[LabelColumn], predictions: Sequence[LabelColumn], options: ReadOptions
) -> Labels:
    """Returns the class of every value. Compared models are settled together, so that they spell alike."""
    truth = {value for column in truths for value in column.coded.values}
    log, listed = Log(), _labels_by_number(listed_labels(options), truth, predictions)
    values = truth.union(*(column.coded.values for column in predictions))
    for column in truths:
        _refuse_continuous_truth(column)
        _refuse_lists(column)
    for column in predictions:
        _refuse_continuous_predictions(column, truth)
    if len(values) > limits.CLASSES:
        raise InputError(
            "reading.errors.many_classes", file=truths[0].file, column=truths[0].name, limit=limits.CLASSES
        )
    aliases = _aliases(truth, values - truth, listed, log)
    renamed = _renamed({aliases.get(value, value) for value in values}, listed, options.keep_case)
    class_of = {value: renamed[aliases.get(value, value)] for value in values}
    columns, kept = [*truths, *predictions], set(listed.values())
    fold_case: Callable[[str], str] = str if options.keep_case else str.casefold
    if not options.keep_case:
        _refuse_letters(set(class_of.values()))
        class_of = _merge_spellings(class_of, columns, fold_case, "case_merged", log)

    def bare(name: str) -> str:
        return fold_case(name if name in kept else cells.without_strays(name))

    class_of = _merge_spellings(class_of, columns, bare, "strays_merged", log)
    written = {cells.without_strays(aliases.get(value, value)).casefold() for value in values if value}
    mapped = {value: name for value, name in listed.items() if value != name and value.casefold() in written}
    if mapped:
        log.note("labels_mapped", changes=_changes(mapped))
    _warn_of_odd_classes(set(class_of.values()) - {""}, kept, log)
    return Labels(class_of, listed, log, frozenset(class_of[value] for value in truth))


def _warn_of_odd_classes(classes: set[str], kept: set[str], log: Log) -> None:
    """Warns of classes that look like slips. Those that are `kept` by --labels are meant."""
    if missing := sorted((classes & cells.MISSING) - kept):
        log.finding("missing_looking", "warning", labels=missing)
    if are_tags(classes):
        log.finding("token_tags", "warning")
    if similar := _similar_labels(classes - kept):
        log.finding("similar_labels", "warning", labels=similar)
    if joined := sorted(name for name in classes if _joins_classes(name, classes)):
        log.finding("joined_labels", "warning", labels=joined[:5])


def _labels_by_number(
    listed: dict[str, str], truth: set[str], predictions: Sequence[LabelColumn]
) -> dict[str, str]:
    """Returns --labels by class number, if it lists numbered classes' names, or NAME=NUMBER as Keras does."""
    numbers = [str(number) for number in range(len(listed))]
    if not listed or any(cells.number(value) is not None for value in listed):
        return listed
    if set(listed.values()) == set(numbers) and truth <= set(numbers):
        named = {number: name for name, number in listed.items()}
        return {number: named[number] for number in numbers}
    values = truth.union(*(column.coded.values for column in predictions))
    held = {value for value in values if cells.number(value) is not None}
    is_list = all(value == name for value, name in listed.items())
    # Truth that holds some of the names and some numbers has classes of both kinds.
    one_kind = truth <= set(numbers) or truth <= set(listed)
    if is_list and one_kind and held and held <= set(numbers):
        return dict(zip(numbers, listed, strict=True))
    return listed


def _refuse_continuous_truth(column: LabelColumn) -> None:
    """Raises if the true values hold too many fractions to be classes."""
    values = column.coded.values
    fractional = sum(map(cells.is_fractional, values))
    rows = len(column.coded) if column.counts is None else int(column.counts.sum())
    if fractional > _MOST_FRACTIONAL_CLASSES or (fractional > 2 and len(values) > 0.8 * rows):
        raise continuous(column.file, column.name, values, "truth")


def _refuse_lists(column: LabelColumn) -> None:
    """Asks whether the data is multilabel, if some cell lists several labels."""
    for value in column.coded.values:
        if cells.ITEM_SEPARATOR in value or _LIST.fullmatch(value):
            shown = cells.shortened(value.replace(cells.ITEM_SEPARATOR, ", "))
            place = {"file": column.file, "column": column.name}
            raise Question(
                "reading.questions.multilabel", [Reading({"multilabel": True})], value=shown, **place
            )


def _refuse_continuous_predictions(column: LabelColumn, truth: set[str]) -> None:
    """Raises if the predictions are scores or quantities, and not the truth's classes."""
    values = column.coded.values
    foreign = [value for value in values if value not in truth and cells.number(value) is not None]
    graded = any(map(cells.is_fractional, truth))
    if any(map(cells.is_fractional, foreign)) and (not graded or 2 * len(foreign) > len(values)):
        raise continuous(column.file, column.name, foreign, "pred")
    if len(foreign) > _MOST_FRACTIONAL_CLASSES and 2 * len(foreign) > len(values):
        raise continuous(column.file, column.name, foreign, "pred")


def _aliases(truth: set[str], predicted: set[str], listed: Mapping[str, str], log: Log) -> dict[str, str]:
    """Returns the true label for predictions that write it another way: LABEL_1 or True for 1."""
    bits = {"true": "1", "false": "0"}
    aliases: dict[str, str] = {}
    if all(map(cells.is_plain_integer, truth)):
        aliases = {value: value[6:] for value in predicted if re.fullmatch("LABEL_[0-9]+", value)}
    numbers = {value for value in predicted if cells.number(value) is not None}
    if truth <= {"0", "1"} and not numbers:
        aliases |= {value: bits[value.casefold()] for value in predicted if value.casefold() in bits}
    elif {value.casefold() for value in truth} <= bits.keys() and numbers <= {"0", "1"}:
        words = {
            bits[word.casefold()]: word
            for value in sorted(truth)
            for word in (pair_complement(value) or "", value)
        }
        aliases = {value: words[value] for value in numbers}
    spaced = unambiguous((_without_word_breaks(label), label) for label in truth)
    aliases |= {
        value: spaced[_without_word_breaks(value)]
        for value in predicted
        if _without_word_breaks(value) in spaced
    }
    aliases = {value: alias for value, alias in sorted(aliases.items()) if value not in listed}
    if aliases:
        log.note("labels_aliased", changes=_changes(aliases))
    return aliases


def _without_word_breaks(label: str) -> str:
    """Returns the label without breaks between words, so that `Leaf Spot` equals `Leaf_Spot`."""
    return re.sub(r"(?<=[^\W\d])[ _-](?=[^\W\d])", "", label)


def _renamed(values: set[str], listed: Mapping[str, str], keep_case: bool) -> dict[str, str]:
    """Returns each value's name under --labels. Raises if --labels matches no value."""
    spellings = {name: name for name in listed.values()} | dict(listed)
    lower = {} if keep_case else unambiguous((text.casefold(), name) for text, name in spellings.items())

    def listed_name(value: str) -> str | None:
        bare = cells.without_strays(value) if listed else value
        as_written = spellings.get(value) or spellings.get(bare)
        return as_written or lower.get(value.casefold()) or lower.get(bare.casefold())

    name_of = {value: listed_name(value) for value in values}
    if listed and not any(name_of.values()):
        raise InputError("reading.errors.labels_unused", listed=list(listed), labels=some(values))
    return {value: name or value for value, name in name_of.items()}


def _refuse_letters(classes: set[str]) -> None:
    """Raises for single letters that differ only in case, unless they are half of a known pair."""
    lower = Counter(name.casefold() for name in classes)
    letters = sorted(name for name in classes if len(name) == 1 and lower[name.casefold()] > 1)
    if letters and not pair_positive(lower):
        raise InputError("reading.errors.letter_case", labels=letters)


def _merge_spellings(
    class_of: dict[str, str], columns: Sequence[LabelColumn], key: Callable[[str], str], code: str, log: Log
) -> dict[str, str]:
    """Returns the mapping with names of one `key` merged into the commonest without stray marks."""
    by_key = defaultdict(list)
    for name in sorted(set(class_of.values())):
        by_key[key(name)].append(name)
    mixed = [spellings for spellings in by_key.values() if len(spellings) > 1]
    if not mixed:
        return class_of
    rows: Counter[str] = Counter()
    for column in columns:
        rows += rows_by_class(column.coded, class_of, column.counts)

    def preference(name: str) -> tuple[bool, int]:
        return cells.without_strays(name) == name, rows[name]

    best = {name: max(spellings, key=preference) for spellings in mixed for name in spellings}
    log.finding(code, "info", changes=_changes({name: best[name] for name in best if name != best[name]}))
    return {value: best.get(name, name) for value, name in class_of.items()}


def _changes(renamed: Mapping[str, str]) -> list[str]:
    """Returns the first few renamings, for a message."""
    return [f"{old} → {new}" for old, new in renamed.items()][:20]


def _similar_labels(classes: Collection[str]) -> list[str]:
    """Returns the labels that differ only in width, spacing or stray punctuation: likely slips in typing."""
    by_core = defaultdict(list)
    for name in sorted(classes):
        core = unicodedata.normalize("NFKC", name).strip(".,;:!'\"` ")
        by_core[_without_word_breaks(core) or name].append(name)
    return [name for group in by_core.values() if len(group) > 1 for name in group][:20]


def _joins_classes(name: str, classes: set[str]) -> bool:
    """Returns whether a label is a list of other classes, such as `cat;dog`."""
    parts = re.split(r" ?[,;|] ?", name)
    return len(parts) > 1 and classes.issuperset(parts) and cells.number(name) is None
