"""A metric's general explanation, shared by the report and by `reportgen explain`."""

from collections.abc import Iterator

from reportgen.document.blocks import Prose
from reportgen.document.context import Context
from reportgen.text.rich import joined


def opening(ctx: Context, key: str) -> Iterator[Prose]:
    """The question that the metric answers, and what it is."""
    question = ctx.entry(key, "question")
    yield from ctx.teach(joined([question.bolded() if question else "", ctx.about(key)]), "brief")


def advice(ctx: Context, key: str) -> Iterator[Prose]:
    """When to use it, when it misleads, and anything more."""
    for part in ("use", "misleads"):
        if text := ctx.entry(key, part):
            yield from ctx.teach(ctx.t(f"metrics.lead.{part}", text=text))
    yield from ctx.teach(ctx.entry(key, "more"))
