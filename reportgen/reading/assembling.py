"""From plans to the rows of each model."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from reportgen.contract.rows import Rows
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import limits
from reportgen.reading.dividing import runs_of
from reportgen.reading.extracting import refuse_unmatched, refuse_wrapped
from reportgen.reading.readers import reader_of
from reportgen.reading.roles.models import Plan
from reportgen.reading.roles.search import Confirmation
from reportgen.reading.values.data import TRUTH
from reportgen.reading.values.dataset import distinct_names
from reportgen.settings.reading import ReadOptions

Models = list[Rows[Any]]
# Reads the input with these options; True to compare.
Attempt = Callable[[ReadOptions, bool], Models]
_MOST_TRIED = 12  # readings of one question
# The refusals that predictions get when they are answers inside longer replies.
_MAY_BE_REPLIES = (
    "answers.mostly_invalid",
    "answers.other_name",
    "reading.errors.bad_number",
    "reading.errors.continuous_truth",
    "reading.errors.long_label",
    "reading.errors.many_classes",
    "reading.errors.other_labels",
    "values.errors.no_numbers",
)


def models_of(plans: Sequence[Plan], options: ReadOptions, *, add_up: bool = False) -> list[Models]:
    """Returns the models of each plan. With `add_up`, equal rows may become one row with a count."""
    if (count := sum(len(plan.models) for plan in plans)) > limits.MODELS:
        raise InputError("reading.errors.many_models", count=count, limit=limits.MODELS)
    datasets = [plan.dataset for plan in plans]
    if len(tasks := {dataset.task for dataset in datasets}) > 1:
        readings = [Reading({"task": task}) for task in sorted(tasks, reverse=True)]
        raise Question("reading.questions.mixed_tasks", readings, files=[one.file for one in datasets])
    if options.extract is not None:
        refuse_unmatched([dataset.part.scan for dataset in datasets], options.extract)
    try:
        loaded = [(plan.dataset, plan.dataset.load(), plan.models) for plan in plans]
        models = iter(reader_of(datasets[0].task).assemble(loaded, options, add_up=add_up))
    except InputError as fault:
        if fault.code in _MAY_BE_REPLIES:
            _refuse_replies(plans)
        raise
    return [
        [run for model in islice(models, len(plan.models)) for run in runs_of(model, plan.dataset, count > 1)]
        for plan in plans
    ]


def _refuse_replies(plans: Sequence[Plan]) -> None:
    """Raises an error that names `--extract`, if that would make some model's predictions readable."""
    for plan in plans:
        for model in plan.models:
            if model.pred:
                refuse_wrapped(plan.dataset.column(TRUTH), model.pred)


def with_distinct_names(models: Models) -> Models:
    """Returns the models with names that differ, and with ids of one type."""
    if len({model.ids.dtype.kind for model in models if model.ids is not None}) > 1:
        models = [
            model if model.ids is None else replace(model, ids=model.ids.astype(str)) for model in models
        ]
    names = distinct_names([model.name or "model" for model in models])
    return [replace(model, name=name) for model, name in zip(models, names, strict=True)]


def read_or_ask(attempt: Attempt, options: ReadOptions, *, compare: bool) -> Models:
    """Returns the models, or raises a question whose readings were tried and need no further answer."""
    try:
        return attempt(options, compare)
    except Question as question:
        faults: list[InputError] = []
        readings = _complete_readings(question, attempt, options, compare, faults, depth=3)
        if not readings and isinstance(question, Confirmation):
            raise question.otherwise from None
        if not readings:
            raise (faults[0] if faults else question) from None
        raise Question(question.code, readings, **question.params) from None


def _complete_readings(
    question: Question,
    attempt: Attempt,
    options: ReadOptions,
    compare: bool,
    faults: list[InputError],
    depth: int,
) -> list[Reading]:
    """Returns the readings that work, with answers to any further question. Errors go to `faults`."""
    complete = []
    for reading in question.readings[:_MOST_TRIED]:
        given = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in reading.options.items()
        }
        changed = replace(options, **given)
        compares = reading.command == "compare" if reading.command else compare
        try:
            models = attempt(changed, compares)
        except Question as further:
            if depth:
                answers = _complete_readings(further, attempt, changed, compares, faults, depth - 1)
                complete += [_combined(reading, answer) for answer in answers]
        except InputError as fault:
            faults.append(fault)
        else:
            if len(models) > 1 or not compares:
                complete.append(reading)
            elif compare:  # a comparison of what turns out to be one model
                complete.append(reading._replace(command="report"))
    return [*complete, *question.readings[_MOST_TRIED:]]


def _combined(first: Reading, second: Reading) -> Reading:
    """Returns one reading with the options of both."""
    options, examples = {**first.options, **second.options}, {**first.examples, **second.examples}
    return Reading(options, examples, second.command or first.command)
