"""What the sections that suit any task ask of one task. A task overrides what it has to say."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from importlib import import_module
from itertools import chain
from typing import Any, Generic

from reportgen.contract.registry import task_of
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.pairs.model_pair import ModelPair
from reportgen.language.rich import Text
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluated, Evaluation
from reportgen.storage.stored import Stored, models_of


class TaskView(Generic[Evaluated]):
    charted_metrics: tuple[str, ...] = ()  # which a comparison draws beside the one that ranks its models
    error_rates: tuple[str, ...] = ()  # whose range over groups is read out
    holds_words = False  # whether a listed mistake is a text, in which the words that differ are marked

    def baseline_note(self, ctx: Context, result: Evaluated) -> Text | None:
        """Returns the note that says what the baseline is."""
        return None

    def leaderboard_note(self, ctx: Context, leader: Evaluated, keys: Sequence[str]) -> Text | None:
        """Returns the same, for a comparison's table of these metrics."""
        return self.baseline_note(ctx, leader)

    def positive(self, result: Evaluated) -> str | None:
        """Returns the positive class."""
        return None

    def positives_cell(self, ctx: Context, part: Evaluated, label: str) -> Cell:
        """Returns the size of the positive class in a part of the rows."""
        return Cell()

    def followed_classes(self, result: Evaluated) -> list[str]:
        """Returns the classes whose share is followed from period to period."""
        return []

    def terminal_lines(self, ctx: Context, result: Evaluated) -> Iterable[Text]:
        """Returns what the terminal prints under the headline metrics."""
        return ()

    def rules(self, ctx: Context, result: Evaluated) -> Iterable[str]:
        """Returns the keys of the sentences that the methods appendix adds for one model."""
        return ()

    def comparison_rules(self) -> Iterable[str]:
        """Returns the same for a comparison."""
        return ()

    def checklist(self, ctx: Context, result: Evaluated) -> Mapping[str, bool]:
        """Returns the task's own items of the model card, and whether the document has each."""
        return {}

    def derived_predictions(self, ctx: Context, result: Evaluated) -> Text | None:
        """Returns how the predictions were made, if they were not read from a column."""
        return None

    def beside_verdict(self, ctx: Context, comparison: Comparison[Evaluated]) -> Text | None:
        """Returns what the task adds to the verdict on which model leads."""
        return None

    def test_set_blocks(self, ctx: Context, comparison: Comparison[Evaluated]) -> Iterable[Block]:
        """Returns what a comparison shows about its test sets."""
        return ()

    def best_model_blocks(
        self,
        ctx: Context,
        comparison: Comparison[Evaluated],
        sections: Mapping[str, list[Block]],
        body: Sequence[Block],
    ) -> Iterable[Block]:
        """Returns the blocks of the best model's `sections`, less what the comparison's `body` shows."""
        return chain.from_iterable(sections.values())

    def named_tests(
        self, ctx: Context, comparison: Comparison[Evaluated], pairs: Sequence[ModelPair]
    ) -> Iterable[Block]:
        """Returns the subsections on the task's own tests of a difference between two models."""
        return ()

    def unsupported_findings(self, sections: Collection[str], printed: Collection[str]) -> Iterable[str]:
        """Returns the codes of findings that a chapter with only these sections and metrics cannot defend."""
        return ()


def first_model(result: Stored) -> Evaluation:
    """Returns the result itself, or the first model of a comparison."""
    return next(iter(models_of(result).values()))


def view_of(result: Evaluation) -> TaskView[Any]:
    module = task_of(result).view
    return import_module(module).VIEW if module else TaskView()
