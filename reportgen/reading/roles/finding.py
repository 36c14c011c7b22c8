"""Which column is the truth and which are each model's: by name, confirmed by the sample's values."""

from dataclasses import dataclass, replace

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import naming
from reportgen.reading.log import Log
from reportgen.reading.roles import refusals, score_columns
from reportgen.reading.roles.count_column import count_column
from reportgen.reading.roles.models import Model, Pairing
from reportgen.reading.roles.prediction_columns import prediction_columns
from reportgen.reading.roles.search import Search
from reportgen.reading.roles.stacked import refuse_stacked
from reportgen.reading.roles.truth_column import truth_column
from reportgen.reading.roles.unnamed_scores import behind_predictions
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder


@dataclass(frozen=True)
class Roles:
    truth: int | None  # None when it is in another file
    models: list[Model]
    log: Log
    count: int | None = None


def find_roles(
    sample: Sample, options: ReadingOrder, truth_labels: list[str] | None, *, compare: bool
) -> Roles:
    """`truth_labels` is a sample of the truth when that is in another file."""
    return _roles(Search(sample, options, truth_labels, compare))


def find_truth(sample: Sample, options: ReadingOrder, predictions: Sample) -> int:
    """The truth's column in a file of its own."""
    if options.truth is not None:
        return sample.table.require(options.truth, "truth")
    search = Search(sample, options, None, compare=False)
    usable = [column for column in search.free if not sample.is_index(column)]
    twins = [
        column for column in usable if sample.header[column] and sample.header[column] in predictions.header
    ]
    for found in (search.named("truth"), search.named("weak"), usable, twins):
        if len(found := search.without_twins(found)) == 1:
            return found[0]
    raise refusals.unclear(sample, "many_flags" if sum(map(sample.is_flag, usable)) > 1 else "which_truth")


def _roles(search: Search) -> Roles:
    sample, options = search.sample, search.options
    preds = [sample.table.require(name, "pred") for name in options.pred]
    scores = [sample.table.require(name, "score") for name in options.score]
    truth = None
    if options.truth is not None and search.outside_truth is None:
        truth = sample.table.require(options.truth, "truth")
    if truth in (*preds, *scores):
        raise InputError("reading.errors.same_column", file=sample.file, column=sample.name(truth or 0))
    search.free = [column for column in search.free if column not in (truth, *preds, *scores)]
    if truth is None and search.outside_truth is None:
        truth = sample.table.target if sample.table.target in search.free else truth_column(search, preds)
        search.free.remove(truth)
    seen = [
        *(search.outside_truth or ()),
        *search.spelled(truth),
        *search.spelled(preds[0] if preds else None),
    ]
    finder = naming.Finder({label: label for label in seen} | search.listed)
    found = [] if scores else score_columns.families(sample, search.free, finder, len(set(seen)))
    search.free = sorted(set(search.free).difference(*(family.columns for family in found)))
    tags = {family.tag for family in found if family.tag}
    preds = preds or prediction_columns(search, truth, tags, scored=bool(scores or found))
    search.free = [column for column in search.free if column not in preds]
    pairing = Pairing(sample, options, finder, search.compare, search.log)
    if scores:
        models = pairing.asked(preds, scores)
    else:
        found += score_columns.singles(sample, search.free, finder, predicted=bool(preds))
        if not (found or preds) and truth is None:
            found = score_columns.unnamed(sample, search.free)
        if not (found or preds):
            raise refusals.no_prediction(search, truth)
        models = pairing.found(preds, found)
        _refuse_pipeline_output(search, truth, models[0])
        if len(preds) == 1 and not found and (unnamed := behind_predictions(search, truth, preds[0])):
            search.log.note("scores_by_values", columns=cells.some(map(sample.name, unnamed.columns)))
            models = [replace(models[0], scores=unnamed)]
    if len(models) > 1 and not search.compare:
        raise InputError(
            "reading.errors.several_models", file=sample.file, models=[model.name for model in models]
        )
    if truth is None:
        return Roles(truth, models, search.log)
    scored = {column for model in models if model.scores for column in model.scores.columns}
    search.free = [column for column in search.free if column not in scored]
    # A setting such as caret's cp may stand so close to the scores that it was taken for one.
    unmatched = [
        column
        for family in found
        for column, label in zip(family.columns, family.classes, strict=False)
        if not finder.loosely(label)
    ]
    refuse_stacked(search, truth, [*search.free, *unmatched])
    if options.truth is None and names.parse(sample.header[truth]).role != "truth":
        models = [replace(model, weak_truth=True) for model in models]
    count = None if options.count else count_column(search, truth, preds)
    return Roles(truth, models, search.log, count)


def _refuse_pipeline_output(search: Search, truth: int | None, model: Model) -> None:
    """A Hugging Face pipeline's `label` and `score` are a prediction and its confidence."""
    sample, options, scores = search.sample, search.options, model.scores
    if truth is None or model.pred is not None or scores is None or len(scores.columns) > 1:
        return
    guessed = not (options.truth or options.score_kind) and options.threshold is None
    weak = names.parse(sample.header[truth]).role == "weak" and len(search.labels(truth)) > 1
    if guessed and weak and search.is_high(scores.columns[0]):
        raise refusals.no_truth(search, [truth], "label_is_prediction")
