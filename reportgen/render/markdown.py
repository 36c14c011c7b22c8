"""A document as GitHub-flavoured Markdown, with its figures in a folder beside it."""

import re
from itertools import groupby
from urllib.parse import quote

from reportgen.document.model.blocks import Document
from reportgen.document.model.math import Math, linear
from reportgen.language.rich import Span, Text
from reportgen.render.exports import figure_files
from reportgen.render.grid import single_header, spread, static_blocks, unshaded_note
from reportgen.render.latex.equations import tex_math
from reportgen.render.templating import environment, template_errors
from reportgen.settings.page import PageSettings

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|~&#]
    | (?<![^\W_])_ | _(?![^\W_])   # inside a word it is no emphasis
    | ^[-+] | !$                   # a list; an image, if a link follows
    | :(?=//) | (?<=www)\.         # a link""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# GitHub finds mentions, issues and emoji after reading the escapes, so an invisible joiner parts them.
_SHORTCUT = re.compile(r"@(?=\S)|#(?=\d)|\bGH-(?=\d)|(?<!\d):(?=[\w+\\-]+:)", re.IGNORECASE)


def escaped(text: str) -> str:
    """Returns the text on one line, escaped so that it shows as it is, in a table too."""
    line = re.sub(r"[ \t\r\n]+", " ", text)
    words = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line.strip(" ")))
    # Between two escaped dollar signs GitHub still sees maths.
    words = _SHORTCUT.sub(r"\g<0>&NoBreak;", words).replace("$", "<span>$</span>")
    return line.replace(line.strip(" "), words, 1)


def markdown(document: Document, options: PageSettings, folder: str) -> tuple[str, dict[str, bytes]]:
    """Returns the Markdown, and its pictures by file name."""
    pictures = figure_files(document, "png", tables=False)
    if document.logo:
        pictures["logo.png"] = document.logo
    jinja = environment(options.templates)
    jinja.filters.update(md=rich, linear=linear, math=_math)
    with template_errors():
        text = jinja.get_template("report.md.j2").render(
            document=document,
            blocks=static_blocks(document),
            folder=quote(folder),
            kind=lambda block: type(block).__name__.lower(),
            single_header=single_header,
            spread=spread,
            note=unshaded_note,
            fence=_fence,
        )
    return text.strip() + "\n", pictures


def rich(text: Text | str) -> str:
    """Returns text with its emphasis as Markdown."""
    if isinstance(text, str):
        return escaped(text)
    runs = groupby(text, lambda span: (span.italic, span.bold, span.code))
    spans = [Span("".join(span.text for span in run), *style) for style, run in runs]
    written = ""
    for span, following in zip(spans, [*spans[1:], Span(" ")], strict=False):
        written += _emphasised(span, written[-1:] or " ", following.text[:1])
    return written


def _emphasised(span: Span, before: str, after: str) -> str:
    """Returns a span with its emphasis. `before` and `after` are the characters beside it."""
    core = span.text.strip()
    if not core or not (span.italic or span.bold or span.code):
        return escaped(span.text)
    lead, _, trail = span.text.partition(core)
    inner = _code(core) if span.code else escaped(core)
    # Asterisks count as emphasis only between the right neighbours; tags always do.
    edges = ((lead or before, inner[0]), (trail or after, inner[-1]))
    if all(
        outer.isspace() or outer in "()“”,.;:" or (edge.isalnum() and outer != "*") for outer, edge in edges
    ):
        stars = "*" * (span.italic + 2 * span.bold)
        return f"{lead}{stars}{inner}{stars}{trail}"
    for tag, wanted in (("i", span.italic), ("b", span.bold)):
        inner = f"<{tag}>{inner}</{tag}>" if wanted else inner
    return lead + inner + trail


def _code(text: str) -> str:
    if "`" in text or "|" in text:
        return f"<code>{escaped(text)}</code>"
    return f"`{' '.join(text.split())}`"


def _fence(text: str) -> str:
    """Returns a code fence longer than any run of backticks in the text."""
    return "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))


def _math(line: Math) -> str:
    """Returns a formula in TeX, or nothing if a name holds a character that GitHub cannot escape there."""
    return "" if re.search(r"[\\{}$&#_~`<>\n]", linear(line)) else tex_math(line, str)
