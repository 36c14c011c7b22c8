"""A chart's SVG, made small and fit to stand inside a page beside other charts."""

import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, tostring

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from msgspec.structs import replace

from reportgen.charts import palette
from reportgen.charts.labels import TICK_SIZE
from reportgen.charts.pool import inline_svgs
from reportgen.charts.readings import tooltips
from reportgen.charts.specs import Drawing, Style
from reportgen.document.model.blocks import Document, Figure, Widget

_THEMED = {palette.INK: "ink", palette.MUTED: "muted", palette.GRID: "grid", palette.PAPER: "paper"} | {
    colour: f"tone{index}" for index, colour in enumerate(palette.COLOURS)
}
_CHART = Markup("<div class=\"chart\" data-readings='{}'>{}</div>")
_COLOUR = re.compile("|".join(_THEMED))
_LONG_DECIMALS = re.compile(
    r"(?<=\d\d\.\d)\d+|(?<=\.\d\d)\d+"
)  # a place needs one; the outline of a marker two
_PATH_FILLER = re.compile(r"\s+(?=[A-Za-z])|(?<=[A-Za-z])\s+")
_JOINING_SCRIPT = re.compile("[\u0590-\u109f\u1780-\u1cff\ua800-\uabff]")


def figures(document: Document, *, themed: bool, font: str) -> Callable[[], dict[str, Markup]]:
    """Starts drawing; the function returned gives each figure by its key.

    `themed` charts are for a screen: their colours follow its theme, and a wide one has a narrow twin.
    """
    shown = (
        block.data.get("figure") if themed and isinstance(block, Widget) else block
        for block in document.blocks
    )
    blocks = [block for block in shown if isinstance(block, Figure)]
    charts = [block.chart for block in blocks]
    # WeasyPrint sets SVG text letter by letter, which would reverse Arabic and break up Devanagari.
    outlined = not themed and bool(_JOINING_SCRIPT.search(repr(charts)))
    style = replace(document.layout.charts, outlined=outlined)
    drawn = inline_svgs(charts, style, screen=themed)
    tooltip_data = [tooltips(chart, document.numbers, document.words) if themed else None for chart in charts]

    def inlined(figure: Figure, drawings: list[Drawing], values: object) -> Markup:
        fits = ("roomy", "narrow") if len(drawings) > 1 else ("only",)
        pairs = zip(drawings, fits, strict=True)
        svgs = Markup(
            "".join(
                _inline_svg(drawing, fit, figure, style, None if themed else font) for drawing, fit in pairs
            )
        )
        return _CHART.format(htmlsafe_json_dumps(values, separators=(",", ":")), svgs) if themed else svgs

    def wait() -> dict[str, Markup]:
        finished = zip(blocks, drawn(), tooltip_data, strict=True)
        return {figure.key: inlined(figure, drawings, values) for figure, drawings, values in finished}

    return wait


def _inline_svg(drawing: Drawing, fit: str, figure: Figure, style: Style, font: str | None) -> str:
    """Returns a drawing as an <svg> element.

    Without a `font` it is for a screen, and takes the page's font and colours.
    """
    # What most of the text has in common is said once.
    shared = (f"font-size: {style.points(TICK_SIZE):g}px", f"fill: {palette.INK}", "text-anchor: middle")
    look = "; ".join([*shared, f"font-family: {font}"]) if font else _with_css_variables("; ".join(shared))
    root = _minify(fromstring(drawing.svg), f"{figure.key}-{fit}", shared, not font)
    root.attrib = {
        "class": fit,
        "viewBox": root.attrib["viewBox"],
        "role": "img",
        "aria-label": figure.alt,
        "style": f"--inches: {drawing.inches:.2f}; stroke-linejoin: round; {look}",
    }
    if font:  # a tagged PDF takes its text from here; a browser would show it over the chart's values
        root.insert(0, Element("title"))
        root[0].text = figure.alt
    else:
        root.set("data-panels", str([[float(f"{n:.10g}") for n in panel] for panel in drawing.panels]))
    return tostring(root, encoding="unicode")


def _minify(element: Element, key: str, shared: tuple[str, ...], themed: bool) -> Element:
    """Returns the element without namespaces, shared styles or long decimals, its ids prefixed by `key`."""
    element.tag, element.tail = element.tag.partition("}")[2], None
    element.text = element.text if element.tag == "text" else None
    given, element.attrib = element.attrib, {}
    for name, value in given.items():
        if name == "style":
            value = _style(value, shared if element.tag == "text" else (), themed).replace("(#", f"(#{key}-")
        elif name == "id":
            value = "" if element.tag == "g" else f"{key}-{value}"
        elif name == "clip-path" or name.endswith("href"):
            value = value.replace("#", f"#{key}-")
        elif "scale" not in value:
            value = "" if value.startswith(("rotate(0 ", "rotate(-0 ")) else _LONG_DECIMALS.sub("", value)
        if value:
            element.set(name.rpartition("}")[2], _PATH_FILLER.sub("", value) if name == "d" else value)
    # matplotlib's style sheet would apply to the whole page.
    children = [_minify(child, key, shared, themed) for child in element if not child.tag.endswith("}style")]
    element[:] = [
        kept for child in children for kept in (child if child.tag == "g" and not child.attrib else [child])
    ]
    return element


@lru_cache(maxsize=1024)
def _style(style: str, inherited: tuple[str, ...], themed: bool) -> str:
    """Returns a style attribute without the rules that are inherited, and without spaces."""
    rules = (
        rule for rule in style.split("; ") if rule not in inherited and not rule.startswith("font-family")
    )
    return (
        (_with_css_variables("; ".join(rules)) if themed else "; ".join(rules))
        .replace(": ", ":")
        .replace("; ", ";")
    )


def _with_css_variables(style: str) -> str:
    return _COLOUR.sub(lambda colour: f"var(--{_THEMED[colour[0]]})", style)
