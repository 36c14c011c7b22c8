"""`reportgen explain`."""

from rich.style import Style
from rich.table import Table
from rich.text import Text as Styled

from reportgen.cli.summary import plain_console
from reportgen.contract.registry import METRICS, metric_key
from reportgen.document.context import Context
from reportgen.document.model.blocks import Formula
from reportgen.document.model.math import linear
from reportgen.document.parts.teaching.explanation import explanation
from reportgen.language.rich import Text
from reportgen.settings import Presentation

_WIDEST = 100


def show(metric: str | None, settings: Presentation) -> None:
    """Prints a metric's explanation, or the list of metrics if none is named."""
    ctx, console = Context(settings), plain_console()
    if metric is None:
        table = Table.grid(padding=(0, 3))
        for key in METRICS:
            table.add_row(key, str(ctx.title(key)))
        console.print(table)
        return
    key = metric_key(metric)
    console.print(_styled(ctx.title(key).bolded()))
    for block in explanation(ctx, key):
        console.print()
        lines = (
            [f"    {linear(line)}" for line in block.lines]
            if isinstance(block, Formula)
            else [_styled(block.text)]
        )
        console.print(*lines, sep="\n", width=min(console.width, _WIDEST))


def _styled(text: Text) -> Styled:
    return Styled.assemble(*((span.text, Style(bold=span.bold, italic=span.italic)) for span in text))
