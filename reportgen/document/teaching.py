"""A metric's general explanation, shared by the report and by `reportgen explain`."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.model.blocks import Prose
from reportgen.text.rich import Text, joined


def opening(ctx: Context, key: str) -> Iterator[Prose]:
    """The question that the metric answers, and what it is."""
    text = ctx.about(key)
    if question := ctx.entry(key, "question"):
        opener, *rest = text
        lowered = Text((opener._replace(text=opener.text[0].lower() + opener.text[1:]), *rest))
        text = joined(
            [question.bolded(), ctx.t("metrics.lead.definition", metric=ctx.name(key), text=lowered)]
        )
    yield from ctx.teach(text, "brief")


def advice(ctx: Context, key: str) -> Iterator[Prose]:
    """When to use it, when it misleads, and anything more."""
    for part in ("use", "misleads"):
        if text := ctx.entry(key, part):
            yield from ctx.teach(ctx.t(f"metrics.lead.{part}", text=text))
    yield from ctx.teach(ctx.entry(key, "more"))
