"""A formula in Python's expression syntax, which both computes a metric and is printed for it."""

import ast
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np

from reportgen.stats.intervals import divide

_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: divide,
    ast.Pow: np.power,
}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "sqrt": np.sqrt,
    "ln": np.log,
    "abs": np.abs,
    # An average counts an undefined term as 0, as scikit-learn does.
    "sum": lambda terms: np.nansum(terms, axis=0),
}


_LONGEST = 200
_PLAIN_NODES = (ast.Name, ast.Load, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.USub, *_OPERATORS)


class Expression:
    """A subscript, as in `recall[k]`, marks an array whose first axis `sum(...)` runs over."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"

    def __bool__(self) -> bool:
        return bool(self.source)

    @property
    def is_printable(self) -> bool:
        """Whether it is short, and holds only arithmetic, names, subscripts and calls with one argument."""
        if len(self.source) > _LONGEST:
            return False
        try:
            return all(map(_is_printable, ast.walk(self.tree)))
        except (SyntaxError, ValueError):
            return False

    @cached_property
    def tree(self) -> ast.expr:
        return ast.parse(self.source, mode="eval").body

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The quantities in the formula, left to right, without functions and subscripts."""
        return tuple(dict.fromkeys(_names(self.tree)))

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """Returns the formula's value for numbers or arrays, with NaN where it is undefined."""
        with np.errstate(all="ignore"):
            return _compiled(self.tree)(values)

    def denominator(self, values: Mapping[str, Any]) -> Any:
        """Returns what a formula that is one fraction divides by."""
        assert isinstance(self.tree, ast.BinOp) and isinstance(self.tree.op, ast.Div)
        return _compiled(self.tree.right)(values)

    def numerator(self, values: Mapping[str, Any]) -> Any:
        assert isinstance(self.tree, ast.BinOp) and isinstance(self.tree.op, ast.Div)
        return _compiled(self.tree.left)(values)


def _is_printable(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(), args=[_], keywords=[]) | ast.Constant(value=int() | float()):
            return True
    return isinstance(node, _PLAIN_NODES)


def _names(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name):
            return [name]
        case ast.Subscript(value=value):
            return _names(value)
        case ast.Call(args=arguments):
            return [name for argument in arguments for name in _names(argument)]
    return [name for child in ast.iter_child_nodes(node) for name in _names(child)]


@cache
def _compiled(node: ast.expr) -> Callable[[Mapping[str, Any]], Any]:
    """Returns a function that works the node out from named values, so that a tree is read only once."""
    match node:
        case ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name)):
            return lambda values: np.asarray(values[name], dtype=np.float64)
        case ast.BinOp(left=left, op=operator, right=right):
            operation, first, second = _OPERATORS[type(operator)], _compiled(left), _compiled(right)
            return lambda values: operation(first(values), second(values))
        case ast.Constant(value=int() | float() as number):
            return lambda _: float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return lambda values: -_compiled(operand)(values)
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _FUNCTIONS:
            return lambda values: _FUNCTIONS[name](_compiled(argument)(values))
    raise ValueError(f"{ast.unparse(node)} can be printed but not evaluated")
