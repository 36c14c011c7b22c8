"""The candidates of a parameter search, as scikit-learn's `cv_results_` lists them."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, find_key
from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.reading.training.logs import TrainingLog, log_of
from reportgen.results.training import Candidate, Search

_MEAN, _PARAMETER = "mean_test_", "param_"


def read_search(given: Any, encoding: str | None = None, metric: str | None = None) -> Search:
    """Returns the candidates. Of several scorings, it takes the one refitted on, or else `metric`."""
    log = log_of(given, "search", encoding, _has_scores)
    log = replace(log, columns={_sklearn_name(name): texts for name, texts in log.columns.items()})
    parameters = [name.removeprefix(_PARAMETER) for name in log.columns if name.startswith(_PARAMETER)]
    if not parameters or not _has_scores(log.columns):
        raise log.refusal("no_search")
    column = _ranking_column(log, getattr(given, "refit", None), metric)
    means = log.numbers(_MEAN + column)
    sds = log.numbers(f"std_test_{column}") if f"std_test_{column}" in log.columns else [None] * len(means)
    scoring, negated = _scorer(given, column, means)
    rows = _last_round(log, len(means))
    names = _short_names(parameters)
    candidates = tuple(
        Candidate(
            {names[name]: value for name in parameters if (value := _setting(log, name, row))},
            -mean if negated else mean,
            _finite(sds[row]),
        )
        for row in rows
        if (mean := _finite(means[row])) is not None
    )
    if not candidates:
        raise log.refusal("no_scores")
    return Search(
        candidates,
        scoring,
        negated,
        folds=sum(bool(re.fullmatch(rf"split\d+_test_{re.escape(column)}", name)) for name in log.columns),
        failed=len(rows) - len(candidates),
        eliminated=log.columns.get("iter", []).count("0") - len(rows) if len(rows) < len(means) else 0,
        file=log.file,
    )


def _sklearn_name(name: str) -> str:
    """Returns a column's name as scikit-learn spells it, for "Mean Test Score".

    A parameter keeps its case.
    """
    if match := re.match(r"(?i)param[_ ](.+)", name):
        return _PARAMETER + match[1]
    name = re.sub(r"(?i)^(mean|std|split\d+)[_ ]test[_ ]", lambda part: f"{part[1].lower()}_test_", name)
    return re.sub(r"(?i)(?<=_test_)score$|^(params|iter)$", lambda part: part[0].lower(), name)


def _has_scores(header: Iterable[str]) -> bool:
    return any(_sklearn_name(name).startswith(_MEAN) for name in header)


def _finite(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value


def _ranking_column(log: TrainingLog, refit: object, metric: str | None) -> str:
    """Returns the scoring by which the candidates are ranked. A table does not record which it was."""
    scorings = [name.removeprefix(_MEAN) for name in log.columns if name.startswith(_MEAN)]
    if len(scorings) == 1:
        return scorings[0]
    if refit in scorings:
        return str(refit)
    for name in scorings:
        if metric and find_key(name.removeprefix("neg_")) == find_key(metric):
            return name
    names = [name.removeprefix("neg_") for name in scorings]
    raise InputError("estimators.several_scorings", file=log.name, names=names)


def _scorer(search: Any, column: str, means: list[float | None]) -> tuple[str, bool]:
    """Returns the name of what a column scores, and whether it is an error whose sign scikit-learn turned."""
    scorer = getattr(search, "scoring", None)  # only a fitted search has it
    if isinstance(scorer, Mapping):
        scorer = scorer.get(column)
    if loss := re.match(r"make_scorer\((\w+), greater_is_better=False", repr(scorer)):
        return loss[1], True
    name = scorer if isinstance(scorer, str) else column
    if name == "score":  # what scikit-learn calls a lone scoring, whatever it is
        return "", False
    if name.startswith("neg_"):
        return name.removeprefix("neg_"), True
    key = find_key(name)
    is_error = key is not None and METRICS[key].higher_is_better is False and METRICS[key].range[0] == 0
    return name, is_error and any(mean is not None and mean < 0 for mean in means)


def _last_round(log: TrainingLog, height: int) -> list[int]:
    """Returns the rows of successive halving's last round, since earlier ones are scored on less data."""
    rounds = [number or 0 for number in log.numbers("iter")] if "iter" in log.columns else [0] * height
    last = max(rounds, default=0)
    return [row for row, number in enumerate(rounds) if number == last]


def _short_names(parameters: list[str]) -> dict[str, str]:
    """Returns each parameter's name without its pipeline step, unless that tells two apart."""
    ends = [name.rpartition("__")[2] for name in parameters]
    return {name: end if ends.count(end) == 1 else name for name, end in zip(parameters, ends, strict=True)}


def _setting(log: TrainingLog, name: str, row: int) -> str:
    """Returns one candidate's value of a parameter as text, or "" where it does not apply."""
    text = log.columns[_PARAMETER + name][row]
    if not text:
        # A table has one empty cell for None and for a parameter that does not apply.
        return "None" if "params" in log.columns and f"'{name}': None" in log.columns["params"][row] else ""
    number = cells.number(text)
    return cells.shortened(text, 80) if number is None else f"{number:.12g}"
