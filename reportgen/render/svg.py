"""A chart's SVG, made fit to stand inside a page beside other charts."""

import re
from collections.abc import Callable
from dataclasses import replace
from xml.etree import ElementTree

from markupsafe import Markup

from reportgen.charts import palette
from reportgen.charts.pool import inline_svgs
from reportgen.document.model.blocks import Document, Figure

_THEMED = {palette.INK: "ink", palette.MUTED: "muted", palette.GRID: "grid", palette.PAPER: "paper"} | {
    colour: f"tone{index}" for index, colour in enumerate(palette.COLOURS)
}
_COLOUR = re.compile("|".join(_THEMED))
_LONG_DECIMALS = re.compile(r"(\.\d\d)\d+")
_JOINING_SCRIPT = re.compile("[\u0590-\u109f\u1780-\u1cff\ua800-\uabff]")
_FONT = re.compile(r"font-family: [^;]*")


def figures(document: Document, *, themed: bool, font: str) -> Callable[[], dict[str, Markup]]:
    """Starts drawing; the function returned gives each figure by its key.

    `themed` colours follow the page's light or dark theme.
    """
    blocks = [block for block in document.blocks if isinstance(block, Figure)]
    charts = [block.chart for block in blocks]
    # WeasyPrint sets SVG text letter by letter, which would reverse Arabic and break up Devanagari.
    outlined = not themed and bool(_JOINING_SCRIPT.search(repr(charts)))
    drawn = inline_svgs(charts, replace(document.layout.charts, outlined=outlined))
    return lambda: {b.key: _inlined(svg, b, themed, font) for b, svg in zip(blocks, drawn(), strict=True)}


def _inlined(svg: bytes, figure: Figure, themed: bool, font: str) -> Markup:
    root = ElementTree.fromstring(svg)
    for element in list(root.iter()):
        element.tag = element.tag.partition("}")[2]
        # matplotlib's style sheet would apply to the whole page.
        element[:] = [child for child in element if not child.tag.endswith("}style")]
        element.tail = None
        if element.tag != "text":
            element.text = None
        if element.tag == "g":
            element.attrib.pop("id", None)
        element.attrib = {
            name.rpartition("}")[2]: _attribute(name, value, figure.key, themed, font)
            for name, value in element.attrib.items()
        }
    inches = float(root.attrib.pop("width").removesuffix("pt")) / 72
    del root.attrib["height"]
    root.attrib |= {"role": "img", "aria-label": figure.alt, "style": f"--inches: {inches:.2f}"}
    root.attrib |= {"stroke-linejoin": "round"}
    title = ElementTree.Element("title")
    title.text = figure.alt
    root.insert(0, title)
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _attribute(name: str, value: str, key: str, themed: bool, font: str) -> str:
    if name == "style":
        value = value.replace("url(#", f"url(#{key}-")
        value = _FONT.sub(lambda _: "" if themed else f"font-family: {font}", value)
        return _COLOUR.sub(lambda colour: f"var(--{_THEMED[colour[0]]})", value) if themed else value
    if name == "id":
        return f"{key}-{value}"
    if name == "clip-path" or name.endswith("href"):
        return value.replace("#", f"#{key}-")
    return value if "scale" in value else " ".join(_LONG_DECIMALS.sub(r"\1", value).split())
