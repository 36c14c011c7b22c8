"""An expression, printed as a formula or worked with numbers."""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from functools import partial
from itertools import groupby
from math import isnan, nan
from typing import NamedTuple

from reportgen.contract.expression import Expression
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Formula, Prose
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Root, Row, Script
from reportgen.language.catalogue import Filling
from reportgen.language.numbers import MINUS, rounded, significant
from reportgen.language.rich import Text, cited, literal, ref
from reportgen.language.terms import Terms
from reportgen.language.values import Unit
from reportgen.language.width import ems

_OPERATORS = {ast.Add: "+", ast.Sub: MINUS, ast.Mult: "×"}
_LETTERS = {"n": "N", "beta": "β", "yhat": "ŷ", "ybar": "ȳ"}
_WIDEST_SUBSCRIPT = 22  # ems
_MOST_EXTRA_DIGITS = 10

Values = Mapping[str, float | None]


def symbol(terms: Terms, name: str) -> Math:
    """Returns the symbol of a metric or of a quantity that the catalogue names, or else a letter."""
    if name in METRICS and not METRICS[name].is_custom:
        return _name_atoms(terms.symbol(name))
    for key in (f"metrics.symbols.{name}", f"audit.symbols.{name}"):
        if key in terms.t:
            return _name_atoms(terms.t(key))
    letter, _, subscript = _LETTERS.get(name, name).partition("_")
    base = Atom("variable", letter)
    return Script(base, Atom("variable", subscript)) if subscript else base


def fits_a_subscript(label: str) -> bool:
    """Returns whether a class's name is short enough to stand whole in a subscript."""
    return ems(label) <= _WIDEST_SUBSCRIPT


def textbook_formula(key: str) -> Expression:
    return METRICS[key].textbook or METRICS[key].formula


def definition(terms: Terms, name: str, expression: Expression) -> Row:
    """Returns the equation that defines `name` by the expression, in symbols."""
    left = _name_atoms(terms.symbol(name)) if name in METRICS else symbol(terms, name)
    return equation(left, typeset(expression.tree, partial(symbol, terms), juxtaposed=True))


def worked(
    terms: Terms,
    name: str,
    expression: Expression,
    values: Values,
    result: float | None,
    *,
    label: str | None = None,
    shares: Collection[str] = (),
    unit: Unit | None = None,
    figures: int = 0,
) -> Row:
    """Returns the expression with its values, in as many digits as it takes to give the printed result.

    They start from the report's decimals, or from so many significant `figures`. Those named in `shares`
    print as percentages. `label` is a class, for a subscript. A quantity that is no metric needs a `unit`.
    """
    answer, undefined = terms.value(unit or name, result), Atom("name", terms.t.plain("common.undefined"))
    scales = {part: 100 if part in shares else 1 for part in expression.names}

    def printed(part: str, more: int) -> Decimal | None:
        if (value := values[part]) is None:
            return None
        if figures:
            return significant(value * scales[part], figures + more - (part in shares))
        number = rounded(value, terms.numbers.digits + more, scales[part])
        return number if part in shares else number.normalize()

    for more in range(_MOST_EXTRA_DIGITS):
        shown = {part: printed(part, more) for part in scales}
        read = {
            part: nan if number is None else float(number) / scales[part] for part, number in shown.items()
        }
        check = float(expression.evaluate(read))
        checks_out = not isnan(check) and terms.value(unit or name, check) == answer
        if checks_out or result is None:
            break

    def leaf(part: str) -> Math:
        if (number := shown[part]) is None:
            return undefined
        return Atom("number", terms.numbers.figures(number) + ("%" if part in shares else ""))

    left = symbol(terms, name)
    if label is not None:
        left = Script(left, Atom("name", str(literal(label))))
    return equation(
        left, typeset(expression.tree, leaf), undefined if result is None else Atom("number", answer)
    )


def calculation(
    ctx: Context,
    sentence: str,
    name: str,
    /,
    *lines: Math,
    expression: Expression | None = None,
    key: str = "",
    **params: Filling,
) -> Iterator[Block]:
    """Yields a sentence that refers to its `{formula}`, the numbered definition, and the worked `lines`.

    Where the sentence names the `{metric}`, it cites its sources.
    """
    key = f"formula-{key or name}"
    source = ctx.sources(name) if name in METRICS and "metric" in params else Text()
    yield Prose(cited(ctx.t(sentence, formula=ref(key), **params), source))
    yield Formula([definition(ctx, name, expression or METRICS[name].formula)], key)
    if lines:
        yield Formula(lines)


class Derived(NamedTuple):
    """A quantity that a section works out, but that is no declared metric."""

    key: str
    name: str
    expression: Expression
    unit: Unit
    shares: tuple[str, ...] = ()
    figures: int = 5

    def calculation(
        self, ctx: Context, sentence: str, values: Values | None, result: float | None, /, **params: Filling
    ) -> Iterator[Block]:
        """Returns its sentence, its definition and, with `values`, its worked example."""
        work = partial(worked, shares=self.shares, unit=self.unit, figures=self.figures)
        lines = [work(ctx, self.name, self.expression, values, result)] if values else []
        return calculation(
            ctx, sentence, self.name, *lines, expression=self.expression, key=self.key, **params
        )


def _name_atoms(text: Text) -> Math:
    runs = groupby(text, lambda span: span.italic)
    atoms = tuple(Atom("name", str(Text(spans)), italic) for italic, spans in runs)
    return atoms[0] if len(atoms) == 1 else Row(atoms)


def equation(first: Math, *others: Math) -> Row:
    """Returns the sides joined by equals signs."""
    return _flat_row(first, *(part for other in others for part in (Atom("operator", "="), other)))


def _flat_row(*parts: Math) -> Row:
    return Row(tuple(item for part in parts for item in (part.items if isinstance(part, Row) else (part,))))


def typeset(node: ast.expr, leaf: Callable[[str], Math], *, juxtaposed: bool = False) -> Math:
    """Returns an expression as mathematics. With `juxtaposed`, no × stands between two brackets."""

    def inner(part: ast.expr) -> Math:
        return typeset(part, leaf, juxtaposed=juxtaposed)

    def bound(part: ast.expr, *loose: type[ast.operator]) -> Math:
        needs_brackets = isinstance(part, ast.BinOp) and isinstance(part.op, (ast.Add, ast.Sub, *loose))
        return Brackets(inner(part)) if needs_brackets else inner(part)

    match node:
        case ast.Name(id=name):
            return leaf(name)
        case ast.Constant(value=number):
            return Atom("number", str(number))
        case ast.Subscript(value=base, slice=index):
            return Script(
                inner(base),
                Atom("variable", ast.unparse(index).strip("()").replace(" ", "").replace("-", MINUS)),
            )
        case ast.UnaryOp(operand=operand):
            return _flat_row(Atom("sign", MINUS), bound(operand))
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return Fraction(inner(left), inner(right))
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.BinOp(left=top, op=ast.Div(), right=bottom)):
            exponent = _flat_row(
                inner(top), Atom("sign", "/"), inner(bottom)
            )  # stacked, it is too small to read
            return Script(bound(left, ast.Mult, ast.Div), exponent, raised=True)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return Script(bound(left, ast.Mult, ast.Div), inner(right), raised=True)
        case ast.BinOp(left=left, op=operator, right=right):
            first = bound(left) if isinstance(operator, ast.Mult) else inner(left)
            second = bound(right)
            are_brackets = isinstance(_flat_row(first).items[-1], Brackets) and isinstance(second, Brackets)
            if juxtaposed and are_brackets and isinstance(operator, ast.Mult):
                return _flat_row(first, second)
            return _flat_row(first, Atom("operator", _OPERATORS[type(operator)]), second)
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return Root(inner(argument))
        case ast.Call(func=ast.Name(id="abs"), args=[argument]):
            return Brackets(inner(argument), "||")
        case ast.Call(func=ast.Name(id="sum"), args=[argument]):
            return _flat_row(Atom("sign", "Σ"), Atom("sign", "\u2009"), bound(argument))
        case ast.Call(func=ast.Name(id=function), args=[argument]):
            return _flat_row(Atom("name", function), Brackets(inner(argument)))
    raise ValueError(f"cannot typeset {ast.unparse(node)}")
