"""Which columns hold the predictions of a given truth."""

from msgspec.structs import replace

from reportgen.errors import Question
from reportgen.reading import cells, names
from reportgen.reading.roles import nominees, relations
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.relations import fits, holds_labels, without_twins
from reportgen.reading.roles.search import MOST_TRIED, Columns, Search, reading
from reportgen.reading.values.amounts import is_amount
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.reading.values.samples import kind_of


def prediction_columns(search: Search, truth: ColumnProfile, *, has_scores: bool) -> Columns:
    """Returns each model's prediction column. There may be none if the table `has_scores`."""
    if search.given_predictions:
        return search.given_predictions
    chosen = without_twins(fitting_predictions(search, truth))
    if chosen:
        return _with_unnamed_models(search, truth, chosen) if _may_have_peers(search, chosen) else chosen
    if unfit := _unfit_predictions(search, truth, has_scores):
        return without_twins(unfit)
    if has_scores:
        return []
    return _with_unnamed_models(search, truth, []) or _beside_truth_file(search, truth)


def fitting_predictions(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the best-named columns that fit the truth: `y_pred`, else `KNN`, else `output`.

    A comparison takes those like `y_pred` and `KNN` together.
    """
    if search.given_predictions:
        return [column for column in search.given_predictions if fits(truth, column)]
    fitting = _fitting(search, truth, nominees.named_predictions(search))
    named = [column for column in fitting if not has_other_target(search, column, truth)]
    if not (named or truth.topic):  # a plain `y_true` may be any target's
        named = fitting
    surest = [column for column in named if names.mentions(column.heading, "pred")]
    if surest and not search.compare:
        return surest
    algorithms = search.named(nominees.is_named_after_algorithm)
    chosen = {*named, *_fitting(search, truth, algorithms)} or set(_weakly_named(search, truth))
    return [column for column in search.columns if column in chosen]


def has_other_target(search: Search, prediction: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether the prediction is named after another column than the truth, and fits that."""
    if not prediction.topic or nominees.share_stem(truth.heading, prediction.heading):
        return False
    targets = nominees.stem_partners(search, [prediction])
    return any(target is not truth and fits(target, prediction) for target in targets)


def settled_models(search: Search, models: list[Model]) -> list[Model]:
    """Returns the models, and takes their columns. Raises a question if a report would have several."""
    predictions = [model.pred for model in models if model.pred]
    search.take(c for model in models for c in (*model.score_columns, *model.bounds.values()))
    search.take(predictions)
    if len({column.name for column in predictions}) < len(predictions) and not search.given_predictions:
        # The same names stand again under another heading, such as another region's.
        blocks: dict[int, Columns] = {}
        for column in predictions:
            earlier = search.table.header[: column.position].count(column.name)
            blocks.setdefault(earlier, []).append(column)
        readings = [reading("compare" if len(block) > 1 else None, pred=block) for block in blocks.values()]
        raise search.question("same_names", readings, predictions)
    if len(models) == 1:
        return [replace(models[0], name="")]
    if search.compare:
        return models
    readings = [reading("compare")]
    readings += [reading(pred=[m.pred]) if m.pred else reading(score=m.score_columns) for m in models]
    model_names = [model.name for model in models]
    raise Question("reading.questions.models", readings, file=search.table.file, models=model_names)


def note_passed_over(search: Search, truth: ColumnProfile, chosen: Columns) -> None:
    """Logs the unused columns that could be another model's predictions, or those of another target."""
    if search.given_predictions or search.given_scores:
        return

    def could_be_one(column: ColumnProfile) -> bool:
        if fits(truth, column) and not column.is_date:
            return True
        is_alike = truth.is_fractional and column.is_fractional
        return (is_alike or names.mentions(column.heading, "pred")) and not nominees.is_aside(column.heading)

    named = search.named(lambda name: nominees.is_output(name) and not names.mentions(name, "aside", "score"))
    others = [*filter(could_be_one, named), *search.possible_models]
    others = [c for c in others if not any(c is used or relations.is_twin(c, used) for used in chosen)]
    if others and search.compare:
        search.log.finding("not_compared", "info", columns=cells.some(column.name for column in others))
    elif others:
        search.log.note("passed_over", columns=cells.some(column.name for column in others))


def _fitting(search: Search, truth: ColumnProfile, columns: Columns) -> Columns:
    """Returns the columns that their values do not rule out as predictions of the truth."""
    columns = [column for column in columns if column is not truth and fits(truth, column)]
    if search.may_read("label"):
        columns = [column for column in columns if not _is_score(column, truth)]
    # Weka calls its confidence "prediction", beside the labels in "predicted".
    if holds_labels(truth) and any(map(holds_labels, columns)):
        columns = [column for column in columns if not column.is_probability]
    if len(columns) == 2 and all(column.is_flag for column in (truth, *columns)):
        columns = [
            column for column, other in (columns, columns[::-1]) if not _marks_hits(column, other, truth)
        ]
    # `Train Predict` beside `Test Predict` is the same model, on the rows that it learnt from.
    tested = [column for column in columns if "train" not in map(kind_of, names.words(column.heading))]
    return tested or columns


def _is_score(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether a column such as `predicted_probability` scores the truth's labels."""
    is_named = column.is_fractional and names.mentions(column.heading, "score")
    return is_named and holds_labels(truth) and (column.is_probability or len(truth.labels) <= 2)


def _marks_hits(column: ColumnProfile, other: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether a 0/1 column only says where the other is right, or wrong.

    Each of two such columns marks the other's hits, so both the names and the values must tell them apart.
    """
    extra, other_extra = (set(c.topic) - set(truth.topic) for c in (column, other))
    if column.scan is not truth.scan or len(extra) <= len(other_extra):
        return False
    if relations.agreement(column, truth).value >= relations.agreement(other, truth).value:
        return False
    true, predicted, marked = map(relations.as_numbers, (truth, other, column))
    is_hit = (true == predicted) == marked
    return len(true) >= relations.FEWEST_TO_TELL and bool(is_hit.all() or not is_hit.any())


def _weakly_named(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the fitting columns named like `output`, or like `label` if the truth is surely another."""
    is_sure = search.truth_columns or search.options.truth or names.mentions(truth.heading, "truth")

    def is_named(name: str) -> bool:
        role = names.parse(name).role
        if role == "weak":
            return bool(is_sure) and names.consists_of(name, "weak", "filler") and holds_labels(truth)
        if role == "truth":
            return bool(search.truth_columns)
        return role == "model" and not nominees.is_aside(name)

    columns = [
        c for c in _fitting(search, truth, search.named(is_named)) if not relations.are_copies(c, truth)
    ]
    if relations.has_particular_labels(truth):
        return columns
    return [column for column in columns if relations.may_be_related(column, truth)]


def _unfit_predictions(search: Search, truth: ColumnProfile, has_scores: bool) -> Columns:
    """Returns columns named as predictions that do not fit the truth, so that the error can name them."""
    if search.given_scores:
        return []
    named = [c for c in nominees.named_predictions(search) if not has_other_target(search, c, truth)]
    named = [c for c in named if not (c.list_length or (has_scores and c.is_fractional))]
    if holds_labels(truth):
        named = [column for column in named if names.mentions(column.heading, "pred")]
    return named or _recoded_predictions(search, truth, has_scores)


def _recoded_predictions(search: Search, truth: ColumnProfile, has_scores: bool) -> Columns:
    """Returns vaguely named columns that seem to give the truth's classes under other names."""

    def is_named(name: str) -> bool:
        if names.consists_of(name, "weak") and names.mentions(truth.heading, "truth") and not has_scores:
            return True
        is_output = names.consists_of(name, "model", "filler") and not names.mentions(name, "setting")
        return is_output and names.parse(name).role != ""

    def is_recoded(column: ColumnProfile) -> bool:
        if column.is_numeric or not len(column.labels) == len(truth.labels) > 1:
            return False
        are_verdicts = any(names.mentions(label, "aside") for label in column.labels)
        are_others = column.label_set.isdisjoint(truth.label_set)
        return are_others and not are_verdicts and not relations.is_twin(column, truth)

    return list(filter(is_recoded, search.named(is_named)))


def _beside_truth_file(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the prediction column beside a truth file: the only one, or the only one that fits."""
    if not search.truth_columns:
        return []
    usable = [c for c in loaded(search.free[:MOST_TRIED]) if not (c.is_id or c.is_date)]
    if len(usable) > 1:
        usable = [c for c in usable if c.heading and holds_labels(c) and fits(truth, c)]
    if len(usable) != 1 or usable[0].list_length:
        return []
    may_be_score = usable[0].is_fractional and holds_labels(truth) and search.may_read("label")
    return [] if may_be_score and (len(truth.labels) <= 2 or usable[0].is_probability) else usable


def _may_have_peers(search: Search, chosen: Columns) -> bool:
    """Returns whether to look for more models under unknown names, as beside `KNN` and `SVM`."""
    if search.compare:
        return len(chosen) == 1 or all(column.topic for column in chosen)
    return all(names.is_algorithm(c.heading) and not names.mentions(c.heading, "pred") for c in chosen)


def _with_unnamed_models(search: Search, truth: ColumnProfile, named: Columns) -> Columns:
    """Returns the named predictions and those that only their values show, and notes the doubtful ones."""
    peers = [column for column in _lookalikes(search, truth) if column not in named]
    if not named:
        peers = [column for column in peers if not names.mentions(column.heading, "earlier")]
    sure = [column for column in peers if _is_surely_a_model(column, truth, peers, named)]
    # `Alpha 0.1` is a model if `Alpha 0.5` is, however poorly it does.
    families = {names.without_numbers(column.heading) for column in sure} - {()}
    sure = [c for c in peers if c in sure or names.without_numbers(c.heading) in families]
    for column in sure:
        search.log.note("pred_by_values", column=column.name)
    search.possible_models += [column for column in peers if column not in sure]
    return sorted([*named, *sure], key=lambda column: column.position)


def _lookalikes(search: Search, truth: ColumnProfile) -> Columns:
    """Returns the columns that fit the truth, though their names say nothing."""

    def may_fit(values: list[str]) -> bool:
        return all(map(is_amount, values)) if truth.is_numeric else len(values) <= 2 * len(truth.labels) + 2

    def looks_alike(column: ColumnProfile) -> bool:
        name = column.heading
        if nominees.is_aside(name) or names.mentions(name, "outcome", "date", "trait"):
            return False
        if truth.is_numeric and holds_labels(truth) and not column.label_set <= truth.label_set:
            return False
        return fits(truth, column) and (search.compare or not relations.are_copies(column, truth))

    return list(filter(looks_alike, search.unnamed(may_fit)))


def _is_surely_a_model(column: ColumnProfile, truth: ColumnProfile, peers: Columns, named: Columns) -> bool:
    """Returns whether an unnamed column follows the truth too particularly to be a feature."""
    if names.mentions(column.heading, "earlier"):  # `last_week` may be a baseline or a feature
        return False
    if relations.has_particular_labels(truth) or column.scan is not truth.scan:
        return not truth.is_numeric
    if holds_labels(truth):
        is_sweep = nominees.is_swept(column.heading) and sum(nominees.is_swept(c.heading) for c in peers) > 1
        return is_sweep and relations.are_related(column, truth)
    if any(names.mentions(other.heading, "pred") for other in named):
        return False  # a feature, such as last month's sales, lies near the truth too
    return bool(named or names.mentions(truth.heading, "measured")) and relations.are_related(column, truth)
