"""Metrics in one table, each explained in a line: for a reader who needs no worked examples."""

from collections.abc import Iterator, Mapping

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Line
from reportgen.document.model.blocks import Table
from reportgen.document.model.rewriting import without_columns
from reportgen.document.parts.teaching.explanation import sources_note
from reportgen.language.rich import Text, joined
from reportgen.results.base import Estimate


def meaning_table(
    ctx: Context, name: str, caption: str | Text, estimates: Mapping[str, Estimate], *notes: Text | None
) -> Table:
    """Returns a table of the metrics with their values, intervals and a line on what each means."""
    meanings = list(_meanings(ctx, estimates))
    rows: list[Line] = [
        (ctx.title(key), *ctx.cells(key, estimates[key]), meaning)
        for key, meaning in zip(estimates, meanings, strict=True)
    ]
    heads = "metric", "value", "interval", "meaning"
    sources = sources_note(ctx, [key for key in estimates if key not in ctx.taught])
    table = ctx.table(name, caption, heads, rows, *notes, sources, align="lrrl")
    is_explained = ctx.depth != "none" and any(meanings)
    return table if is_explained else without_columns(table, [heads.index("meaning")])


def _meanings(ctx: Context, estimates: Mapping[str, Estimate]) -> Iterator[Text]:
    """Yields each metric's line. What an earlier line or part has explained is not explained again."""
    given = {part for key in ctx.taught for part in _explanations(ctx, key)}
    taught = set(given)
    for key, estimate in estimates.items():
        parts = _explanations(ctx, key)
        new = [part for part in parts if part not in given]
        if not new and not taught.issuperset(parts):
            new = [ctx.about(key)]
        given.update(parts)
        if estimate.value is None and estimate.reason:
            new.append(ctx.t("report.metrics.undefined_because", reason=ctx.reason(estimate)))
        yield joined(new)


def _explanations(ctx: Context, key: str) -> list[Text]:
    return list(dict.fromkeys([ctx.about(METRICS[key].base), ctx.about(key)]))
