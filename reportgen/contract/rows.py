"""One model's predictions, validated once by the reader and trusted from then on."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np
from msgspec import field
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.contract.metric import Metric
from reportgen.frozen import Frozen
from reportgen.results.base import Finding
from reportgen.results.coordinates import Coordinate, SampleKind
from reportgen.results.evaluation import Evaluated
from reportgen.results.source import Source
from reportgen.settings.reading import Period
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.design import Design, id_numbers

Array = TypeVar("Array", bound=NDArray[Any])
LONGEST_CATEGORY = 40  # characters; a longer value is text, which a report does not print unasked


class Column(Frozen):
    """A column of categories: groups, folds or clusters. `values` are in display order."""

    name: str
    values: tuple[str, ...]  # "" stands for an empty cell; clusters leave this empty
    codes: Codes
    # What each value stands for, in each of the columns that were crossed. Empty: the value itself.
    coordinates: tuple[tuple[Coordinate, ...], ...] = ()

    def coordinates_of(self, code: int) -> tuple[Coordinate, ...]:
        return self.coordinates[code] if self.coordinates else (Coordinate(self.name, self.values[code]),)

    def take(self, rows: Codes | slice) -> Self:
        return replace(self, codes=self.codes[rows])


class Samples(Frozen):
    """A column of training, test and other samples, which are never pooled."""

    column: Column
    kinds: tuple[SampleKind, ...]  # of each of its values
    headline: int  # the code of the sample that the report is about
    ids: NDArray[Any] | None = None  # from a column that no option names; they only show overlap

    def take(self, rows: Codes | slice) -> Self:
        return replace(self, column=self.column.take(rows), ids=take_rows(self.ids, rows))


class Dates(Frozen):
    name: str
    times: NDArray[np.datetime64]  # in seconds: as written, or in UTC where the zones differ
    asked: bool  # named by --date, as opposed to found beside a forecast
    period: Period | None = None
    numbered: bool = False  # a forecast's steps 1, 2, 3 ... stand in for the seconds
    dropped: Codes | None = None  # the seconds of the rows that were left out as incomplete

    def take(self, rows: Codes | slice) -> Self:
        return replace(self, times=self.times[rows])


class Feature(Frozen):
    """A column that is searched for weak slices, or followed for drift. A missing number is NaN."""

    name: str
    values: Floats | Column
    is_length: bool = False  # of the column's text, in characters
    asked: bool = False  # named by the user, and so never suspected of giving the answer away

    def take(self, rows: Codes | slice) -> Self:
        values = self.values
        return replace(self, values=values.take(rows) if isinstance(values, Column) else values[rows])


class BootstrapBudget(Frozen):
    """The models, groups or folds that are measured side by side. Very many share a bounded effort."""

    size: int = 1
    asked: frozenset[str] = frozenset()  # metrics whose intervals the user's settings need
    # Whose intervals a report uses: those of the headline metrics, of the one that ranks models, or none.
    shown: Literal["headline", "ranking", "none"] = "headline"


class Rows(Frozen, Generic[Evaluated], kw_only=True):
    """What the rows of any task carry. A task's subclass adds the truth and the model's answers."""

    # Whether a group or a fold keeps its dates, because errors go together from one date to the next.
    parts_need_dates: ClassVar[bool] = False

    extra_metrics: tuple[Metric, ...] = ()  # the user's own, measured beside the task's
    statistics: Mapping[str, Floats] = field(default_factory=dict)  # each row's terms of precomputed metrics
    counts: NDArray[np.int64] | None = None  # each row stands for this many rows, at least one
    weights: Floats | None = None  # sampling weights: finite, at least 0, not all 0
    groups: tuple[Column, ...] = ()
    fold: Column | None = None
    test_to_train: float | None = None  # a fold's test rows over its training rows, if the splitter is known
    cluster: Column | None = None
    samples: Samples | None = None
    dates: Dates | None = None
    features: tuple[Feature, ...] | None = None  # None unless slices are asked for
    monitored: tuple[Feature, ...] | None = None  # None unless drift is asked for
    unused_columns: int = 0  # how many columns `monitored` was chosen from
    unsearched: tuple[str, ...] = ()  # columns that their names show to be a model's output
    carried: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # cells for the file of mistakes
    pending: Self | None = None  # rows that have no truth yet: only their answers and side columns count
    scenario: Mapping[str, str] = field(default_factory=dict)  # the settings of its run in a long table
    ids: NDArray[Any] | None = None  # with --id; sortable, and of one type across compared models
    lines: Codes | None = None  # each row's line in the file; only with --mistakes
    budget: BootstrapBudget = BootstrapBudget()
    name: str = "model"
    source: Source = field(default_factory=Source)
    findings: tuple[Finding, ...] = ()  # made while reading

    @property
    def task(self) -> str:
        """The name of the rows' task."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """The length of the arrays."""
        raise NotImplementedError

    def row_counts(self, at: slice = slice(None)) -> NDArray[np.int64] | None:
        """Returns how many people each row stands for: 0 without weight. None if each stands for one."""
        counts = take_rows(self.counts, at)
        if self.weights is None:
            return counts
        return np.where(self.weights[at] > 0, 1 if counts is None else counts, 0)

    def metric_inputs(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        """Returns the arguments of a metric's `function` or `per_row`: the truth, and the model's output."""
        raise NotImplementedError

    def carried_at(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.carried.items()}

    def take(self, rows: Codes | slice) -> Self:
        return replace(
            self,
            statistics={key: terms[rows] for key, terms in self.statistics.items()},
            counts=take_rows(self.counts, rows),
            weights=take_rows(self.weights, rows),
            groups=tuple(group.take(rows) for group in self.groups),
            fold=self.fold and self.fold.take(rows),
            cluster=self.cluster and self.cluster.take(rows),
            samples=self.samples and self.samples.take(rows),
            dates=self.dates and self.dates.take(rows),
            features=self.features and tuple(feature.take(rows) for feature in self.features),
            monitored=self.monitored and tuple(feature.take(rows) for feature in self.monitored),
            carried={name: cells[rows] for name, cells in self.carried.items()},
            pending=None,
            ids=take_rows(self.ids, rows),
            lines=take_rows(self.lines, rows),
        )


Predicted = TypeVar("Predicted", bound=Rows[Any])


class ColumnData(Rows[Any]):
    """The rows of a task that only declares its roles: an array for each, `truth` and `pred` first."""

    columns: Mapping[str, NDArray[Any]]
    task: str

    @property
    def size(self) -> int:
        return len(self.columns["truth"])

    def metric_inputs(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        return tuple(self.columns.values())

    def as_texts(self) -> tuple[list[str], list[str]]:
        """Returns each row's truth and prediction as a list of mistakes shows them."""
        truth, predicted = ([_as_text(cell) for cell in self.columns[role]] for role in ("truth", "pred"))
        return truth, predicted

    def take(self, rows: Codes | slice) -> Self:
        """Returns these rows alone, with their weights, groups and other side columns."""
        columns = {role: values[rows] for role, values in self.columns.items()}
        return replace(super().take(rows), columns=columns)


def _as_text(cell: Any) -> str:
    if isinstance(cell, np.ndarray):  # the rows that share an id
        return " ".join(map(_as_text, cell))
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def take_rows(array: Array | None, rows: Codes | slice) -> Array | None:
    """Returns these rows of an array that may be absent."""
    return None if array is None else array[rows]  # type: ignore[return-value]


def design_of(data: Rows[Any], repeats: float = 1) -> Design:
    """Returns how much each row counts, and which rows go together."""
    rows, counts, weights = data.size, data.counts, data.weights
    weight = weight_squared = None if counts is None else counts.astype(np.float64)
    if weights is not None:
        weight = weights if counts is None else weights * counts
        weight_squared = weight * weights
    n = rows if counts is None else int(counts.sum())
    weighted, siblings = weights is not None, data.budget.size
    return Design(rows, n, weight, weight_squared, weighted, _clusters(data), repeats, siblings, counts)


def _clusters(data: Rows[Any]) -> Codes | None:
    if data.cluster is not None:
        codes = data.cluster.codes
        numbered: Codes = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
        return numbered
    if data.fold is None or data.ids is None or np.ptp(data.fold.codes) == 0:
        return None
    # Repeated cross-validation tests each subject in several folds.
    _, first, subjects = np.unique(id_numbers(data.ids), return_index=True, return_inverse=True)
    folds = data.fold.codes
    return subjects if (folds != folds[first][subjects]).any() else None
