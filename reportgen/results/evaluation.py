"""The envelope: what the evaluation of one model holds, whatever its task."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, final

from msgspec import Meta
from msgspec.structs import replace

from reportgen.results.base import Count, Estimate, Finding, Record
from reportgen.results.coordinates import Coordinate
from reportgen.results.drift import Drift
from reportgen.results.folds import FoldSummary
from reportgen.results.gates import GateResult
from reportgen.results.groups import Disparity
from reportgen.results.periods import Timeline
from reportgen.results.samples import SampleSummary
from reportgen.results.slices import Slice, SliceSearch
from reportgen.results.source import Run, Source
from reportgen.results.training import History, Search

FORMAT = 3

# Of a metric or a task. It may end up in a file's name or an address.
KEY_PATTERN = r"^[a-z][a-z0-9_]{0,39}$"
Key = Annotated[str, Meta(pattern=KEY_PATTERN)]
Printed = Literal["percent", "decimal", "quantity"]
Listed = TypeVar("Listed", bound=Record)
_HEADLINE_METRICS = 5


class MetricDescription(Record):
    """All that is needed to show a user's own metric without its code. Words are by language."""

    higher_is_better: bool | None
    printed: Printed
    lowest: float | None = None
    highest: float | None = None
    target: float | None = None
    name: dict[str, str] = {}
    explanation: dict[str, str] = {}
    formula: str = ""


class Evaluation(Record, kw_only=True, tag_field="task"):
    """Each task adds its payload in a subclass, which the key `task` names."""

    format: int
    n: int
    metrics: dict[str, Estimate]
    findings: tuple[Finding, ...]
    coordinates: tuple[Coordinate, ...] = ()  # of a group or a fold: one for each column that was crossed
    effective_n: float | None = None  # set with weights or clusters
    total_weight: Count | None = None  # set with weights: what the counts add up to, in place of n
    clusters: int | None = None
    # Column -> value -> the evaluation of those rows, without curves, audit figures or findings.
    groups: Mapping[str, Mapping[str, "Evaluation"]] = {}
    disparities: dict[str, Disparity] = {}  # by column
    folds: Mapping[str, "Evaluation"] = {}
    fold_summary: FoldSummary | None = None
    samples: Mapping[str, "Evaluation"] = {}  # every sample, the headline one too, measured as groups are
    sample_summary: SampleSummary | None = None
    periods: Mapping[str, "Evaluation"] = {}  # in order: those that have rows with a truth
    timeline: Timeline | None = None
    slices: tuple[Slice, ...] = ()  # the strongest first
    slice_search: SliceSearch | None = None
    drift: tuple[Drift, ...] = ()  # of the other columns: between samples, and between periods
    scenario: dict[str, str] = {}  # in an experiment: this run's value of each factor
    history: History | None = None
    search: Search | None = None
    gates: tuple[GateResult, ...] = ()
    source: Source | None = None
    run: Run | None = None
    custom_metrics: dict[Key, MetricDescription] = {}  # those that are not built in

    @property
    def task(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def shape(self) -> str:
        """Which of its task's kinds of data this is. Metrics and checks declare the shapes that they suit."""
        return self.task

    @property
    def wording(self) -> str:
        """The key in `Metric.worded_as` under which this result's metrics may have other names."""
        return self.shape

    @property
    def headline(self) -> list[str]:
        """The few metrics that stand for this result, wherever there is room for only a few."""
        return list(self.metrics)[:_HEADLINE_METRICS]

    @property
    def preferred(self) -> tuple[str, ...]:
        """Metrics that judge this result better than its task's defaults do."""
        return ()

    @property
    def baseline_values(self) -> Mapping[str, float | None]:
        """The metrics of a naive model on the same rows, if the task has one."""
        return {}

    @property
    def breakdowns(self) -> Mapping[str, Mapping[str, "Evaluation"]]:
        """The task's own parts of the rows, which a gate can name as it names a column's groups."""
        return {}

    @property
    def has_mistakes(self) -> bool:
        """Whether some row is wrong, and so `mistake_records` would list it if rows had been kept."""
        return False

    def mistake_records(self) -> list[tuple[dict[str, Any], dict[str, str]]]:
        """Returns each kept mistake's cells for `--mistakes-file`, and the cells carried from the input."""
        return []

    def keeping_rows(self, listed: int, *, points: bool) -> Self:
        """Returns the result as saved: with so many listed rows, and with drawn ones only if `points`."""
        return self

    def with_drawn_rows(self, fresh: Self) -> Self:
        """Returns this saved result with what was only drawn, from the same result computed again."""
        return self

    @property
    def pooled(self) -> int:
        """How many groups this one holds, if it is a pool of those too small to be shown. Otherwise 0."""
        return self.coordinates[0].pooled if self.coordinates else 0


class ListedRow(Record):
    """A row of the input, kept because mistakes were asked for."""

    row: int
    truth: str
    predicted: str
    score: float
    id: str | None = None
    carried: dict[str, str] = {}


def first_listed(rows: tuple[Listed, ...], count: int) -> tuple[Listed, ...]:
    """Returns the first rows, without the cells that only `--mistakes-file` gets."""
    return tuple(replace(row, carried={}) for row in rows[:count])


class RowScored(Evaluation, kw_only=True):
    """The result of a task whose metrics compute themselves. One that is a mean ranks its rows."""

    row_metric: str = ""  # that metric, if slices or mistakes were asked for
    mistakes: tuple[ListedRow, ...] = ()  # the worst first

    @property
    def has_mistakes(self) -> bool:
        return bool(self.mistakes) or not self.row_metric

    def mistake_records(self) -> list[tuple[dict[str, Any], dict[str, str]]]:
        records = []
        for row in self.mistakes:
            cells = {"row": row.row, "id": row.id, "actual": row.truth, "predicted": row.predicted}
            records.append((cells | {"score": row.score}, row.carried))
        return records

    def keeping_rows(self, listed: int, *, points: bool) -> Self:
        return replace(self, mistakes=first_listed(self.mistakes, listed))


@final
class PluginResult(RowScored, kw_only=True, tag="plugin"):
    """The result of a task that has no result type of its own. It opens without the task's plug-in."""

    plugin_task: Key
    groups: Mapping[str, Mapping[str, "PluginResult"]] = {}
    folds: Mapping[str, "PluginResult"] = {}
    samples: Mapping[str, "PluginResult"] = {}
    periods: Mapping[str, "PluginResult"] = {}

    @property
    def task(self) -> str:
        return self.plugin_task


Evaluated = TypeVar("Evaluated", bound=Evaluation)
