"""The steps by which a table's truth, models and task are found. They are the same for every task."""

from importlib import import_module

from reportgen.contract.registry import role_modules
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.classes.naming import listed_labels
from reportgen.reading.extracting import refuse_wrapped
from reportgen.reading.roles import kinds, nominees, refusals, sas
from reportgen.reading.roles.declared import DeclaredRoles
from reportgen.reading.roles.models import Plan
from reportgen.reading.roles.predictions import note_passed_over, prediction_columns, settled_models
from reportgen.reading.roles.relations import may_be_related
from reportgen.reading.roles.search import Columns, Outputs, Search, TaskRoles, reading
from reportgen.reading.roles.stacked import ask_if_stacked
from reportgen.reading.roles.truth import outside_truth, truth_column
from reportgen.reading.roles.truth_by_values import ask_about_any_pair
from reportgen.reading.values.profiles import ColumnProfile, profiles_of
from reportgen.reading.values.scan import Scan
from reportgen.settings.reading import ReadOptions

_FEW_OUTPUTS = 6  # where more columns go with the truth, they are the features of a data set


def find_plan(scan: Scan, truth_scan: Scan | None, options: ReadOptions, *, compare: bool) -> Plan:
    """Returns the one reading of a table. Raises a `Question` if it has several."""
    if options.scenario and not compare:
        raise InputError("reading.errors.scenario_needs_compare")
    if options.period and not options.date:
        raise InputError("reading.errors.period_needs_date")
    labels = listed_labels(options)
    truth_columns = profiles_of(truth_scan, labels) if truth_scan else None
    columns = profiles_of(scan, labels)
    sas.translate_headings(columns)
    search = Search(columns, options, compare=compare, truth_columns=truth_columns)
    search.tasks = _possible_tasks(search)
    for task in search.tasks:
        if plan := task.plan_by_layout():
            return plan
    if scan.table.is_matrix:
        raise InputError("reading.errors.only_for_classes", option="--matrix")
    for task in search.tasks:
        task.reserve_columns()

    truth = outside_truth(search) or truth_column(search)
    search.take([truth])
    if not truth.filled:
        raise InputError("reading.errors.empty_truth", file=truth.scan.file, column=truth.name)
    has_scores = any(task.has_scores(truth) for task in search.tasks)
    search.take(column for task in search.tasks for column in task.class_scores(truth))
    predictions = prediction_columns(search, truth, has_scores=has_scores)
    search.take(predictions)

    task = _choose_task(search, truth, predictions)
    models = task.models(truth, predictions)
    if not models:
        raise _no_prediction(search, truth)
    models = settled_models(search, models)
    note_passed_over(search, truth, predictions)
    ask_if_stacked(search, truth, task.kind)
    return task.plan(truth, models)


def plan_of_arrays(columns: Columns, truth: Columns, outputs: Outputs, options: ReadOptions) -> Plan:
    """Returns the plan for data in memory. `columns` are all of its table's."""
    search = Search(columns, options, compare=len(outputs) > 1)
    search.from_arrays, search.tasks = True, _possible_tasks(search)
    predictions = [column for given, _ in outputs.values() for column in given]
    search.given_scores = [column for _, given in outputs.values() for column in given]
    search.take([*truth, *predictions, *search.given_scores])
    return _choose_task(search, truth[0], predictions).plan_of_arrays(truth, outputs)


def _possible_tasks(search: Search) -> list[TaskRoles]:
    """Returns the task of `--task`, or else every task that has rules for finding its columns."""
    modules, given = role_modules(), search.options.task
    if given and given not in modules:
        return [DeclaredRoles(search, given)]
    return [import_module(modules[name]).ROLES(search) for name in ([given] if given else modules)]


def _choose_task(search: Search, truth: ColumnProfile, predictions: Columns) -> TaskRoles:
    """Returns the task that claims the table, or else the one whose kind of values is not ruled out."""
    if len(search.tasks) == 1:
        return search.tasks[0]
    kinds.refuse_durations(truth)
    for task in search.tasks:
        if task.claims(truth, predictions):
            return task
    possible = kinds.possible_kinds(search, truth, predictions)
    survivors = [task for kind in possible for task in search.tasks if task.kind == kind]
    if len(survivors) == 1:
        return survivors[0]
    examples = {column.name: column.examples for column in (truth, *predictions[:1])}
    readings = [Reading({"task": task.name}, examples) for task in survivors]
    raise Question("reading.questions.task", readings, file=truth.scan.file, column=truth.name)


def _no_prediction(search: Search, truth: ColumnProfile) -> InputError:
    """Returns a question if a few unnamed columns could be the model's output, and otherwise a refusal."""
    for column in search.named_as("pred", "model"):
        refuse_wrapped(truth, column)
    predictions = [
        column
        for column in search.possible_models
        # A poor model hardly follows the truth, so a name that suggests one is enough to ask about it.
        if may_be_related(column, truth)
        or names.parse(column.heading).role == "model"
        or nominees.share_stem(truth.heading, column.heading)
    ]
    forecasts = search.named(lambda name: names.mentions(name, "forecast") and not nominees.is_aside(name))
    numbers = search.unnamed(cells.all_numbers) if len(truth.labels) == 2 else []
    scores = [column for column in numbers if column.is_probability and may_be_related(column, truth)]
    readings = [reading(truth=truth, pred=[column]) for column in (*predictions, *forecasts)]
    readings += [reading(truth=truth, score=[column]) for column in scores]
    if len(predictions) > 1:
        readings.append(reading("compare", truth=truth, pred=predictions))
    if 0 < len(readings) <= _FEW_OUTPUTS:
        return search.question("unnamed_prediction", readings, [*predictions, *forecasts, *scores])
    if not (readings or search.options.truth):
        # Beside `actual`, `expected` may be the prediction, or the truth of a test suite.
        is_standard = nominees.is_standard_truth(truth.heading)
        ask_about_any_pair(search, [truth, *(search.named_as("truth") if is_standard else search.free)])
    return refusals.with_columns(search, "no_prediction")
