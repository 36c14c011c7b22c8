"""Sections on one model's texts, and what text adds to the sections that suit any task."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context
from reportgen.document.selecting import tagged
from reportgen.document.views import TaskView
from reportgen.language.rich import Text, joined
from reportgen.tasks.text.result import TextEvaluation
from reportgen.tasks.text.sections import errors, metrics, summary  # noqa: F401 (declares them)


class TextView(TaskView[TextEvaluation]):
    holds_words = True

    def leaderboard_note(self, ctx: Context, leader: TextEvaluation, keys: Sequence[str]) -> Text | None:
        """Returns sacreBLEU's signatures. A chapter gives them with its formulas instead."""
        return tagged("run_notes", joined(metrics.signatures_of(ctx, leader, *keys)))

    def rules(self, ctx: Context, result: TextEvaluation) -> Iterator[str]:
        if result.overview:
            yield from self.comparison_rules()

    def comparison_rules(self) -> Iterator[str]:
        yield "text.rules.normalisation"


VIEW = TextView()
