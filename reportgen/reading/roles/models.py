"""What a search for roles gives: each model's columns, and the plan for loading them."""

from collections.abc import Mapping, Sequence

from msgspec import field

from reportgen.frozen import Frozen
from reportgen.reading import names
from reportgen.reading.values.data import BOUND, ColumnRole, ColumnSpec, Kind
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.profiles import ColumnProfile

Specs = dict[ColumnRole, ColumnSpec]


class ScoreColumns(Frozen):
    """One column, one per class, or one whose cells list the scores."""

    columns: tuple[ColumnProfile, ...]
    classes: tuple[str, ...] = ()  # as the columns' names give them
    topic: names.Words = ()  # the words that name their model
    asked: bool = False  # whether the user said that they are scores


class Model(Frozen):
    name: str  # "" when it is alone in its table
    pred: ColumnProfile | None
    scores: ScoreColumns | None = None
    # By their probability, as "0.1"; or "lower" and "upper", where no level is known.
    bounds: Mapping[str, ColumnProfile] = field(default_factory=dict)

    @property
    def score_columns(self) -> tuple[ColumnProfile, ...]:
        return self.scores.columns if self.scores else ()


class Plan(Frozen):
    dataset: Dataset
    models: list[Model]


def score_roles(index: int, model: Model) -> list[ColumnRole]:
    """Returns the role under which each score column of the model at that index is loaded."""
    return [ColumnRole("score", index, str(position)) for position in range(len(model.score_columns))]


def model_specs(models: Sequence[Model], kind: Kind) -> Specs:
    """Returns how to load every column of the models, whose predictions are of that kind."""
    specs: Specs = {}
    for index, model in enumerate(models):
        if model.pred:
            specs[ColumnRole("pred", index)] = ColumnSpec(model.pred, kind)
        for name, column in model.bounds.items():
            specs[ColumnRole(BOUND, index, name)] = ColumnSpec(column, kind)
        for role, column in zip(score_roles(index, model), model.score_columns, strict=True):
            specs[role] = ColumnSpec(column, "vector" if column.list_length else "number")
    return specs
