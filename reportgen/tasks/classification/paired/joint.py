"""The rows crossed by the truth and several models' answers, so that one draw serves all those models."""

from collections.abc import Sequence
from math import comb

from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.contract.task import Wanted
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import bootstrap
from reportgen.stats.arrays import Floats
from reportgen.stats.cells import count_cells, numbered
from reportgen.tasks.classification.labels.estimates import code_count, overall_keys, tally_for
from reportgen.tasks.classification.labels.tally import class_weights, drawn_metrics
from reportgen.tasks.classification.paired.influence import Classifier

# The most cells that the pairs of a comparison may have between them, and still each get draws of its own.
_MOST_CELLS_APART = 200_000


class Joint:
    """The cells of the truth and several models' answers, with a tally for each model."""

    def __init__(self, models: Sequence[Classifier], options: AnalysisSettings) -> None:
        self.design, self.seed = models[0].design, options.seed
        rows = [model.predictions for model in models]
        codes, examples = numbered(
            [rows[0].truth, *(data.answers for data in rows)], map(code_count, (rows[0], *rows))
        )
        self.cells = cells = count_cells([codes], [len(examples)], self.design)
        examples = examples[cells.codes[0]]
        self.tallies = [
            tally_for(data, data.truth[examples], data.answers[examples], options) for data in rows
        ]
        # For each model, the typical weight of a row of each class.
        self.weights = [
            class_weights(tally(cells.weight), tally(cells.weight_squared)) for tally in self.tallies
        ]

    def counts(self) -> list[list[bootstrap.Counts]]:
        """Returns each model's drawn counts, for each scheme of resampling."""

        def count(amounts: Floats, _: int) -> bootstrap.Counts:
            by_model = enumerate(tally.counts(amounts) for tally in self.tallies)
            return {(model, name): drawn for model, counts in by_model for name, drawn in counts.items()}

        size, models = sum(tally.size for tally in self.tallies), range(len(self.tallies))
        schemes = bootstrap.resample(self.cells, count, size, self.design, self.seed)
        return [[_draws_of(drawn, model) for model in models] for drawn in schemes]


def drawn_together(
    models: Sequence[Classifier], wanted: Wanted, options: AnalysisSettings
) -> Sequence[Classifier]:
    """Returns the models with shared bootstrap draws, if drawing for each pair would cost too much.

    Each model is then counted once, and a pair only subtracts one's draws from the other's.
    """
    labelled = [model for model in models if model.evaluation.has_labels]
    if len(labelled) < 4:
        return models
    first = labelled[0].predictions
    if comb(len(labelled), 2) * min(first.size, (code_count(first) - 1) ** 3) <= _MOST_CELLS_APART:
        return models
    drawn = [key for key in overall_keys(first.multilabel, options) if METRICS[key].interval == "bootstrap"]
    if not (keys := [key for key in wanted.keys if key in drawn]):
        return models
    joint = Joint(labelled, options)
    weights = [weight * _inflation(model) for weight, model in zip(joint.weights, labelled, strict=True)]

    def measured(amounts: Floats, start: int) -> bootstrap.Counts:
        # Only the metrics are kept: every class's counts for every model would not fit in memory.
        metrics: bootstrap.Counts = {}
        for place, tally in enumerate(joint.tallies):
            nudged = drawn_metrics(tally, tally.counts(amounts), weights[place], [options.seed, start], keys)
            metrics |= {((place, "worse"), key): nudged.worse[key] for key in keys}
            metrics |= {((place, "better"), key): nudged.better[key] for key in keys}
        return metrics

    schemes = bootstrap.resample(joint.cells, measured, 0, joint.design, options.seed)
    draws = {
        id(model): [
            (_draws_of(scheme, (place, "worse")), _draws_of(scheme, (place, "better"))) for scheme in schemes
        ]
        for place, model in enumerate(labelled)
    }
    return [replace(model, draws=draws.get(id(model), ())) for model in models]


def _inflation(model: Classifier) -> float:
    """Returns the design effect of clusters or repeats on a model's accuracy."""
    return model.design.kish / (model.evaluation.effective_n or model.design.kish)


def _draws_of(drawn: bootstrap.Counts, owner: object) -> bootstrap.Counts:
    """Returns the draws stored under `owner`, by name."""
    return {name: draws for (whose, name), draws in drawn.items() if whose == owner}
