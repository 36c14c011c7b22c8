"""Columns of prediction intervals and quantiles, and the model that each belongs to."""

import re

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.roles import nominees
from reportgen.reading.roles.models import Model
from reportgen.reading.roles.relations import fits, may_be_related
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.values.profiles import ColumnProfile, loaded

# A model's columns by their probability, as "0.1"; or "lower" and "upper", where no level is known.
Bounds = dict[str, ColumnProfile]
ByModel = dict[names.Words, Bounds]  # by the words that name the model

MEDIAN = "0.5"
_NUMBER = r"[0-9]{1,2}(?:\.[0-9]+)?"
_SIDE = re.compile(r"(?<![a-z])(?:(lower|low|lo|lwr|bawah)|upper|high|hi|upr|atas)(?![a-z])")
_QUANTILE = re.compile(
    rf"(?<![a-z0-9.])(?:(?:q|ql|p|quantile|percentile|kuantil)[ _=-]?({_NUMBER})"
    rf"|(0\.[0-9]+)|({_NUMBER})%|median)$"
)
_PLAIN_WORDS = {"bound", "limit", "batas", "ci", "pi", "interval", "prediction"}


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()


def _probability(percent: float) -> str:
    return str(round(percent / 100, 6))


def _bound_in(name: str, level: float | None) -> tuple[str, str] | None:
    """Returns the rest of a name such as `ETS-lo-80` or `yhat_lower`, and its key in `Bounds`."""
    sides = list(_SIDE.finditer(name))
    if not sides:
        return None
    side = sides[-1]
    before, after = name[: side.start()], name[side.end() :]
    if stated := re.search(_NUMBER, after):
        after = after.replace(stated[0], "", 1)
    elif stated := re.search(r"(?<![0-9.])[5-9][0-9](?:\.[0-9]+)?(?=%?[ _.-]*$)", before):
        before = before[: stated.start()]
    # `Low Price` and `High Price` are a day's range, and no forecast.
    if side[0] in ("low", "high") and not (stated or names.mentions(name, "pred", "forecast")):
        return None
    if stated:
        level = float(stated[0]) * (100 if float(stated[0]) < 1 else 1)
    if not level:
        return f"{before} {after}", "lower" if side[1] else "upper"
    return f"{before} {after}", _probability(50 - level / 2 if side[1] else 50 + level / 2)


def _quantile_in(name: str) -> tuple[str, str] | None:
    """Returns the rest of a name such as `q10`, `p90` or `0.9`, and its key in `Bounds`."""
    match = _QUANTILE.search(name)
    if match is None:
        return None
    written = match[1] or match[2] or match[3] or "50"
    percent = float(written) * (100 if written.startswith("0.") and not match[3] else 1)
    return (name[: match.start()], _probability(percent)) if percent else None


def bounds_by_model(search: Search) -> ByModel:
    """Returns the columns that have both sides of an interval, by the words that name their model."""
    by_model: ByModel = {}
    for column in (*search.given_predictions, *search.free):
        name = _spaced(column.heading)
        if parsed := _bound_in(name, search.options.level) or _quantile_in(name):
            by_model.setdefault(_model_words(parsed[0]), {})[parsed[1]] = column
    return {words: bounds for words, bounds in by_model.items() if _are_bounds(bounds)}


def _model_words(name: str) -> names.Words:
    return tuple(word for word in names.parse(_spaced(name)).rest if word not in _PLAIN_WORDS)


def _are_bounds(bounds: Bounds) -> bool:
    """Returns whether the columns hold numbers on both sides of the median."""
    probabilities = [float(key) for key in bounds if key not in ("lower", "upper")]
    if ("lower" in bounds) != ("upper" in bounds):
        return False
    if "lower" not in bounds and not min(probabilities) < 0.5 < max(probabilities):
        return False
    columns = loaded(bounds.values())
    # `p_10` to `p_90` may be the probabilities of numbered classes.
    are_scores = all(
        names.mentions(c.heading, "class_prefix", "score") and c.lies_within(0, 1) for c in columns
    )
    return all(column.is_numeric for column in columns) and not are_scores


def is_forecast_frame(search: Search) -> bool:
    """Returns whether the table is laid out as statsforecast and Prophet write one."""
    header = set(search.table.header)
    return {"ds", "y"} <= header and not header.isdisjoint(("unique_id", "cutoff"))


def unnamed_forecasts(search: Search, by_model: ByModel) -> Columns:
    """Returns the predictions of a table that names none as such: a frame's models, or else the medians."""
    in_bounds = {column for bounds in by_model.values() for column in bounds.values()}
    if any(column not in in_bounds for column in nominees.named_predictions(search)):
        return []
    others = [column for column in search.free if column not in in_bounds]
    models = [column for column in others if column.topic and _model_words(column.heading) in by_model]
    models = [column for column in models if not nominees.is_lone_truth(column.heading)]
    if is_forecast_frame(search):
        truth = search.column("y", "truth")
        others = [c for c in others if c.heading not in ("ds", "y", "unique_id", "cutoff", "h", "horizon")]
        others = loaded(column for column in others if not nominees.is_aside(column.heading))
        models = [column for column in others if column in models or _may_be_a_model(column, truth)]
    elif any(nominees.is_output(column.heading) or column.heading == "mean" for column in others):
        return [column for column in others if column.heading == "mean" and by_model]
    else:
        models = []
    named = {_model_words(column.heading) for column in models}
    medians = [
        bounds[MEDIAN] for words, bounds in by_model.items() if MEDIAN in bounds and words not in named
    ]
    return models + [median for median in medians if not models or _stem_of(median)]


def _stem_of(median: ColumnProfile) -> names.Words:
    parsed = _quantile_in(_spaced(median.heading))
    return _model_words(parsed[0] if parsed else median.heading)


def _may_be_a_model(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """Returns whether a frame's column is a model's. One with cutoffs holds no features, but others may."""
    if not (column.heading and column.is_numeric) or column.is_id:
        return False
    if names.consists_of(column.heading, "fold", "setting", "filler"):
        return False
    if names.is_algorithm(column.heading):
        return True
    return fits(truth, column) and ("cutoff" in column.scan.header or may_be_related(column, truth))


def with_bounds(search: Search, truth: ColumnProfile, predictions: Columns, by_model: ByModel) -> list[Model]:
    """Returns the models with their bounds. Those that name no model go to a table's only one."""
    has_others = any(c.topic for c in nominees.named_predictions(search) if fits(truth, c))
    unnamed = by_model.get((), {}) if len(predictions) == 1 and not has_others else {}
    models = []
    for prediction in predictions:
        bounds = by_model.get(_model_words(prediction.heading)) or by_model.get(_stem_of(prediction), unnamed)
        if not all(column.filled >= prediction.filled for column in bounds.values()):
            search.log.note("bounds_incomplete", columns=[column.name for column in bounds.values()])
            bounds = {}
        models.append(Model(prediction.name, prediction, bounds=bounds))
    if search.options.level and not any(model.bounds for model in models):
        raise InputError("regression.errors.no_bounds", file=search.table.file)
    return models
