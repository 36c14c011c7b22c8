"""Sections on one model's texts, and what text adds to the sections that suit any task."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.views import TaskView
from reportgen.tasks.text.result import TextEvaluation
from reportgen.tasks.text.sections import errors, metrics, summary  # noqa: F401 (declares them)


class TextView(TaskView[TextEvaluation]):
    def rules(self, ctx: Context, result: TextEvaluation) -> Iterator[str]:
        if result.overview:
            yield from self.comparison_rules()

    def comparison_rules(self) -> Iterator[str]:
        yield "text.rules.normalisation"


VIEW = TextView()
