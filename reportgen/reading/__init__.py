"""From files or data in memory to a task's `Rows`.

formats           bytes -> a `Table`, with its header
values            whole columns: their profiles, and then their values by role
roles             a `Plan` of which column is what, or a `Question`; each task adds its own rules
summaries         the rows that only sum up the others
classes           labels' spellings, one-hot columns and confusion matrices
readers           hands the loaded columns to the task, or to `declared` if it only declares roles
dividing          sets apart the runs of a long table, and rows that have no truth yet
"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.contract.rows import Rows
from reportgen.reading.files import read_files
from reportgen.reading.forks import where_polars_runs
from reportgen.reading.memory import read_arrays, read_frame
from reportgen.reading.values.scan import Progress
from reportgen.settings.reading import ReadOptions


def read(
    sources: Sequence[str | Path], options: ReadOptions, *, progress: Progress | None = None
) -> Rows[Any]:
    """Returns one model's rows. Several sources are parts of one data set; "-" is standard input."""
    return where_polars_runs(partial(read_files, sources, options, progress, compare=False))[0]


def read_models(
    sources: Sequence[str | Path], options: ReadOptions, *, progress: Progress | None = None
) -> list[Rows[Any]]:
    """Returns one model for each file, sheet, prediction column or score column."""
    return where_polars_runs(partial(read_files, sources, options, progress, compare=True))


def read_data(
    y_true: Any, y_pred: Any, scores: Any, options: ReadOptions, columns: Mapping[str, Any]
) -> Rows[Any]:
    """Returns one model from arrays, or from a frame in `y_true`. `columns` holds other roles' arrays."""
    if y_pred is None and scores is None:
        return where_polars_runs(partial(read_frame, y_true, options, columns, compare=False))[0]
    return where_polars_runs(partial(read_arrays, y_true, {"": (y_pred, scores)}, options, columns))[0]


def read_data_models(
    y_true: Any,
    models: Mapping[str, Any],
    scores: Mapping[str, Any],
    options: ReadOptions,
    columns: Mapping[str, Any],
) -> list[Rows[Any]]:
    """Returns models by name, each with predictions, scores or both; or those in a frame in `y_true`."""
    if not models and not scores:
        return where_polars_runs(partial(read_frame, y_true, options, columns, compare=True))
    paired = {str(name): (models.get(name), scores.get(name)) for name in {**models, **scores}}
    return where_polars_runs(partial(read_arrays, y_true, paired, options, columns))
