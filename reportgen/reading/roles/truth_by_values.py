"""The truth where no name gives it: values alone settle it only if they are too particular for chance."""

from collections.abc import Collection
from itertools import combinations

from reportgen.errors import Question
from reportgen.reading import cells, names
from reportgen.reading.classes.naming import pair_positive
from reportgen.reading.extracting import refuse_wrapped
from reportgen.reading.roles import nominees, refusals, relations
from reportgen.reading.roles.relations import can_be_truth, fits, holds_labels, without_twins
from reportgen.reading.roles.search import Columns, Confirmation, Search, reading
from reportgen.reading.values.amounts import is_amount
from reportgen.reading.values.profiles import ColumnProfile, loaded

# In a wider table, or one with more such pairs, two columns that go together are most likely features.
_MOST_COLUMNS, _MOST_PAIRS = 12, 3


def truths_by_values(search: Search, vetoed: Columns) -> Columns:
    """Returns the truth's column as its values show it. Raises a question if they only suggest it.

    `vetoed` are the columns with names like `label`, none of which fits the model's output.
    """
    vetoed = [column for column in vetoed if column.position != search.table.folder]
    # Predicted labels tell more about the truth than fractions do.
    output = min(_outputs(search), key=lambda column: column.is_fractional, default=None) or lone_score(
        search
    )
    columns = without_twins(unnamed_truths(search, output)) if output else _scored_columns(search)
    if len(columns) == 1 and _is_sure(search, columns[0], output):
        search.log.note("truth_by_values", column=columns[0].name)
        return columns
    if columns := [column for column in columns if not (output and is_made_from(column, output))]:
        raise confirmation(search, columns, output)
    predictions = nominees.given_or_named_predictions(search)
    if all(names.mentions(column.heading, "score") for column in predictions):  # no name settles that role
        ask_about_any_pair(search, search.free, () if output else vetoed)
    if output:
        for column in filter(can_be_truth, vetoed):
            refuse_wrapped(column, output)
        vetoed = [column for column in vetoed if not names.mentions(column.heading, "everyday")]
        if rescaled := [column for column in vetoed if _may_be_on_another_scale(column, output)]:
            raise confirmation(search, rescaled, output)
        # If the predictions are in other words, the column stands and a later check tells how to map them.
        if output.is_numeric:
            vetoed = [column for column in vetoed if not column.is_numeric and column.type != "text"]
    if standing := list(filter(can_be_truth, vetoed)):
        return standing
    raise refusals.no_truth(search)


def lone_score(search: Search) -> ColumnProfile | None:
    """Returns the table's score column, if it has just one and that holds fractions."""
    scores = search.given_scores or search.named_as("score")
    return scores[0] if len(scores) == 1 and scores[0].is_fractional else None


def _outputs(search: Search) -> Columns:
    """Returns the best-named prediction columns, whether or not they fit any truth."""
    named = nominees.given_or_named_predictions(search) or search.named(nominees.is_output)
    return named or list(filter(can_be_truth, search.named_as("model")))


def unnamed_truths(search: Search, output: ColumnProfile) -> Columns:
    """Returns the columns that fit a model's predictions or its lone score, and go with them."""
    may_be_score = output.is_probability and not names.mentions(output.heading, "forecast")
    may_be_prediction = not (output.is_fractional and names.mentions(output.heading, "score"))

    def may_fit(values: list[str]) -> bool:
        if holds_labels(output):
            return len(values) <= 2 * len(output.labels) + 2
        return all(map(is_amount, values)) or (may_be_score and len(values) <= 2)

    def may_be_its_truth(column: ColumnProfile) -> bool:
        if column is output or names.is_algorithm(column.heading):
            return False
        if names.mentions(column.heading, "trait", "earlier") or not can_be_truth(column):
            return False
        # `correct` is a verdict on the prediction, unless it holds the classes themselves.
        if names.mentions(column.heading, "aside") and not relations.has_particular_labels(output):
            return False
        if may_be_score and pair_positive(column.label_set):
            return True
        are_amounts = column.is_numeric and output.is_numeric and not (may_be_score or column.has_at_most(2))
        is_alike = are_amounts or holds_labels(column) == holds_labels(output)
        return may_be_prediction and is_alike and fits(column, output)

    columns = list(filter(may_be_its_truth, search.unnamed(may_fit)))
    if relations.has_particular_labels(output):
        return columns
    return [
        column
        for column in columns
        if relations.may_be_related(column, output)
        or relations.rise_together(column, output)
        or nominees.share_stem(output.heading, column.heading)
    ]


def _has_class_scores(search: Search, column: ColumnProfile) -> bool:
    return any(task.class_scores(column) for task in search.tasks)


def _scored_columns(search: Search) -> Columns:
    """Returns the columns of labels that have a score column for each label."""
    most = sum(any(map(cells.is_fractional, column.first_values)) for column in search.free)
    columns = search.unnamed(lambda values: len(values) <= most) if most > 1 else []
    return [c for c in columns if holds_labels(c) and can_be_truth(c) and _has_class_scores(search, c)]


def _is_sure(search: Search, column: ColumnProfile, output: ColumnProfile | None) -> bool:
    """Returns whether the column has the predictions' own class names, which no feature has by chance."""
    if output is None:
        return not column.is_numeric
    if not holds_labels(output) or relations.are_copies(column, output) or nominees.is_aside(column.heading):
        return False
    if not (nominees.is_output(output.heading) or search.given_predictions):
        return False
    return relations.has_particular_labels(output) or _has_class_scores(search, column)


def is_made_from(column: ColumnProfile, output: ColumnProfile) -> bool:
    """Returns whether a 0/1 column only repeats the predictions, or cuts the score at some threshold."""
    if relations.has_particular_labels(column) or column.filled < relations.FEWEST_TO_TELL:
        return False
    if column.has_at_most(2) and output.is_fractional:
        return relations.separates(output.numbers, relations.as_numbers(column) == 1)
    return relations.are_copies(column, output)


def _may_be_on_another_scale(column: ColumnProfile, output: ColumnProfile) -> bool:
    """Returns whether a vetoed column, such as `target` beside scaled predictions, may yet be the truth."""
    if not (column.is_numeric and output.is_numeric):
        return False
    if names.consists_of(output.heading, "score", "filler") and not holds_labels(column):
        return False
    if column.is_counter:
        return fits(column, output) and relations.are_related(column, output)
    return nominees.is_lone_truth(column.heading) and can_be_truth(column)


def confirmation(search: Search, columns: Columns, output: ColumnProfile | None) -> Confirmation:
    """Returns the question of whether the truth is one of these columns, or is not in the file at all."""
    readings = []
    for column in columns:
        if output is None or len(_outputs(search)) > 1:
            readings.append(reading(truth=column))
        elif (
            output.is_fractional and holds_labels(column) and (output.is_probability or column.distinct <= 2)
        ):
            readings.append(reading(truth=column, score=[output]))
        else:
            readings.append(reading(truth=column, pred=[output]))
    return _or_no_truth(search, search.question("unnamed_truth", readings, columns))


def ask_about_any_pair(search: Search, columns: Columns, named: Collection[ColumnProfile] = ()) -> None:
    """Raises a question if a narrow table has two related columns whose names give no roles.

    It does not ask if each pair has just one column of `named`, since that name gives the truth.
    """
    if len(columns) > _MOST_COLUMNS or refusals.other_kind(search.table):
        return
    columns = list(filter(_may_be_in_a_pair, loaded(c for c in search.columns if c in columns)))
    pairs = [pair for pair in combinations(columns, 2) if fits(*pair) and relations.are_related(*pair)]
    if len(pairs) <= _MOST_PAIRS and any((one in named) == (other in named) for one, other in pairs):
        readings = [reading(truth=truth, pred=[pred]) for pair in pairs for truth, pred in (pair, pair[::-1])]
        paired = [column for pair in pairs for column in pair]
        raise _or_no_truth(search, search.question("unnamed_pair", readings, paired))


def _may_be_in_a_pair(column: ColumnProfile) -> bool:
    is_output = nominees.is_output(column.heading) or names.mentions(column.heading, "score")
    return not is_output and can_be_truth(column)


def _or_no_truth(search: Search, question: Question) -> Confirmation:
    """Returns the question as one that gives way to a refusal if none of its readings works."""
    asked = Confirmation(question.code, question.readings, **question.params)
    asked.otherwise = refusals.no_truth(search)
    return asked
