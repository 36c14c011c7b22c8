"""What the core asks of a task. A name and metrics are enough; every capability has a default."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.contract.checks import Check
from reportgen.contract.metric import Metric
from reportgen.contract.rows import Column, Predicted, Rows
from reportgen.frozen import Frozen
from reportgen.results.base import Count, Estimate
from reportgen.results.comparison import Pair
from reportgen.results.evaluation import FORMAT, Evaluated, Evaluation, PluginResult
from reportgen.results.groups import Grades
from reportgen.results.slices import Scaling
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.design import Design
from reportgen.stats.intervals import as_count

# The counts in the same bins, before and after.
Binned = tuple[Sequence[float] | Floats, Sequence[float] | Floats]


class GroupMetrics(NamedTuple):
    compared: tuple[str, ...]
    tested: tuple[str, ...]  # those on which a group can be called worse
    rate: str | None = None  # the share whose ratio between two groups is the impact ratio


class ScoreHistogram(NamedTuple):
    label: str | None  # whose score it is; None for the probability of the predicted class
    edges: Sequence[float]
    counts: Sequence[float]


class ClassViews(NamedTuple):
    """What the site draws about the classes of a result."""

    trend_metrics: Sequence[str]  # followed for each class from run to run; the first finds the weakest
    shares: Mapping[str, float]  # of the rows, by true class
    scores: ScoreHistogram | None


class Wanted(NamedTuple):
    """The differences to work out between two models. `metric` ranks them, and is among `keys`."""

    metric: str
    keys: Sequence[str]
    per_class: Sequence[str] = ()


class ComparedModel(Frozen, Generic[Predicted, Evaluated]):
    """One model's rows, ready to be set against another's."""

    predictions: Predicted
    evaluation: Evaluated
    design: Design
    influence: dict[str, Floats]  # by metric: how far one unit of each row's weight moves it
    # From `drawn_together`, for each scheme of resampling: metrics' draws, made worse and made better.
    draws: Sequence[tuple[Mapping[str, Floats], Mapping[str, Floats]]] = ()


class Failures(Frozen):
    failed: NDArray[np.bool_]
    # Rows of one stratum are set against each other, so that a slice is not blamed for its hard cases.
    strata: Codes
    classes: Sequence[str] = ()  # the strata's names, where they are the true classes
    answers: Codes | None = None  # what each row was given
    answer_names: Sequence[str] = ()
    echoes: Sequence[NDArray[Any]] = ()  # codes that a column must not give away, beside `failed`
    # A column that tells as much about these codes as about an echo is an input, and gives none away.
    predictions: Codes | None = None
    errors: Floats | None = None  # absolute, of quantities
    sizes: Floats | None = None  # of the truth, where errors are judged relative to it
    large_error: float | None = None
    scaling: Scaling | None = None


class Tracked(Frozen):
    """What may drift from one period to another. Whole numbers are categories."""

    truth: Codes | Floats | None
    answers: Codes | Floats | None
    are_scores: bool = False


class Role(NamedTuple):
    """A column that a task needs. `truth` and `pred` can also be named by `--truth` and `--pred`."""

    name: str
    headings: Sequence[str] = ()  # what files call it, beside `name`
    kind: Literal["number", "text"] = "number"


class ClassRules(Frozen, Generic[Evaluated], kw_only=True):
    """For a task whose results have classes."""

    # Each class's metrics, which gates name in square brackets, and those that a comparison shows.
    by_class: Callable[[Evaluated], Mapping[str, Mapping[str, Estimate]]] = lambda _: {}
    class_metrics: Sequence[str] = ()
    supports: Callable[[Evaluated], Mapping[str, Count]] = lambda _: {}
    class_views: Callable[[Evaluated], ClassViews | None] = lambda _: None


class GroupRules(Frozen, Generic[Predicted, Evaluated], kw_only=True):
    """How groups are set against each other."""

    # None: on the metrics that are means over the rows, since only those can be pooled over groups.
    group_metrics: Callable[[Evaluated], GroupMetrics] | None = None
    # Whether a group with enough rows has too few of some kind.
    lacks_rows: Callable[[Evaluated], bool] = lambda _: False
    # The least variance of a group's tested metric, if its true value were the one given. Without it, a
    # group is tested by the interval of its gap.
    least_variance: Callable[[Evaluated, float], float] | None = None
    # What a group's metric weighs when several groups' are pooled.
    group_weight: Callable[[Evaluated, str], float] = lambda group, key: group.metrics[key].n or 0
    # From the whole result: the level, in any unit, that a group's size alone would give this metric.
    expected_level: Callable[[Evaluated, Evaluated, str], float] = lambda whole, group, key: 1
    # If the groups of a column are rating grades: their order by risk, and their tests.
    graded: Callable[[Predicted, Column, Mapping[str, Evaluated]], tuple[list[str], Grades] | None] = (
        lambda rows, column, members: None
    )


class SampleRules(Frozen, Generic[Predicted], kw_only=True):
    """What training, test and other samples decide, and how they are compared."""

    # All the rows, with what the headline sample's rows decide about how every part is judged.
    settled: Callable[[Predicted, Predicted], Predicted] = lambda rows, headline: rows
    # All the rows, labelled by the threshold that the rows of one named sample choose.
    with_threshold_from: Callable[[Predicted, Predicted, str, AnalysisSettings], Predicted] | None = None
    # What samples are compared on, ahead of `default_metrics`: those that a change of mix leaves alone.
    steady_metrics: Sequence[str] = ()
    # As `distributions`, from the rows of the reference sample and of another.
    binned: Callable[[Predicted, Predicted], tuple[Binned, Sequence[Binned]]] | None = None


class MonitoringRules(Frozen, Generic[Predicted, Evaluated], kw_only=True):
    """Where and when a model fails."""

    # Which rows count as failures, for the search for slices; None where the model decides nothing.
    failures: Callable[[Predicted], Failures | None] = lambda rows: None
    tracked: Callable[[Predicted], Tracked] = lambda rows: Tracked(None, None)
    # The metrics that are tested for a fall over time. None: the one that judges the model.
    watched_metrics: Callable[[Evaluated], Sequence[str]] | None = None
    # Of two test sets: the truth, and each score that they share. Without it, no shift is measured.
    distributions: Callable[[Evaluated, Evaluated], tuple[Binned, Sequence[Binned]]] | None = None


def _same_truth_column(one: Any, other: Any) -> bool:
    """Returns whether two `ColumnData` have one truth. The items of a row may be in any order."""
    pairs = zip(one.columns["truth"], other.columns["truth"], strict=True)
    return all(sorted(a) == sorted(b) if isinstance(a, np.ndarray) else a == b for a, b in pairs)


class ComparisonRules(Frozen, Generic[Predicted, Evaluated], kw_only=True):
    """How models are set against each other. The core pairs the metrics that compute themselves."""

    # What ranks several models, the best choice first. None: the default metrics.
    ranking_metrics: Callable[[Sequence[Evaluated]], Sequence[str]] | None = None
    # What must agree, beside the test set, for two results' metrics to mean the same.
    basis: Callable[[Evaluated], Hashable] = lambda _: None
    # The models of a comparison, made to mean the same by each metric. Refuses those that cannot.
    reconciled: Callable[[Sequence[Predicted | Evaluated]], Sequence[Predicted | Evaluated]] = list
    same_truth: Callable[[Predicted, Predicted], bool] = _same_truth_column
    # Whether equal columns of truth say little about being the same rows.
    truth_is_sorted: Callable[[Predicted], bool] = lambda rows: True
    influences: Callable[[Predicted, Evaluated, Design, Sequence[str]], dict[str, Floats]] = lambda *_: {}
    # Models on the same rows with draws that all their pairs share, if drawing for each would take long.
    drawn_together: Callable[
        [Sequence[ComparedModel[Predicted, Evaluated]], Wanted, AnalysisSettings],
        Sequence[ComparedModel[Predicted, Evaluated]],
    ] = lambda models, wanted, options: models
    # Narrows an unpaired result with what the shared rows show, and adds the task's own tests.
    paired: Callable[
        [
            Pair,
            ComparedModel[Predicted, Evaluated],
            ComparedModel[Predicted, Evaluated],
            Wanted,
            AnalysisSettings,
        ],
        Pair,
    ] = lambda pair, *_: pair


def envelope(rows: Rows[Any], design: Design, options: AnalysisSettings) -> Any:
    """Returns a `PluginResult` that has the size of the rows, and as yet no metrics."""
    return PluginResult(plugin_task=rows.task, **envelope_fields(design))


def envelope_fields(design: Design) -> dict[str, Any]:
    """Returns the fields that every result needs, for one that has as yet no metrics."""
    return dict(  # noqa: C408
        format=FORMAT,
        n=design.n,
        metrics={},
        findings=(),
        effective_n=design.kish / design.repeats if design.weighted or design.repeats > 1 else None,
        total_weight=as_count(design.total) if design.weighted else None,
        clusters=design.cluster_count or None,
    )


@dataclass(frozen=True)
class Task(Generic[Predicted, Evaluated]):
    """A kind of prediction. With only `metrics` that compute themselves, it gets every kind of report.

    The first metric judges and ranks models. Metrics get an array for each of the `roles`: `truth`, `pred`,
    and any others in their order. A role named `id` instead joins the file's rows that share its value
    into one row, whose cell in each array is then an array itself.
    """

    name: str
    metrics: Sequence[Metric] = ()
    _: KW_ONLY
    roles: Sequence[Role] = (Role("truth"), Role("pred"))

    # The rest is for a task that has code of its own, as the built-in ones do.
    result: type[Evaluation] = PluginResult
    # The names of modules, imported only when needed: one with `assemble`, which builds the rows in place
    # of `roles`; one whose `VIEW` is a `TaskView`; and one that declares sections.
    reader: str = ""
    view: str = ""
    sections: str = ""
    # Metrics with intervals, as a group or a fold gets them. The core adds those that compute themselves.
    measure: Callable[[Predicted, Design, AnalysisSettings], Evaluated] = envelope
    # The same for several parts of the rows, where that is quicker than one at a time.
    measure_parts: (
        Callable[[Sequence[tuple[Predicted, Design]], AnalysisSettings], list[Evaluated]] | None
    ) = None
    # Those, and all else that a report shows about the rows as a whole.
    measure_in_full: Callable[[Predicted, Design, AnalysisSettings], Evaluated] | None = None
    checks: Sequence[Check] = ()
    # Conditions on a stored result, given its JSON path and whether it was measured in full.
    validate: Callable[[Evaluated, str, bool], Iterable[tuple[str, object]]] = lambda *_: ()
    # What judges a model when the user names no metric, the best choice first.
    default_metrics: Sequence[str] = ()
    # Whether a conclusion may rest on this metric.
    is_telling: Callable[[Evaluated, str], bool] = lambda result, key: True

    classes: ClassRules[Evaluated] = field(default_factory=ClassRules)
    groups: GroupRules[Predicted, Evaluated] = field(default_factory=GroupRules)
    samples: SampleRules[Predicted] = field(default_factory=SampleRules)
    monitoring: MonitoringRules[Predicted, Evaluated] = field(default_factory=MonitoringRules)
    comparison: ComparisonRules[Predicted, Evaluated] = field(default_factory=ComparisonRules)


def id_role(task: Task[Any, Any]) -> Role | None:
    return next((role for role in task.roles if role.name == "id"), None)


def other_roles(task: Task[Any, Any]) -> list[Role]:
    """Returns the roles beside the truth, the prediction and the id."""
    return [role for role in task.roles if role.name not in ("truth", "pred", "id")]
