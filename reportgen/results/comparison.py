"""The comparison of several models. Every difference and statistic is for `a` minus `b`."""

from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, final

from reportgen.results.base import Count, Estimate, Finding, Record
from reportgen.results.evaluation import Evaluation
from reportgen.results.experiment import Experiment
from reportgen.results.gates import GateResult
from reportgen.results.source import Run

if TYPE_CHECKING:
    import typing_extensions

    Model = typing_extensions.TypeVar("Model", bound=Evaluation, default=Any)
else:
    Model = TypeVar("Model", bound=Evaluation)

# How rows were matched: they are one table's, or they share ids, or their truth columns are identical.
# `assumed` is by position where the truth is sorted, and so proves little.
Paired = Literal["table", "id", "position", "assumed"]
# Why they were not: a saved result or a table of counts has no rows, the same ids have another
# truth, or the test sets differ.
Unpaired = Literal["no_rows", "other_truth", "other_rows"]
Pairing = Paired | Unpaired


class Shift(Record):
    """Population stability indices. `scores` is None where the two have no scores of one kind."""

    classes: float
    scores: float | None = None


class McNemar(Record):
    """The rows by which of the two models gets them right, and the mid-p test on them."""

    both_right: Count
    only_a: Count
    only_b: Count
    both_wrong: Count
    p: float
    p_holm: float
    # With weights, clusters or repeats: what only_a and only_b are worth as independent rows.
    effective: tuple[int, int] | None = None


class DeLong(Record):
    metric: str  # roc_auc, or roc_auc_macro
    se: float
    z: float
    p: float
    p_holm: float


class CorrectedT(Record):
    """Nadeau and Bengio's corrected resampled t-test, on the comparison's metric in each fold."""

    folds: int
    test_to_train: float
    difference: Estimate  # the mean over the folds
    sd: float
    t: float
    p: float
    p_holm: float


class MeanTest(Record):
    """A t-test on the mean of each row's difference in loss. Diebold and Mariano's allows for time."""

    test: Literal["paired_t", "diebold_mariano", "fixed_m"]
    loss: str  # the metric that is the mean of the loss: mae, mse, mape ...
    decides: tuple[str, ...]  # the metrics that order two models as the loss does, such as rmse and r2
    mean: float
    se: float
    t: float  # mean / se
    freedom: Count
    p: float
    p_holm: float
    by_series: bool = False  # whether each series, and not each row, is one observation


class SeriesWins(Record):
    """On how many series each of two forecasts has the lower MAE, and the sign test's p-value."""

    a: int
    b: int
    ties: int
    p: float


class Verdict(Record):
    """Whether the data tells two models apart on the comparison's metric, and by which test."""

    test: Literal[
        "mcnemar",
        "delong",
        "corrected_t",
        "paired_t",
        "diebold_mariano",
        "fixed_m",
        "paired_interval",
        "unpaired_interval",
    ]
    p: float
    p_holm: float
    better: str | None = None  # None: not shown to differ


# The fields of a pair that hold a `p` and a `p_holm`.
TESTS = ("mcnemar", "delong", "corrected_t", "mean_test", "verdict")


class Pair(Record):
    a: str
    b: str
    pairing: Pairing
    differences: dict[str, Estimate]
    verdict: Verdict | None = None  # None: the metric is undefined for one of them
    mcnemar: McNemar | None = None
    delong: DeLong | None = None
    corrected_t: CorrectedT | None = None
    mean_test: MeanTest | None = None
    wins: SeriesWins | None = None
    identical: bool = False  # on the same rows, every figure of the two is the same
    shift: Shift | None = None  # only between different test sets
    # Only for the two leading models, and for the first and the last.
    per_class: dict[str, dict[str, Estimate]] = {}
    groups: dict[str, dict[str, Estimate]] = {}  # column -> value -> the difference in the metric

    @property
    def paired(self) -> bool:
        return self.pairing in ("table", "id", "position", "assumed")

    @property
    def disagree(self) -> bool:
        """Whether some row is known to be right by only one of the two."""
        return bool(self.mcnemar and (self.mcnemar.only_a or self.mcnemar.only_b))

    def turned(self, difference: Estimate, first: str) -> Estimate:
        """Returns one of this pair's differences, as the model `first` minus the other."""
        if first == self.a:
            return difference
        ends = (difference.value, difference.high, difference.low)
        value, low, high = (None if end is None else 0.0 - end for end in ends)
        return Estimate(value, low, high, difference.method, difference.se, reason=difference.reason)


@final
class Comparison(Record, Generic[Model]):
    format: int
    models: dict[str, Model]  # in the order given
    findings: tuple[Finding, ...]
    metric: str
    ranking: tuple[str, ...]  # the best first
    pairs: tuple[Pair, ...]
    gates: tuple[GateResult, ...] = ()
    run: Run | None = None
    experiment: Experiment | None = None
    # Where `pairs` holds only some: how many the results could have picked, which Holm's correction counts.
    candidates: int = 0

    @property
    def family(self) -> int:
        """The number of pairs that the tests are corrected for."""
        return self.candidates or len(self.pairs)

    def pair(self, one: str, other: str) -> Pair:
        """Returns the pair of these two models; an empty one if they were not set against each other."""
        matches = (pair for pair in self.pairs if {pair.a, pair.b} == {one, other})
        return next(matches, Pair(one, other, "no_rows", {}))
