"""Loss and metrics by epoch, as Keras, Hugging Face, Lightning or a hand-written loop logs them."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from reportgen.errors import InputError
from reportgen.reading.training.logs import TrainingLog, log_of
from reportgen.results.training import Curves, History, Point

_SIDES = {
    "training": ("train", "training", "latih", "pelatihan"),
    "validation": ("val", "valid", "validation", "validasi", "eval", "dev"),
    "test": ("test", "testing", "uji", "pengujian"),
}
_SIDE_OF = {word: side for side, words in _SIDES.items() for word in words}
_FILLERS = ("data", "epoch", "avg", "score", "sparse", "categorical", "binary", "metrics", "top1")
# The most telling first.
_MEASURES = {
    "loss": ("loss", "losses"),
    "accuracy": ("accuracy", "acc", "akurasi", "accuracies", "accs"),
    "f1": ("f1",),
    "roc_auc": ("auc", "roc auc"),
    "mae": ("mae", "mean absolute error"),
    "rmse": ("rmse", "root mean squared error"),
    "mse": ("mse", "mean squared error"),
    "r2": ("r2",),
}
_MEASURE_OF = {name: key for key, names in _MEASURES.items() for name in names}
_SHARES = ("accuracy", "f1", "roc_auc")
_RUN_NAMES = ("fold", "model", "run", "trial", "scenario", "skenario")


def read_history(given: Any, encoding: str | None = None) -> History:
    """Returns the loss and the metrics by epoch, from a file or from a training's own object."""
    log = log_of(given, "history", encoding, _has_loss)
    # Hugging Face's `train_loss` is the mean of the whole run.
    named = _columns_by_measure(
        name for name in log.columns if name != "train_loss" or "train_runtime" not in log.columns
    )
    for name, values in log.columns.items():
        if name.lower() in _RUN_NAMES and len(set(values) - {""}) > 1:
            raise InputError("training.errors.several_runs", file=log.name, column=name)
    if not any(measure == "loss" for measure, _ in named):
        raise log.refusal("no_loss")
    on_test = ("loss", "test") in named and ("loss", "validation") not in named
    sides = "training", "test" if on_test else "validation"
    epochs, renumbered = _epochs(log, named.get(("loss", "training")))

    def logged(measure: str, side: str) -> list[Point]:
        values = log.numbers(named[measure, side]) if (measure, side) in named else []
        pairs = zip(epochs, values, strict=False)
        return [(epoch, value) for epoch, value in pairs if epoch is not None and value is not None]

    curves = {key: Curves(*(_curve(logged(key, side), key) for side in sides)) for key in _MEASURES}
    if (loss := curves.pop("loss")) == Curves():
        raise log.refusal("no_loss")
    # An epoch without validation may be written as NaN too, so only the training loss tells.
    broken = [epoch for epoch, value in logged("loss", "training") if math.isnan(value)]
    return History(
        loss,
        {key: pair for key, pair in curves.items() if pair != Curves()},
        "test" if on_test else "validation",
        renumbered,
        min(broken, default=None),
        log.file,
    )


def _columns_by_measure(header: Iterable[str]) -> dict[tuple[str, str], str]:
    """Returns the column of each measure and side, such as ("loss", "validation")."""
    columns: dict[tuple[str, str], str] = {}
    for name in header:
        words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
        # Ultralytics lists what it measures on the validation data under `metrics/`.
        unmarked = "validation" if name.startswith("metrics/") else "training"
        side = next((_SIDE_OF[word] for word in words if word in _SIDE_OF), unmarked)
        rest = (word for word in words if not (word in _SIDE_OF or word in _FILLERS or word.isdigit()))
        if measure := _MEASURE_OF.get(" ".join(rest)):
            columns.setdefault((measure, side), name)
    return columns


def _has_loss(header: Iterable[str]) -> bool:
    return any(measure == "loss" for measure, _ in _columns_by_measure(header))


def _epochs(log: TrainingLog, training_loss: str | None) -> tuple[Sequence[float | None], bool]:
    """Returns each row's epoch, or None for a row outside the training; and whether they start again."""
    height = len(next(iter(log.columns.values())))
    counted = [float(row) for row in range(1, height + 1)]
    column = next((name for name in log.columns if name.lower() in ("epoch", "epochs", "epoh")), None)
    if column is None:
        return counted, False
    epochs = [None if epoch is None or math.isnan(epoch) else epoch for epoch in log.numbers(column)]
    known = [epoch for epoch in epochs if epoch is not None]
    by_step = any(name.lower() in ("step", "batch", "iteration") for name in log.columns)
    if not by_step and any(later <= earlier for earlier, later in pairwise(known)):
        return counted, True
    # After its closing summary, Hugging Face logs whatever else is evaluated, such as the test set.
    if ends := [row for row, cell in enumerate(log.columns.get("train_runtime", ())) if cell]:
        resumed = any(log.columns.get("loss", [])[ends[-1] :])
        epochs = epochs if resumed else epochs[: ends[-1]]
    if "eval_loss" in log.columns or not all(map(float.is_integer, known)):
        return epochs, False
    step = next((name for name in log.columns if name.lower() == "step"), None)
    if step and training_loss:
        outside = _outside_fit(epochs, log.numbers(step), log.numbers(training_loss))
        epochs = [None if row in outside else epoch for row, epoch in enumerate(epochs)]
    shift = 1 if _counts_from_zero(known, list(log.columns)) else 0
    return [None if epoch is None else epoch + shift for epoch in epochs], False


def _counts_from_zero(epochs: Sequence[float], header: list[str]) -> bool:
    """Whether epochs count from 0, as Keras and Lightning do even in a resumed run.

    Their logs are known by having the names in sorted order.
    """
    if not epochs or epochs[0] < 2:
        return 0 in epochs[:1]
    measures = [name for name in header if name != "epoch"]
    has_their_columns = "epoch" in header and ("loss" in header or "step" in header)
    is_theirs = has_their_columns and measures == sorted(measures)
    return is_theirs and all(later - earlier <= 1 for earlier, later in pairwise(epochs))


def _outside_fit(
    epochs: Sequence[float | None], steps: Sequence[float | None], losses: Sequence[float | None]
) -> set[int]:
    """Returns the rows that Lightning's `validate()` and `test()` logged before or after the training."""
    last_steps: dict[float, float] = {}
    for epoch, step in zip(epochs, steps, strict=False):
        if epoch is not None and step is not None:
            last_steps[epoch] = step
    trained = {epoch for epoch, loss in zip(epochs, losses, strict=False) if loss is not None}
    ends = list(last_steps.values())
    outside = set()
    if ends and ends[0] > 0:
        outside = {row for row, step in enumerate(steps) if step == 0 and losses[row] is None}
    # Afterwards the epoch and the step both stand one higher. So they do after an epoch of one step,
    # which shows by its training loss if all the others have theirs.
    if len(ends) > 1 and ends[-1] - ends[-2] <= 1:
        *earlier, last = last_steps
        is_short = ends[-2] >= len(earlier) or trained.issuperset(earlier)
        if last not in trained and is_short:
            outside |= {row for row, epoch in enumerate(epochs) if epoch == last}
    return outside


def _curve(points: Sequence[Point], measure: str) -> tuple[Point, ...]:
    """Returns one point for each epoch: the mean of its values, with percentages as shares."""
    by_epoch: dict[float, list[float]] = {}
    for epoch, value in points:
        if not math.isnan(value):
            by_epoch.setdefault(epoch, []).append(value)
    scale = 100 if measure in _SHARES and any(value > 1 for _, value in points) else 1
    return tuple((epoch, fmean(by_epoch[epoch]) / scale) for epoch in sorted(by_epoch))
