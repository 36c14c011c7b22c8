"""A metric's own expression, printed as a formula or worked with numbers."""

import ast
from collections.abc import Callable, Mapping
from itertools import groupby

from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Root, Row, Script
from reportgen.tasks.expression import Expression
from reportgen.tasks.registry import METRICS
from reportgen.text.numbers import MINUS, rounded
from reportgen.text.rich import Text
from reportgen.text.terms import Terms, shortened

EQUALS = Atom("operator", "=")
_OPERATORS = {ast.Add: "+", ast.Sub: MINUS, ast.Mult: "×"}
_LETTERS = {"n": "N", "beta": "β"}
_MOST_PLACES = 10


def named(terms: Terms, key: str, label: str | None = None) -> Math:
    """A metric's symbol, with a class as its subscript."""
    symbol = words(terms.symbol(key))
    return symbol if label is None else Script(symbol, Atom("name", shortened(label, 18)))


def definition(terms: Terms, key: str, expression: Expression) -> Row:
    return _equation(named(terms, key), typeset(expression.tree, lambda name: _symbol(terms, name)))


def worked(
    terms: Terms,
    key: str,
    expression: Expression,
    values: Mapping[str, float],
    result: float | None,
    *,
    label: str | None = None,
    shares: tuple[str, ...] = (),
) -> Row:
    """`values` are counts, but for those named in `shares`, which print as percentages.

    They get as many decimals as it takes for the printed numbers to give the printed result.
    """
    answer = terms.value(key, result)
    scales = {name: 100 if name in shares else 1 for name in expression.names}
    for places in range(terms.numbers.digits, _MOST_PLACES + 1):
        printed = {name: float(rounded(values[name], places, scale)) for name, scale in scales.items()}
        check = float(expression.evaluate({name: printed[name] / scales[name] for name in printed}))
        if result is None or (check == check and terms.value(key, check) == answer):
            break

    def number(name: str) -> Math:
        if name in shares:
            return Atom("number", terms.numbers.fixed(printed[name], places) + "%")
        needed = next(n for n in range(places + 1) if round(printed[name], n) == printed[name] or n == places)
        return Atom("number", terms.numbers.fixed(printed[name], needed))

    outcome = Atom("name", terms.t.plain("common.undefined")) if result is None else Atom("number", answer)
    return _equation(named(terms, key, label), typeset(expression.tree, number), outcome)


def words(text: Text) -> Math:
    runs = groupby(text, lambda span: span.italic)
    atoms = tuple(Atom("name", str(Text(spans)), italic) for italic, spans in runs)
    return atoms[0] if len(atoms) == 1 else Row(atoms)


def _equation(first: Math, *others: Math) -> Row:
    return _row(first, *(part for other in others for part in (EQUALS, other)))


def _row(*parts: Math) -> Row:
    return Row(tuple(item for part in parts for item in (part.items if isinstance(part, Row) else (part,))))


def _symbol(terms: Terms, name: str) -> Math:
    if name in METRICS:
        return named(terms, name)
    if f"metrics.symbols.{name}" in terms.t:
        return words(terms.t(f"metrics.symbols.{name}"))
    letter, _, subscript = _LETTERS.get(name, name).partition("_")
    base = Atom("variable", letter)
    return Script(base, Atom("variable", subscript)) if subscript else base


def typeset(node: ast.expr, leaf: Callable[[str], Math]) -> Math:
    def inner(part: ast.expr) -> Math:
        return typeset(part, leaf)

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
            return _row(Atom("sign", MINUS), bound(operand))
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return Fraction(inner(left), inner(right))
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return Script(bound(left, ast.Mult, ast.Div), inner(right), raised=True)
        case ast.BinOp(left=left, op=operator, right=right):
            first = bound(left) if isinstance(operator, ast.Mult) else inner(left)
            return _row(first, Atom("operator", _OPERATORS[type(operator)]), bound(right))
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return Root(inner(argument))
        case ast.Call(func=ast.Name(id="abs"), args=[argument]):
            return Brackets(inner(argument), "||")
        case ast.Call(func=ast.Name(id="sum"), args=[argument]):
            return _row(Atom("sign", "Σ"), Atom("sign", "\u2009"), bound(argument))
        case ast.Call(func=ast.Name(id=function), args=[argument]):
            return _row(Atom("name", function), Brackets(inner(argument)))
    raise ValueError(f"cannot typeset {ast.unparse(node)}")
