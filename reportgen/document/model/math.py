"""Typeset mathematics, as a small tree that every format can print."""

from typing import Literal

from reportgen.frozen import Frozen


class Atom(Frozen):
    """`name` is upright (TP, Akurasi, a class name), `variable` italic (N, p).

    A `number` is already formatted ("64,29%"). An `operator` is one of = + − × ≈ ≥ ≤ < > … and is
    spaced; a `sign` is not spaced: a leading −, or Σ.
    """

    kind: Literal["name", "variable", "number", "operator", "sign"]
    text: str
    italic: bool = False  # a name in a foreign language


class Row(Frozen):
    items: "tuple[Math, ...]"


class Fraction(Frozen):
    top: "Math"
    bottom: "Math"


class Root(Frozen):
    body: "Math"


class Brackets(Frozen):
    body: "Math"
    marks: Literal["()", "||"] = "()"


class Script(Frozen):
    base: "Math"
    script: "Math"
    raised: bool = False


Math = Atom | Row | Fraction | Root | Brackets | Script


def linear(math: Math) -> str:
    """Returns the formula on one line, for a terminal or a screen reader: "(5 + 4) / 14"."""

    def bound(part: Math) -> str:
        return f"({linear(part)})" if isinstance(part, Row | Fraction) else linear(part)

    match math:
        case Atom(kind, text):
            return f" {text} " if kind == "operator" else text
        case Row(items):
            return "".join(map(linear, items))
        case Fraction(top, bottom):
            return f"{bound(top)} / {bound(bottom)}"
        case Root(body):
            return f"√({linear(body)})"
        case Brackets(body, marks):
            return marks[0] + linear(body) + marks[1]
        case Script(base, script, raised):
            return f"{linear(base)}^{bound(script)}" if raised else f"{linear(base)}[{linear(script)}]"
