"""Formulas as Office Math, which Word and LibreOffice both edit."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from reportgen.document.model.blocks import Formula
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Root, Row, Script
from reportgen.render.fitting import break_formula
from reportgen.render.word.markup import Child, node, paragraph, text_element, twips, w
from reportgen.render.word.page import CM, Page
from reportgen.render.word.references import References
from reportgen.render.word.tables import table_element

_LIBREOFFICE_SIZE = 12  # points, whatever the size of the text around
_NUMBER_WIDTH = 3.2  # ems
_MOST_LINES_KEPT = 4


def equation(block: Formula, page: Page, references: References, *, keep: bool) -> Child:
    """Returns a formula's paragraphs.

    A number beside an equation would make Word set it small, so the two share a table without rules.
    """
    number_width = _NUMBER_WIDTH * page.size if block.label else 0
    room = (page.width - CM - number_width) / max(page.size, _LIBREOFFICE_SIZE)
    short = len(block.lines) <= _MOST_LINES_KEPT
    lines = [line for formula in block.lines for line in _lines(formula, room)]
    paragraphs = []
    for position, (line, continued, more) in enumerate(lines, 1):
        keep_with_next = keep if position == len(lines) else more or short
        paragraphs.append(paragraph("Equation", _display(line, continued), keep=keep_with_next))
    if not block.label:
        return paragraphs
    right = [w("ind", left=0), w("jc", val="right")]
    number = paragraph("Equation", references.label(block), keep=keep, properties=right)
    widths = [twips(page.width - number_width), twips(number_width)]
    cells = (
        w("tc", w("tcPr", w("tcW", w=width, type="dxa"), w("vAlign", val="center")), content)
        for width, content in zip(widths, (paragraphs, [number]), strict=True)
    )
    return table_element(widths, 0, w("tr", w("trPr", w("cantSplit")), cells))


def _lines(whole: Math, room: float) -> Iterator[tuple[Row, bool, bool]]:
    """Yields each line, whether it continues another, and whether another continues it."""
    lines = break_formula(whole, room)
    return ((line, index > 0, index < len(lines) - 1) for index, line in enumerate(lines))


def _display(line: Row, continued: bool) -> Element:
    # LibreOffice marks an operator with nothing before it as an error.
    indent = _math(Atom("sign", "\u2003\u2003")) if continued else None
    return _m("oMathPara", _m("oMathParaPr", _m("jc", val="left")), _m("oMath", indent, _math(line)))


def _m(tag: str, *children: Child, val: str | None = None) -> Element:
    element = node(f"m:{tag}", *children)
    if val is not None:
        element.set("m:val", val)
    return element


def _math(math: Math) -> Child:
    match math:
        case Atom(kind, text, italic):
            literal = kind != "operator" and not (kind == "variable" and text.isalpha())
            return _run(text, literal=literal, italic=italic)
        case Row(items):
            return [_math(item) for item in items]
        case Fraction(top, bottom):
            return _m("f", _m("num", _centred(top)), _m("den", _centred(bottom)))
        case Root(body):
            return _m("rad", _m("radPr", _m("degHide", val="1")), _m("deg"), _m("e", _math(body)))
        case Brackets(body, marks):
            ends = _m("dPr", _m("begChr", val=marks[0]), _m("endChr", val=marks[1]))
            return _m("d", ends, _m("e", _math(body)))
        case Script(base, script, raised):
            outer, inner = ("sSup", "sup") if raised else ("sSub", "sub")
            return _m(outer, _m("e", _math(base)), _m(inner, _math(script)))


def _centred(math: Math) -> Child:
    """Returns a centred formula. It opens with a space of no width, or LibreOffice may set it flush left."""
    edge = _run("\u200b", literal=False)
    return [edge, _math(math), edge]


def _run(text: str, *, literal: bool, italic: bool = False) -> Element:
    """Returns literal text: upright, with no space after a decimal comma, and never read as a command."""
    if literal:
        # LibreOffice wraps it in straight quotation marks, and does not escape those inside.
        safe = text.replace('"', "″").replace("\\", "∖")
        return _m(
            "r",
            _m("rPr", _m("nor")),
            w("rPr", w("i") if italic else None, w("noProof")),
            text_element("m:t", safe),
        )
    font = w("rPr", w("rFonts", ascii="Cambria Math", hAnsi="Cambria Math"))
    return _m("r", font, text_element("m:t", text))
