"""Which columns hold scores."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Mask
from reportgen.reading.roles import nominees, refusals
from reportgen.reading.roles.models import ScoreColumns
from reportgen.reading.roles.relations import may_be_related
from reportgen.reading.roles.search import Columns, Search, reading
from reportgen.reading.roles.truth_by_values import confirmation, is_made_from, unnamed_truths
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.stats.arrays import Floats
from reportgen.tasks.classification.roles.class_finder import ClassFinder, class_finder

_SUM_SLACK = (1e-3, 0.05)  # the least and the most that rounding is taken to explain
_ODD_ROWS = 0.2  # the share of rows that may fail to sum to 1, and get a finding
_OF_TRUTH = frozenset(("true", "truth", "actual", "correct", "gold", "aktual", "sebenarnya"))


def off_by_more_than_rounding(columns: Sequence[Floats]) -> Mask:
    """Returns the rows whose sum is further from 1 than the decimals that the file keeps can explain."""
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
    if len(columns) < 2 or not len(columns[0]):
        return False
    return bool(off_by_more_than_rounding(columns).mean() <= _ODD_ROWS)


def _sum_to_one(columns: Columns) -> bool:
    are_numeric = all(column.is_numeric for column in loaded(columns))
    return are_numeric and mostly_sum_to_one([column.shares for column in columns])


def _topic(name: str) -> names.Words:
    return names.without(names.parse(name).rest, "class_prefix")


def lone(column: ColumnProfile, *, asked: bool = False) -> ScoreColumns:
    return ScoreColumns((column,), topic=_topic(column.heading), asked=asked)


def named_class(name: str, finder: ClassFinder) -> str | None:
    """Returns the class that a lone score column is named after."""
    name = _without_percent(name)
    # The y of `y_score` and the norm of `score_norm` are classes only if these are spelled just so.
    readings = [
        label
        for _, label in names.class_readings(name)
        if finder.exactly(label) == label or not names.consists_of(label, "filler", "qualifier")
    ]
    bare = None if names.parse(name).role == "score" else finder.exactly(name)
    return bare or next(filter(None, map(finder.loosely, readings)), None)


def _without_percent(name: str) -> str:
    return name.replace("(%)", "").strip("% ")


def _by_family(columns: Columns, finder: ClassFinder) -> dict[str, dict[ColumnProfile, str]]:
    """Returns the columns that are named alike but for a class, each with that class as its name gives it."""
    families: dict[str, dict[ColumnProfile, str]] = defaultdict(dict)
    for column in columns:
        for family, label in names.class_readings(_without_percent(column.heading)):
            if finder.exactly(label) or not names.consists_of(label, "filler", "score"):
                families[family][column] = label
    return families


def has_lone_score(search: Search, truth: ColumnProfile) -> bool:
    """Returns whether one column could give predictions: a list of scores, or one class's of two."""
    for scores in lone_scores(search, class_finder(search.options, truth), has_predictions=False):
        (column,) = scores.columns
        is_confidence = names.mentions(column.heading, "confidence") and column.lies_within(0.5, 1)
        if column.list_length or (0 < len(truth.labels) <= 2 and not is_confidence):
            return True
    return False


def score_families(search: Search, truth: ColumnProfile) -> list[ScoreColumns]:
    """Returns the sets of columns that have one score per class, the surest first."""
    if search.table.is_weka and "distribution" in search.table.header:
        return [_weka_distribution(search)]
    predicted = [c for c in search.given_predictions or nominees.named_predictions(search)[:1] if c.labels]
    finder = class_finder(
        search.options, truth, *(column for column in predicted if not column.is_fractional)
    )
    free = [column for column in search.free if column is not truth]
    candidates = {name: members for name, members in _by_family(free, finder).items() if len(members) > 1}
    loaded(column for members in candidates.values() for column in members)
    ranked = []
    for family, named in candidates.items():
        members = {column: label for column, label in named.items() if column.is_numeric}
        matched = [column for column, label in members.items() if finder.loosely(label)]
        if len(members) > 1 and _are_class_scores(family, list(members), matched, len(truth.labels)):
            scores = ScoreColumns(tuple(members), tuple(members.values()), _topic(family))
            ranked.append(((len(matched), len(family)), scores))
    chosen: list[ScoreColumns] = []
    for _, scores in sorted(ranked, key=lambda entry: entry[0], reverse=True):
        if all(set(scores.columns).isdisjoint(other.columns) for other in chosen):
            chosen.append(scores)
    return chosen or _bare_family(free, finder)


def without_a_class(families: list[ScoreColumns], finder: ClassFinder) -> Columns:
    """Returns the columns that name no true class. A setting such as caret's `cp` may be among them."""
    named = (pair for scores in families for pair in zip(scores.columns, scores.classes, strict=False))
    return [column for column, label in named if not finder.loosely(label)]


def _are_class_scores(family: str, members: Columns, matched: Columns, classes: int) -> bool:
    """Returns whether names or sums show that they are scores. `matched` are those named after a class."""
    is_fractional = any(column.is_fractional for column in members)
    # `pred_1` and `pred_2` may be two models of a rating, so a name without a score's word needs every class.
    has_enough = len(matched) >= classes or not names.mentions(family, "pred")
    is_named = names.mentions(family, "score") or (is_fractional and has_enough)
    if is_named and len(matched) >= max(min(2, classes), 1):
        return True
    return bool(matched or is_fractional) and (_sum_to_one(members) or _sum_to_one(matched))


def _weka_distribution(search: Search) -> ScoreColumns:
    """Returns the unnamed columns in Weka's order of classes, which labels such as `2:Y` give."""
    first = search.table.header.index("distribution")
    rest = takewhile(lambda column: not column.heading and column.first_values, search.columns[first + 1 :])
    columns = (search.columns[first], *rest)
    written = [cell for column in loaded(search.columns[:first][1:3]) for cell in column.stored.coded.values]
    numbered = {cell.partition(":")[0]: search.table.label(cell) for cell in written if ":" in cell}
    classes = tuple(numbered.get(str(position + 1), "") for position in range(len(columns)))
    return ScoreColumns(columns, classes if all(classes) else ())


def _bare_family(free: Columns, finder: ClassFinder) -> list[ScoreColumns]:
    """Returns the columns named by a class alone, with those next to them whose classes no row holds."""
    named = loaded(column for column in free if column.heading and finder.loosely(column.heading))
    matched = [column for column in named if column.is_numeric]
    if not any(column.is_fractional for column in matched):
        return []
    # Features that pandas numbered 0, 1, ... are not the scores of classes 0 and 1.
    is_worded = len(matched) > 1 and not any(column.heading.isdigit() for column in matched)
    run = matched if _sum_to_one(matched) else _with_neighbours(matched, free)
    if not (is_worded or run is matched or _sum_to_one(run)):
        return []
    return [ScoreColumns(tuple(run), tuple(column.heading for column in run))]


def _with_neighbours(matched: Columns, free: Columns) -> list[ColumnProfile]:
    """Returns the unbroken run of columns of shares that these stand in."""
    unnamed = [column for column in free if column.heading and not names.parse(column.heading).role]
    numeric = loaded(column for column in unnamed if cells.all_numbers(column.first_values))
    by_position = {c.position: c for c in numeric if c.lies_within(0, 1)} | {c.position: c for c in matched}
    low, high = matched[0].position, matched[-1].position
    while low - 1 in by_position:
        low -= 1
    while high + 1 in by_position:
        high += 1
    return [by_position[position] for position in range(low, high + 1) if position in by_position]


def lone_scores(search: Search, finder: ClassFinder, *, has_predictions: bool) -> list[ScoreColumns]:
    """Returns the columns that each hold one score, or a list of scores."""

    def is_nominated(name: str) -> bool:
        if not name.isdigit() and named_class(name, finder) is not None:
            return True
        # The probability given to the true class would leak the truth, and `f1_score` is not about the row.
        if _OF_TRUTH.intersection(names.words(name)) or names.mentions(name, "metric"):
            return False
        role = names.parse(name).role
        return role == "score" or (role == "pred" and not nominees.is_aside(name)) or name.casefold() == "p"

    def is_score(column: ColumnProfile) -> bool:
        role = names.parse(column.heading).role
        if column.list_length or role == "score":
            return column.is_numeric or column.list_length > 0
        if search.table.is_weka and column.heading.casefold() == "prediction":
            return True
        is_prediction = role == "pred" and not has_predictions and named_class(column.heading, finder) is None
        return column.is_probability and not is_prediction

    return [lone(column) for column in search.named(is_nominated) if is_score(column)]


def beside_truth_file(search: Search) -> list[ScoreColumns]:
    """Returns the scores in a file of nothing but numbers, beside a truth file."""
    usable = search.without_ids()
    if len(usable) == 1:
        return [lone(usable[0], asked=True)]
    is_numbered = all(column.is_numeric and not column.heading.strip("0123456789") for column in usable)
    return [ScoreColumns(tuple(usable), asked=True)] if usable and is_numbered else []


def as_one_model(columns: Columns, finder: ClassFinder) -> ScoreColumns | None:
    """Returns the columns of --score as one model's. None if their names are not those of classes."""
    if len(columns) == 1:
        return lone(columns[0], asked=True)
    if len(set(columns)) < len(columns):
        raise InputError("reading.errors.same_column", file=columns[0].scan.file, column=columns[0].name)
    headings = [column.heading for column in columns]
    if not any(headings):
        return ScoreColumns(tuple(columns), asked=True)

    def classes_in(labels: list[str]) -> int:
        return sum(finder.loosely(label) is not None for label in labels)

    whole = [list(members.values()) for members in _by_family(columns, finder).values()]
    readings = [labels for labels in [*whole[::-1], headings] if len(labels) == len(columns)]
    readings.append([named_class(name, finder) or name for name in headings])
    labels = max(readings, key=classes_in)
    if classes_in(labels) > 1 or _sum_to_one(columns) or (classes_in(labels) and len(columns) > 2):
        return ScoreColumns(tuple(columns), tuple(labels), asked=True)
    return None


def of_array(columns: Columns, finder: ClassFinder) -> ScoreColumns:
    """Returns an array's columns as one model's scores, with their headings as classes if need be."""
    headings = tuple(column.heading for column in columns)
    return as_one_model(columns, finder) or ScoreColumns(tuple(columns), headings, asked=True)


def check_lone_score(search: Search, truth: ColumnProfile, scores: ScoreColumns) -> None:
    """Raises if a score that no predictions bear out may be a confidence, or a feature."""
    (column,), options = scores.columns, search.options
    if options.score_kind or options.threshold is not None:
        return
    # A Hugging Face pipeline's `label` and `score` are a prediction and its confidence.
    may_be_prediction = not options.truth and names.parse(truth.heading).role == "weak"
    if may_be_prediction and len(truth.labels) > 1 and column.lies_within(0.5, 1):
        if others := [other for other in unnamed_truths(search, truth) if not is_made_from(other, truth)]:
            raise confirmation(search, others, truth)
        raise refusals.with_columns(search, "label_is_prediction")
    if not scores.asked and _may_be_feature(search, truth, scores):
        raise search.question("unnamed_prediction", [reading(truth=truth, score=[column])], [column])


def _may_be_feature(search: Search, truth: ColumnProfile, scores: ScoreColumns) -> bool:
    """Returns whether a score may be part of the data set, as `credit_score` or a review's stars are."""
    (column,) = scores.columns
    if column.list_length or names.mentions(column.heading, "logit", "algorithm"):
        return False
    if column.lies_within(0, 1):
        is_named = named_class(column.heading, class_finder(search.options, truth))
        return bool(scores.topic) and not (is_named or may_be_related(truth, column))
    is_rating = not (column.is_fractional or nominees.is_standard_truth(truth.heading))
    return bool(scores.topic) or is_rating
