"""From plans to the rows of each model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from msgspec import structs

from reportgen.contract.rows import Rows
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import limits
from reportgen.reading.declared import joined_by_id
from reportgen.reading.dividing import divided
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
)


def models_of(plans: Sequence[Plan], options: ReadOptions, *, add_up: bool = False) -> list[Models]:
    """For each plan, its models. With `add_up`, equal rows may become one row with a count."""
    if (count := sum(len(plan.models) for plan in plans)) > limits.MODELS:
        raise InputError("reading.errors.many_models", count=count, limit=limits.MODELS)
    datasets = [plan.dataset for plan in plans]
    if len({dataset.task for dataset in datasets}) > 1:
        readings = [Reading({"task": task}) for task in ("regression", "classification")]
        raise Question("reading.questions.mixed_tasks", readings, files=[one.file for one in datasets])
    if options.extract is not None:
        refuse_unmatched([dataset.part.scan for dataset in datasets], options.extract)
    reader = reader_of(datasets[0].task)
    try:
        read = [(plan.dataset, plan.dataset.load(), plan.models) for plan in plans]
        whole = reader.assemble(read, options, add_up=add_up)
    except InputError as fault:
        if fault.code in _MAY_BE_REPLIES:
            _refuse_replies(plans)
        raise
    assembled: Iterator[Rows[Any]] = iter(whole)
    by_plan: list[Models] = []
    for plan in plans:
        by_plan.append([])
        for model in islice(assembled, len(plan.models)):
            for run in divided(model, plan.dataset):
                source = structs.replace(run.source, predictions=reader.prediction_fingerprints(run))
                run = joined_by_id(replace(run, source=source), plan.dataset.file)
                is_alone = not run.scenario or len(whole) == 1
                by_plan[-1].append(run if is_alone else replace(run, name=f"{model.name} / {run.name}"))
    return by_plan


def _refuse_replies(plans: Sequence[Plan]) -> None:
    """Raises an error that names `--extract`, if that would make some model's predictions readable."""
    for plan in plans:
        for model in plan.models:
            if model.pred:
                refuse_wrapped(plan.dataset.column(TRUTH), model.pred)


def told_apart(models: Models) -> Models:
    """The models with names that differ, and ids of one type."""
    named = distinct_names([model.name or "model" for model in models])
    mixed = len({model.ids.dtype.kind for model in models if model.ids is not None}) > 1
    return [
        replace(model, name=name, ids=model.ids.astype(str) if mixed and model.ids is not None else model.ids)
        for model, name in zip(models, named, strict=True)
    ]


def read_or_ask(attempt: Attempt, options: ReadOptions, *, compare: bool) -> Models:
    """The models. Or else a question, each of whose readings has been tried and needs no further answer."""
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
    """The readings that work, with the answers to any further question. `faults` takes the others' errors."""
    complete = []
    for reading in question.readings[:_MOST_TRIED]:
        given = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in reading.options.items()
        }
        changed = structs.replace(options, **given)
        compares = reading.command == "compare" if reading.command else compare
        try:
            models = attempt(changed, compares)
        except Question as further:
            answers = (
                _complete_readings(further, attempt, changed, compares, faults, depth - 1) if depth else []
            )
            complete += [_joined(reading, answer) for answer in answers]
        except InputError as fault:
            faults.append(fault)
        else:
            if len(models) > 1 or not compares:
                complete.append(reading)
            elif compare:  # a comparison of what turns out to be one model
                complete.append(reading._replace(command="report"))
    return [*complete, *question.readings[_MOST_TRIED:]]


def _joined(first: Reading, second: Reading) -> Reading:
    options, examples = {**first.options, **second.options}, {**first.examples, **second.examples}
    return Reading(options, examples, second.command or first.command)
