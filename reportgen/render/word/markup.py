"""The smallest pieces of WordprocessingML. Word refuses properties that are out of the schema's order."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from reportgen.language.rich import Span

Child = Element | Iterable["Child"] | None

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
# A line break, or the hyphen in a name such as ROUGE-L, which must not leave one letter on the next line.
_MARKED = re.compile(r"(\n|(?<=[A-Z])-(?=[A-Z\d]\b))")
_MARKS = {"\n": "br", "-": "noBreakHyphen"}


def node(tag: str, /, *children: Child, **attributes: object) -> Element:
    """Returns an XML element. Children may be nested in lists, and None is left out."""
    element = Element(tag, {name: str(value) for name, value in attributes.items()})
    element.extend(flatten(children))
    return element


def leaf(tag: str, text: str) -> Element:
    element = Element(tag)
    element.text = text
    return element


def flatten(children: Iterable[Child]) -> Iterable[Element]:
    for child in children:
        if isinstance(child, Element):
            yield child
        elif child is not None:
            yield from flatten(child)


def w(tag: str, /, *children: Child, **attributes: object) -> Element:
    """Returns an element whose tag and attributes are in Word's main namespace."""
    element = node(f"w:{tag}", *children)
    element.attrib = {f"w:{name}": str(value) for name, value in attributes.items()}
    return element


def flag(tag: str, wanted: object) -> Element | None:
    """Returns the empty element `tag` if it is wanted."""
    return w(tag) if wanted else None


def text_element(tag: str, text: str) -> Element:
    element = leaf(tag, text)
    element.set("xml:space", "preserve")
    return element


def twips(points: float) -> int:
    return round(points * 20)


def font_size(points: float) -> list[Element]:
    return [w(tag, val=round(points * 2)) for tag in ("sz", "szCs")]


def border(side: str, points: float, colour: str, space: int = 0) -> Element:
    return w(side, val="single", sz=round(points * 8), space=space, color=colour)


def fill(colour: str) -> Element:
    return w("shd", val="clear", color="auto", fill=colour)


def paragraph(style: str, *content: Child, keep: bool = False, properties: Child = None) -> Element:
    """Returns a paragraph. With `keep`, it stays on the page of the next one."""
    return w("p", w("pPr", w("pStyle", val=style), flag("keepNext", keep), properties), content)


def run(span: Span | str, style: str = "", properties: Child = None) -> Element:
    """Returns a run of text with its emphasis and line breaks."""
    if isinstance(span, str):
        span = Span(span)
    style = "InlineCode" if span.code else style
    run_properties = w(
        "rPr",
        w("rStyle", val=style) if style else None,
        flag("b", span.bold),
        flag("i", span.italic),
        properties,
    )
    # Right-to-left names would otherwise drag the numbers beside them out of order.
    text = f"{span.text}\u200e" if _RIGHT_TO_LEFT.search(span.text) else span.text
    pieces = [
        w(_MARKS[piece]) if index % 2 else text_element("w:t", piece)
        for index, piece in enumerate(_MARKED.split(text))
    ]
    return w("r", run_properties if len(run_properties) else None, pieces)


def tab() -> Element:
    return w("r", w("tab"))


def field_start(instruction: str, run_properties: Element | None = None) -> list[Element]:
    steps = (
        w("fldChar", fldCharType="begin"),
        text_element("w:instrText", f" {instruction} "),
        w("fldChar", fldCharType="separate"),
    )
    return [w("r", run_properties, step) for step in steps]


def field_end(run_properties: Element | None = None) -> Element:
    return w("r", run_properties, w("fldChar", fldCharType="end"))


def field(instruction: str, shown: Element) -> list[Element]:
    """Returns a field's runs. `shown` stands for the field until it is updated."""
    run_properties = next((child for child in shown if child.tag == "w:rPr"), None)
    return [*field_start(instruction, run_properties), shown, field_end(run_properties)]
