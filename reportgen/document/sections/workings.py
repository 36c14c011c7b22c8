"""What the audit sections share: worked formulas and cells for quantities that are not declared metrics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal
from decimal import Context as Precision

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell, Table
from reportgen.document.model.math import Atom, Math, Row
from reportgen.document.parts.formulas import EQUALS, typeset, words
from reportgen.results.base import Estimate
from reportgen.tasks.expression import Expression
from reportgen.text.rich import Span, Text, literal
from reportgen.text.values import DECIMAL, THRESHOLD

_SHARES = ("recall", "fpr", "prevalence", "own_rate", "reference_rate", "top_rate", "base_rate")
_DIGITS = range(5, 15)
_SIX_DIGITS_DOWN = Precision(prec=6, rounding=ROUND_FLOOR)


def in_words(ctx: Context, name: str, expression: Expression) -> Row:
    """A definition, with every name looked up under `audit.symbols`."""
    return Row((symbol(ctx, name), EQUALS, typeset(expression.tree, lambda part: symbol(ctx, part))))


def in_numbers(
    ctx: Context,
    name: str,
    expression: Expression,
    values: Mapping[str, float],
    result: float,
    write: Callable[[float], str],
) -> Row:
    """The values get as many digits as it takes for the printed numbers to give the printed result."""
    scales = {part: 100 if part in _SHARES else 1 for part in values}
    for digits in _DIGITS:
        printed = {
            part: _to_digits(values[part] * scales[part], digits - (part in _SHARES)) for part in values
        }
        check = expression.evaluate({part: float(printed[part]) / scales[part] for part in values})
        if write(float(check)) == write(result):
            break

    def number(part: str) -> Math:
        places = len(f"{printed[part]:f}".partition(".")[2])
        return Atom("number", ctx.numbers.fixed(float(printed[part]), places) + "%" * (part in _SHARES))

    working = typeset(expression.tree, number)
    return Row((symbol(ctx, name), EQUALS, working, EQUALS, Atom("number", write(result))))


def _to_digits(value: float, digits: int) -> Decimal:
    return Decimal(f"{value:.0f}" if value >= 10**digits else f"{value:.{digits}g}")


def symbol(ctx: Context, name: str) -> Math:
    text = ctx.t(f"audit.symbols.{name}")
    return Atom("variable", str(text)) if len(str(text)) == 1 else words(text)


def threshold_text(ctx: Context, threshold: float) -> str:
    """Rounded down, so that the row which set the threshold still reaches it as printed."""
    exact = Decimal(f"{threshold:.15g}")
    shown = _SIX_DIGITS_DOWN.plus(exact) if abs(exact) < 1e6 else exact.to_integral_value(ROUND_FLOOR)
    return ctx.numbers.general(float(shown))


def threshold_cell(ctx: Context, threshold: float) -> Cell:
    return ctx.cell(THRESHOLD, threshold)


def decimal_cell(ctx: Context, value: float | None, detail: str = "") -> Cell:
    return Cell(ctx.number(DECIMAL, value), literal(detail))


def interval_of(ctx: Context, estimate: Estimate, write: Callable[[float], str]) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return ctx.numbers.span(write(estimate.low), write(estimate.high))


def narrowed(ctx: Context, table: Table) -> Table:
    """On the narrow page of a thesis, the second column moves under the first."""
    if not ctx.thesis or ctx.complete:
        return table

    def folded(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
        return [[replace(first, beneath=second.text), *rest] for first, second, *rest in rows]

    header, rows, footer = map(folded, (table.header, table.rows, table.footer))
    return replace(table, header=header, rows=rows, footer=footer, align=table.align[0] + table.align[2:])


def code(text: str) -> Text:
    return Text([Span(str(literal(text)), code=True)])


def in_full(ctx: Context) -> bool:
    """Whether the reader wants a section even though no option asked for what is in it."""
    return ctx.options.document.profile == "audit" or bool(ctx.options.document.sections)
