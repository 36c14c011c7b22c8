"""Which column is the truth and which are each model's: by name, confirmed by the sample's values."""

from dataclasses import dataclass

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.classes import naming
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import score_columns
from reportgen.reading.roles.count_column import count_column
from reportgen.reading.roles.models import Model, Pairing
from reportgen.reading.roles.prediction_columns import prediction_columns
from reportgen.reading.roles.search import Search, unclear
from reportgen.reading.roles.truth_column import truth_column
from reportgen.results.base import Note
from reportgen.settings.reading import ReadingOrder


@dataclass(frozen=True)
class Roles:
    truth: int | None  # None when it is in another file
    models: list[Model]
    notes: list[Note]
    count: int | None = None


def find_roles(
    table: Table, options: ReadingOrder, truth_labels: list[str] | None, *, compare: bool
) -> Roles:
    """`truth_labels` is a sample of the truth when that is in another file."""
    return _roles(Search(table, options, truth_labels, compare))


def find_truth(table: Table, options: ReadingOrder, predictions: Table) -> int:
    """The truth's column in a file of its own."""
    if options.truth is not None:
        return table.require(options.truth, "truth")
    search = Search(table, options, None, compare=False)
    usable = [column for column in search.free if not table.is_index(column)]
    twins = [
        column for column in usable if table.header[column] and table.header[column] in predictions.header
    ]
    for found in (search.named("truth"), search.named("weak"), usable, twins):
        if len(found := search.without_twins(found)) == 1:
            return found[0]
    raise unclear(table, "many_flags" if sum(map(table.is_flag, usable)) > 1 else "which_truth")


def _roles(search: Search) -> Roles:
    table, options = search.table, search.options
    preds = [table.require(name, "pred") for name in options.pred]
    scores = [table.require(name, "score") for name in options.score]
    truth = None
    if options.truth is not None and search.outside_truth is None:
        truth = table.require(options.truth, "truth")
    if truth in (*preds, *scores):
        raise InputError("reading.errors.same_column", file=table.file, column=table.name(truth or 0))
    search.free = [column for column in search.free if column not in (truth, *preds, *scores)]
    if truth is None and search.outside_truth is None:
        truth = table.target if table.target in search.free else truth_column(search, preds)
        search.free.remove(truth)
    seen = [*(search.outside_truth or ()), *search.sample(truth), *search.sample(preds[0] if preds else None)]
    finder = naming.Finder({label: label for label in seen} | search.listed)
    found = [] if scores else score_columns.families(table, search.free, finder, len(set(seen)))
    search.free = sorted(set(search.free).difference(*(family.columns for family in found)))
    tags = {family.tag for family in found if family.tag}
    preds = preds or prediction_columns(search, truth, tags, scored=bool(scores or found))
    search.free = [column for column in search.free if column not in preds]
    pairing = Pairing(table, options, finder, search.compare, search.notes)
    if scores:
        models = pairing.asked(preds, scores)
    else:
        found += score_columns.singles(table, search.free, finder, predicted=bool(preds))
        if not (found or preds) and truth is None:
            found = score_columns.unnamed(table, search.free)
        if not (found or preds):
            raise unclear(table, "no_prediction", truth)
        models = pairing.found(preds, found)
        _refuse_pipeline_output(search, truth, models[0])
    if len(models) > 1 and not search.compare:
        raise InputError(
            "reading.errors.several_models", file=table.file, models=[model.name for model in models]
        )
    count = None if options.count or truth is None else count_column(table, search.free, {truth, *preds})
    return Roles(truth, models, search.notes, count)


def _refuse_pipeline_output(search: Search, truth: int | None, model: Model) -> None:
    """A Hugging Face pipeline's `label` and `score` are a prediction and its confidence."""
    table, options, scores = search.table, search.options, model.scores
    if truth is None or model.pred is not None or scores is None or len(scores.columns) > 1:
        return
    guessed = not (options.truth or options.score_kind) and options.threshold is None
    weak = names.parse(table.header[truth]).role == "weak" and len(search.labels(truth)) > 1
    if guessed and weak and search.is_high(scores.columns[0]):
        raise unclear(table, "label_is_prediction", pred=truth)
