"""Which column holds the truth, by the tiers of names."""

from reportgen.errors import Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.roles import nominees, relations
from reportgen.reading.roles.predictions import fitting_predictions, has_other_target
from reportgen.reading.roles.relations import agreement, can_be_truth, fits, holds_labels, without_twins
from reportgen.reading.roles.search import MOST_TRIED, Columns, Search, reading
from reportgen.reading.roles.truth_by_values import confirmation, lone_score, truths_by_values, unnamed_truths
from reportgen.reading.values import joins
from reportgen.reading.values.amounts import is_amount
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.settings.reading import ReadOptions


def truth_column(search: Search) -> ColumnProfile:
    """Returns the column of `--truth`, or else the only candidate. Raises a question if there are several."""
    if search.options.truth is not None:
        truth = search.column(search.options.truth, "truth")
        search.refuse_as_output(truth)
        return truth
    if search.marked_truth and search.marked_truth in search.free:
        return search.marked_truth
    survivors = _of_surest_tier(search)
    if len(survivors) > 1:
        raise _which_truth(search, survivors)
    _ask_if_for_a_later_row(search, survivors[0])
    return survivors[0]


def outside_truth(search: Search) -> ColumnProfile | None:
    """Returns the truth's column in a file of its own, or None if there is no such file."""
    if search.truth_columns is None:
        return None
    options = search.options
    outside = Search(search.truth_columns, ReadOptions(id=options.id, truth_file=options.truth_file))
    if options.truth is not None:
        return outside.column(options.truth, "truth")
    joins.ask_about_zero_header(search.table, outside.table)
    usable = list(filter(can_be_truth, loaded(outside.free[:MOST_TRIED])))
    in_both_files = [column for column in usable if column.heading and column.heading in search.table.header]
    for tier in map(
        without_twins, (outside.named_as("truth"), outside.named_as("weak"), usable, in_both_files)
    ):
        if len(tier) == 1:
            return tier[0]
    raise _which_truth(outside, usable or outside.free)


def _of_surest_tier(search: Search) -> Columns:
    """Returns the candidates for the truth under the best kind of name that has any."""
    standard = search.named(nominees.is_standard_truth)
    if paired := without_twins([column for column in standard if _has_own_prediction(search, column)]):
        return paired
    stemmed = _named_by_predictions(search)
    if survivors := _survivors(search, [*standard, *stemmed]):
        return list(dict.fromkeys([*survivors, *_other_targets(search, survivors)]))
    lone, quantities = _lone_nominees(search), _named_as_quantities(search)
    survivors = _survivors(search, list(filter(can_be_truth, lone)))
    if not any(map(holds_labels, survivors)):  # beside a forecast, `Sales` has as good a claim as `Target`
        survivors = _survivors(search, [*survivors, *filter(can_be_truth, quantities)])
    if survivors:
        return survivors if len(survivors) > 1 else _with_rivals(search, survivors[0])
    # No column fits the model's output. A sure name stands, so that the fault in that is what gets told.
    return without_twins(standard or stemmed) or truths_by_values(search, [*lone, *quantities])


def _named_by_predictions(search: Search) -> Columns:
    """Returns the columns that predictions name: `Predicted_Sale_Price` names `Sale_Price`, not `Price`."""
    predictions = nominees.given_or_named_predictions(search)
    partners = nominees.stem_partners(search, predictions)
    partners = [c for c in partners if names.mentions(c.heading, "truth") or can_be_truth(c)]
    topics = {prediction.topic for prediction in predictions}
    exact = [column for column in partners if column.topic in topics]
    return [c for c in partners if c in exact or not any(set(c.topic) < set(one.topic) for one in exact)]


def _lone_nominees(search: Search) -> Columns:
    """Returns columns named like `label`, columns that a score is named after, and a path's folder."""
    scores = search.given_scores or search.named_as("score")
    scored = nominees.stem_partners(search, scores[:MOST_TRIED])
    folders = [column for column in search.free if column.position == search.table.folder]
    return list(dict.fromkeys([*search.named(nominees.is_lone_truth), *scored, *folders]))


def _named_as_quantities(search: Search) -> Columns:
    has_output = search.given_predictions or search.named(nominees.is_output)
    return search.named(nominees.is_quantity) if has_output else []


def _survivors(search: Search, tier: Columns) -> Columns:
    """Returns the columns of the tier that some prediction or score fits, without their copies."""
    return without_twins([column for column in dict.fromkeys(tier) if _has_output(search, column)])


def _has_own_prediction(search: Search, truth: ColumnProfile) -> bool:
    return any(not has_other_target(search, column, truth) for column in fitting_predictions(search, truth))


def _has_output(search: Search, truth: ColumnProfile) -> bool:
    """Returns whether a prediction column fits the truth, or scores do if no labels are predicted."""
    if fitting_predictions(search, truth):
        return True
    predictions = nominees.given_or_named_predictions(search)
    if any(not (column.is_fractional or column.list_length) for column in predictions):
        return False
    return any(task.has_scores(truth) for task in search.tasks)


def _other_targets(search: Search, truths: Columns) -> Columns:
    """Returns the columns that the model may predict in place of these, which predictions are named after.

    Beside `age` and `predicted_age`, a plain `prediction` is about something else. And `Predicted_Price`
    may be the forecast of `Next_Day`, though it is named after `Price`.
    """
    for prediction in nominees.given_or_named_predictions(search):
        if not prediction.topic and not any(fits(truth, prediction) for truth in truths):
            lone = [c for c in _lone_nominees(search) if can_be_truth(c) and fits(c, prediction)]
            return lone or unnamed_truths(search, prediction)
    return [column for truth in truths for column in _later_values(search, truth)]


def _later_values(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the columns that may hold an amount at a later time, by their names or by their values."""
    if holds_labels(truth) or names.mentions(truth.heading, "truth", "upcoming"):
        return []
    low, high = truth.range

    def is_in_range(cell: str) -> bool:
        number = cells.number(cell)
        return is_amount(cell) if number is None else low <= number <= high

    def may_be_later(column: ColumnProfile) -> bool:
        if not (column.is_numeric and can_be_truth(column) and fits(truth, column)):
            return False
        if not relations.may_be_related(column, truth):
            return False
        if names.mentions(column.heading, "upcoming") or nominees.is_lone_truth(column.heading):
            return not relations.are_copies(column, truth)
        is_excluded = names.mentions(column.heading, "earlier", "extreme", "aside")
        return not is_excluded and relations.hold_the_same_numbers(column, truth)

    unnamed = search.unnamed(lambda values: any(map(is_in_range, values)))
    columns = [
        c for c in (*search.named(nominees.is_lone_truth), *unnamed) if not nominees.is_output(c.heading)
    ]
    return [c for c in columns if c is not truth and may_be_later(c)]


def _ask_if_for_a_later_row(search: Search, truth: ColumnProfile) -> None:
    """Raises a question for `Close` beside `Predicted_Next_Close`, whose truth may be in the next row."""
    if names.mentions(truth.heading, "truth", "weak", "upcoming"):
        return
    predictions = fitting_predictions(search, truth)
    if predictions and all(names.mentions(column.heading, "upcoming") for column in predictions):
        readings = [reading(truth=truth)]
        raise Question("reading.questions.later", readings, file=search.table.file, column=truth.name)


def _with_rivals(search: Search, truth: ColumnProfile) -> Columns:
    """Returns a vaguely named truth, after any unnamed columns that agree better with the predictions."""
    output = next(iter(fitting_predictions(search, truth)), None) or lone_score(search)
    is_everyday = names.mentions(truth.heading, "everyday")
    if output is None or (not is_everyday and relations.are_related(truth, output)):
        return [truth]
    closeness = agreement(truth, output).value
    others = [c for c in unnamed_truths(search, output) if c is not truth]
    closer = [c for c in others if agreement(c, output).value > closeness]
    rivals = [column for column in closer if not relations.are_copies(column, output)]
    if rivals or relations.may_be_related(truth, output):
        return [*rivals, truth]
    if standard := search.named(nominees.is_standard_truth):
        return [*standard, truth]
    has_its_labels = holds_labels(truth) and (output.is_fractional or output.label_set <= truth.label_set)
    if (is_everyday or nominees.is_quantity(truth.heading)) and not has_its_labels:
        raise confirmation(search, [truth], output)
    return [truth]


def _which_truth(search: Search, columns: Columns) -> Question:
    """Returns the question of which column is the truth. A reading names its prediction if it has one."""
    readings = []
    for truth in columns:
        predictions = [] if search.options.truth_file else _predictions_of(search, truth)
        readings.append(reading(truth=truth, pred=predictions if len(predictions) == 1 else []))
    if all(column.is_flag and column.topic for column in columns):
        readings.append(Reading({"multilabel": True}))
    return search.question("truth", readings, columns)


def _predictions_of(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the prediction columns that fit the truth, even if named after another column."""
    named = [column for column in nominees.named_predictions(search) if fits(truth, column)]
    return without_twins(fitting_predictions(search, truth) or named)
