"""Plans are made from samples, read in full, and made again until the rows bear them out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from reportgen.errors import InputError
from reportgen.predictions import Predictions
from reportgen.reading import limits
from reportgen.reading.classes import multilabel
from reportgen.reading.classes.assemble import assemble, with_comparable_ids
from reportgen.reading.classes.tags import refuse_tag_sequences
from reportgen.reading.roles.plan import Plan, ignored_labels
from reportgen.reading.values.data import Loaded
from reportgen.reading.values.dataset import Dataset, Progress, distinct_names
from reportgen.reading.values.load import surveyed
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

Plans = list[list[Plan]]  # for each data set, those of its parts


def read_planned(
    plan: Callable[[], Plans],
    samples: Sequence[Sample],
    options: ReadingOrder,
    progress: Progress | None = None,
    *,
    countable: bool = False,
) -> tuple[Plans, list[Predictions]]:
    """The final plans, and all their models in order. If `countable`, equal rows may be added up.

    The read itself checks the first plan, so a file that the plan fits is read once. A refusal rests on
    assumptions too, and stands only once they are checked.
    """
    read: object = None
    loaded: list[Loaded] = []
    while True:
        revisions = [sample.revision for sample in samples]
        try:
            plans = plan()
            datasets = _datasets(plans, options, progress, countable)
            if (reading := [dataset.reading for dataset in datasets]) != read:
                read, loaded = None, []
                read, loaded = reading, [dataset.load() for dataset in datasets]
        except InputError as refusal:
            if "limit" in refusal.params or _borne_out(samples, revisions, refusal):
                raise
        else:
            if _borne_out(samples, revisions):
                return plans, _models(plans, datasets, loaded, options)


def _borne_out(samples: Sequence[Sample], revisions: list[int], refusal: InputError | None = None) -> bool:
    """Surveys the samples that still rest on assumptions, and says whether every answer stands."""
    for sample in samples:
        if sample.has_assumptions:
            try:
                surveyed(sample)
            except InputError as fault:
                raise refusal or fault from None
    return revisions == [sample.revision for sample in samples]


def _datasets(
    plans: Plans, options: ReadingOrder, progress: Progress | None, countable: bool
) -> list[Dataset]:
    if (count := sum(len(parts[0].models) for parts in plans)) > limits.MODELS:
        raise InputError("reading.errors.many_models", count=count, limit=limits.MODELS)
    total, done, datasets = sum(map(len, plans)), 0, []
    for parts in plans:
        refuse_tag_sequences(parts[0].truth_part or parts[0].part)
        datasets.append(
            Dataset(
                [plan.part for plan in parts],
                parts[0].truth_part,
                options,
                countable and not options.multilabel,
                _offset(progress, done, total),
                ignored_labels(parts, options),
            )
        )
        done += len(parts)
    return datasets


def _offset(progress: Progress | None, before: int, total: int) -> Progress | None:
    return progress and (lambda done, _: progress(before + done, total))


def _models(
    plans: Plans, datasets: list[Dataset], loaded: list[Loaded], options: ReadingOrder
) -> list[Predictions]:
    read = list(zip(datasets, loaded, (parts[0].models for parts in plans), strict=True))
    models = multilabel.assemble(read, options) if options.multilabel else assemble(read, options)
    from_matrix = [parts[0].is_matrix for parts in plans for _ in parts[0].models]
    named = distinct_names([model.name or "model" for model in models])
    for index, (model, name, is_matrix) in enumerate(zip(models, named, from_matrix, strict=True)):
        source = structs.replace(model.source, columns={}) if is_matrix else model.source
        models[index] = replace(model, name=name, source=source)
    return with_comparable_ids(models)
