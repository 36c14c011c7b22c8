"""Which scores go with which predictions: the classifiers in a table."""

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.roles.models import Model, ScoreColumns
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.tasks.classification.roles.class_finder import ClassFinder
from reportgen.tasks.classification.roles.scores import as_one_model, lone, named_class

Scores = list[ScoreColumns]


def with_given_scores(search: Search, predictions: Columns, finder: ClassFinder) -> list[Model]:
    """Returns the models that the columns of `--score` make with the predictions."""
    columns, are_given = search.given_scores, bool(search.given_predictions)
    together = as_one_model(columns, finder)
    if together and len(predictions) > 1 and not are_given:
        predictions = [column for column in predictions if column.topic == together.topic][:1] or predictions
    if together and len(predictions) < 2:
        return [Model("", predictions[0] if predictions else None, together)]
    if are_given and len(predictions) != len(columns) and search.compare:
        raise InputError("reading.errors.unpaired_scores", preds=len(predictions), scores=len(columns))
    if len(predictions) > len(columns) == 1:
        return [Model(column.name, column) for column in predictions]
    each = [lone(column, asked=True) for column in columns]
    if are_given and len(predictions) == len(columns):
        return [Model(column.name, column, one) for column, one in zip(predictions, each, strict=True)]
    by_topic = {column.topic: column for column in predictions if column.topic}
    return [Model(one.columns[0].name, by_topic.get(one.topic), one) for one in each]


def with_named_scores(
    search: Search, predictions: Columns, scores: Scores, finder: ClassFinder
) -> list[Model]:
    """Returns the models that score columns, known by their names, make with the predictions."""

    def model(prediction: ColumnProfile, candidates: Scores) -> Model:
        surest = _surest_tier(search, candidates, finder)
        if len(surest) > 1:  # the predictions can be evaluated without a score
            search.log.note("scores_unclear", columns=[one.columns[0].name for one in surest])
        return Model(prediction.name, prediction, surest[0] if len(surest) == 1 else None)

    if not predictions:
        return [Model(_model_name(one), None, one) for one in _surest_tier(search, scores, finder)]
    if len(predictions) > 1:
        return [model(column, _named_after(column, scores, finder)) for column in predictions]
    # The table may hold other models, whose scores are not this one's.
    others = [c for c in search.named_as("pred", "model") if c.topic and not c.is_fractional]
    foreign = [one for other in others for one in _named_after(other, scores, finder)]
    named = _named_after(predictions[0], scores, finder) if predictions[0].topic else []
    return [model(predictions[0], named or [one for one in scores if one not in foreign])]


def _model_name(scores: ScoreColumns) -> str:
    return "_".join(scores.topic) if scores.classes and scores.topic else scores.columns[0].name


def _named_after(prediction: ColumnProfile, scores: Scores, finder: ClassFinder) -> Scores:
    """Returns the scores whose names have the prediction's words, and beside them at most a class."""

    def is_named(one: ScoreColumns) -> bool:
        extra = " ".join(word for word in one.topic if word not in prediction.topic)
        return set(prediction.topic) <= set(one.topic) and (not extra or bool(finder.loosely(extra)))

    return list(filter(is_named, scores))


def _surest_tier(search: Search, scores: Scores, finder: ClassFinder) -> Scores:
    """Returns the best: per class before lone, probabilities before raw, plain before `credit_score`."""
    if len(scores) < 2:
        return scores
    kind = search.options.score_kind

    def tier(one: ScoreColumns) -> tuple[bool, ...]:
        column = one.columns[0]
        is_per_class = bool(one.classes or column.list_length)
        is_plain = not one.topic or named_class(column.heading, finder) is not None
        if search.compare and not is_plain:
            return is_per_class, True
        fits_kind = (column.lies_within(0, 1) or column.list_length > 0) != (kind in ("logit", "raw"))
        fits_name = names.mentions(column.heading, "confidence") == (kind == "confidence")
        return is_per_class, fits_kind, is_plain, fits_name

    best = max(map(tier, scores))
    return [one for one in scores if tier(one) == best]
