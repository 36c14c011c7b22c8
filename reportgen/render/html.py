"""A document as one HTML file that needs nothing else."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal

from markupsafe import Markup, escape
from msgspec.structs import replace

from reportgen.charts.fonts import SANS, package_folder
from reportgen.charts.palette import shade
from reportgen.document.model.blocks import Block, Document, Figure, Formula, Heading, Layout, Table
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Root, Row, Script, linear
from reportgen.language.rich import Span, Text
from reportgen.language.values import Number
from reportgen.render import svg
from reportgen.render.templating import CompiledTemplates, environment, template_errors
from reportgen.settings.page import PageSettings

# Neither an interval nor "p < 0.001" is broken over two lines.
_P_VALUE = re.compile(r"(<i>p</i>) (=|&lt;) ")
_RANGE = re.compile(r"\b\d[\d.,]{0,20}%?–\d[\d.,]{0,20}%?")
# Nor is a short name such as ROUGE-L, F1-score or t-test, at its hyphen.
_SYMBOL_AND_WORD = re.compile(r"<i>[a-z]</i>-[a-z]+")
_HYPHENATED = re.compile(r"(?<![\w-])[A-Z][A-Z\d]{0,5}-\w{1,5}(?![\w-])")
# Only cells with such a word may break anywhere: measuring every cell that way slows a PDF by a fifth.
_LONG_WORD = re.compile(r"[^\s–]{19}")
_LEAST_SORTED = 8  # rows
_LONGEST_PHRASE = 40  # characters
_SANS = (SANS, "Source Sans 3", "Segoe UI", "Roboto", "Helvetica Neue", "Noto Sans", "Arial", "sans-serif")
_SERIF = ("Times New Roman", "Liberation Serif", "Tinos", "STIXGeneral", "serif")


def html(
    document: Document,
    settings: PageSettings,
    *,
    medium: Literal["screen", "pdf"] = "screen",
    template: str = "report.html.j2",
    extra: Mapping[str, Any] = {},
) -> str:
    """Returns the page. `template` may extend `report.html.j2`, and gets `extra` among its variables."""
    document = replace(document, blocks=[*_with_unique_keys(document.blocks)])
    layout = document.layout
    font = _font_stack(layout)
    charts = svg.figures(document, themed=medium == "screen", font=font)
    blocks = document.blocks
    jinja = environment(settings.templates)
    if not settings.templates:
        jinja.bytecode_cache = CompiledTemplates(package_folder("reportgen.templates"))
    jinja.filters.update(rich=_rich, math=_math, linear=linear, css_string=_css_string)
    jinja.tests["long_worded"] = lambda text: bool(_LONG_WORD.search(str(text)))
    with template_errors():
        # Compiled now, while the charts are being drawn.
        page, _ = jinja.get_template(template), jinja.get_template("blocks.html.j2")
        return page.render(
            document=document,
            layout=layout,
            medium=medium,
            font=Markup(font),
            stylesheet=lambda name: stylesheet(name, settings),
            house_style=_safe_css(Path(settings.css).read_text("utf-8-sig", "replace"))
            if settings.css
            else "",
            logo=base64.b64encode(document.logo).decode() if document.logo else "",
            charts=charts(),
            shade=lambda share: shade(share, layout.charts.ink_only),
            kind=lambda block: type(block).__name__.lower(),
            sortable=_sortable,
            explained=_ends_in_sentences,
            naming_columns=_row_header_count,
            headings=[block for block in blocks if isinstance(block, Heading)],
            tables=[block for block in blocks if isinstance(block, Table) and block.label],
            figures=[block for block in blocks if isinstance(block, Figure)],
            **extra,
        )


def _with_unique_keys(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yields the blocks, renaming a heading whose key is taken, since keys become ids."""
    taken = {block.key for block in blocks if isinstance(block, Table | Figure | Formula)}
    for block in blocks:
        if isinstance(block, Heading):
            keys = chain([block.key], (f"{block.key}-{n}" for n in count(2)))
            block = replace(block, key=next(key for key in keys if key not in taken))
            taken.add(block.key)
        yield block


def _sortable(table: Table) -> bool:
    """Whether a table is long and has numbers of one unit in each column; unlike metrics have no order."""
    if table.role != "data" or len(table.rows) < _LEAST_SORTED or not table.header:
        return False
    if any(len(row) != len(table.align) for row in (table.header[-1], *table.rows)):
        return False
    units = (
        {span.source.unit for cell in column for span in cell.text if isinstance(span.source, Number)}
        for column in zip(*table.rows, strict=True)
    )
    return max(map(len, units)) == 1


def _ends_in_sentences(table: Table) -> bool:
    """Whether a table is a few columns and then one of sentences, which on a phone go under their row."""
    sentences = sum(len(str(row[-1].text)) > _LONGEST_PHRASE for row in table.rows)
    plain = all(len(row) == len(table.align) for row in (*table.header, *table.rows, *table.footer))
    return plain and 3 <= len(table.align) <= 4 and 2 * sentences >= len(table.rows)


def _row_header_count(table: Table) -> int:
    """Returns how many columns it takes to name a row of figures: three for a grid of three factors."""
    count = len(table.align) - len(table.align.lstrip("l"))
    if count < 2 or set(table.align[count:]) != {"r"}:
        return 1
    if any(cell.span > 1 for row in (*table.header, *table.rows, *table.footer) for cell in row[:count]):
        return 1
    return count if len({str(row[0].text) for row in table.rows}) < len(table.rows) else 1


def stylesheet(name: str, settings: PageSettings) -> Markup:
    """Returns a CSS or JavaScript file from the templates, safe to stand inside a page."""
    jinja = environment(settings.templates)
    assert jinja.loader
    return _safe_css(jinja.loader.get_source(jinja, name)[0])


def _safe_css(css: str) -> Markup:
    return Markup(css.replace("</", "<\\/"))


def _css_string(text: object) -> Markup:
    return Markup(
        '"' + "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x} " for c in str(text)) + '"'
    )


def _font_stack(layout: Layout) -> str:
    chosen = [str(_css_string(layout.font))] if layout.font else []
    *names, generic = _SERIF if layout.charts.serif else _SANS
    return ", ".join([*chosen, *(f"'{name}'" for name in names), generic])


def _rich(text: Text) -> Markup:
    markup = _P_VALUE.sub("\\1\u00a0\\2\u00a0", "".join(map(_span, text)))
    return Markup(_SYMBOL_AND_WORD.sub(r'<span class="whole">\g<0></span>', markup))


def _span(span: Span) -> str:
    markup = str(escape(span.text))
    markup = _RANGE.sub(r'<span class="whole">\g<0></span>', markup) if "–" in markup else markup
    markup = _HYPHENATED.sub(r'<span class="whole">\g<0></span>', markup) if "-" in markup else markup
    # Right-to-left names would otherwise drag the numbers beside them out of order.
    isolated = not markup.isascii() and any("\u0590" <= c <= "\u08ff" for c in markup)
    for tag, wanted in (("bdi", isolated), ("code", span.code), ("i", span.italic), ("b", span.bold)):
        if wanted:
            markup = f"<{tag}>{markup}</{tag}>"
    if span.whole:
        markup = f'<span class="shortened" title="{escape(span.whole)}">{markup}</span>'
    return f'<a class="ref" href="#{escape(span.ref)}">{markup}</a>' if span.ref else markup


def _math(math: Math) -> Markup:
    """Returns a formula as HTML, with fractions set by CSS since WeasyPrint does not lay out MathML."""

    def part(node: Math, name: str) -> str:
        return f'<span class="{name}">{_math(node)}</span>'

    match math:
        case Atom("operator", text):
            markup = f' <span class="op">{escape(text)}</span>&nbsp;'
        case Atom(kind, text, italic):
            markup = _span(Span(text, italic=italic or kind == "variable"))
        case Row(items):
            markup = "".join(map(_math, items))
        case Fraction(top, bottom):
            markup = f'<span class="frac">{part(top, "top")}{part(bottom, "bottom")}</span>'
        case Root(body):
            markup = "√" + part(body, "radicand")
        case Brackets(body, marks):
            size = "tall" if _has_fraction(body) else "plain"
            opening, closing = (part(Atom("sign", mark), size) for mark in marks)
            markup = f"{opening}{_math(body)}{closing}"
        case Script(base, script, raised):
            tag = "sup" if raised else "sub"
            markup = f"{_math(base)}<{tag}>{_math(script)}</{tag}>"
    return Markup(markup)


def _has_fraction(math: Math) -> bool:
    return isinstance(math, Fraction) or (isinstance(math, Row) and any(map(_has_fraction, math.items)))
