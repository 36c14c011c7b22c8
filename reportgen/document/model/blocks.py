"""The few kinds of block that a document is made of, and that every renderer knows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import field
from msgspec.structs import replace

from reportgen.charts.specs import Chart, Style
from reportgen.document.model.math import Math
from reportgen.frozen import Frozen
from reportgen.language.numbers import Numbers
from reportgen.language.rich import Span, Text
from reportgen.language.values import Label, Number
from reportgen.results.base import Severity
from reportgen.settings.document import Profile
from reportgen.settings.page import Paper


class Tagged(Frozen, kw_only=True):
    # The kinds of content that a profile must keep to show the block.
    contents: frozenset[str] = frozenset()


class Heading(Tagged):
    key: str
    text: Text
    level: Literal[1, 2, 3] = 1  # the third has no number
    number: str = ""  # "3", "4.2.1" or "A"; filled in when the document is numbered


class Prose(Tagged):
    """A `lead` is set larger, a `note` smaller, and `code` as a command to copy.

    `teaching` is general text that holds no result, and reads well wherever it is moved. A `reference`
    is an entry of the reference list.
    """

    text: Text
    role: Literal["body", "lead", "note", "code", "teaching", "reference"] = "body"


class Bullets(Tagged):
    items: Sequence[Text]


class Callout(Tagged):
    """A finding. `label` names the severity in words."""

    severity: Severity
    label: Text
    title: Text
    text: Text
    verdict: bool = False  # on the requirements: the first block, which is set under the title


class Cell(Frozen):
    """The spans of its text carry the numbers and intervals that they print."""

    text: Text = field(default_factory=Text)
    beneath: Text = field(default_factory=Text)  # smaller, on a line below: an interval or a share
    span: int = 1  # columns
    shade: float | None = None  # 0 to 1
    # Value, low, high and baseline on a 0 to 1 scale; only HTML and PDF draw it, in a cell with no text.
    bar: tuple[float | None, float, float, float | None] | None = None
    failed: bool = False  # it breaks a requirement

    @property
    def value(self) -> float | None:
        return next((span.source.value for span in self.text if isinstance(span.source, Number)), None)

    @property
    def detail(self) -> str:
        return str(self.beneath)

    def bolded(self, wanted: bool = True) -> "Cell":
        return replace(self, text=self.text.bolded()) if wanted else self


class Numbered(Tagged, kw_only=True):
    number: Label | None = None  # filled in when the document is numbered

    @property
    def label(self) -> str:
        """ "Tabel 4.1", or for a formula "(4.1)"."""
        return str(self.number or "")


class Table(Numbered):
    """The first cell of each row is its heading. `align` has an l, c or r for each column.

    A table without a caption has no number. `footer` rows (totals, averages) stand under a rule.
    """

    key: str  # stable, and safe as a file name
    caption: Text
    header: Sequence[Sequence[Cell]]
    rows: Sequence[Sequence[Cell]]
    align: str
    footer: Sequence[Sequence[Cell]] = ()
    note: Text = field(default_factory=Text)
    role: Literal["data", "headline", "matrix", "signature"] = "data"
    chart: Chart | None = None  # the same content as a picture, for --figures
    unshaded_note: Text | None = None  # stands in for `note` in a format that shows no shading


class Figure(Numbered):
    key: str  # stable, and safe as a file name
    caption: Text
    alt: str
    chart: Chart


class Formula(Numbered):
    """Each line is a `Row` that may be broken before a top-level operator. One with a key is numbered."""

    lines: Sequence[Math]
    key: str = ""
    role: Literal["body", "teaching"] = "body"  # as for `Prose`


class Widget(Tagged):
    """Interactive, so only on screen: `templates/widgets/NAME.html.j2`, filled with `data`."""

    name: str
    data: Mapping[str, Any]


Block = Heading | Prose | Bullets | Callout | Table | Figure | Formula | Widget


def spans_of(blocks: Iterable[Block]) -> Iterator[Span]:
    """Yields everything that the blocks say in words, in reading order."""
    for block in blocks:
        match block:
            case Heading() | Prose():
                yield from block.text
            case Bullets():
                yield from (span for item in block.items for span in item)
            case Callout():
                yield from (*block.title, *block.text)
            case Figure():
                yield from block.caption
            case Table():
                cells = (cell for row in (*block.header, *block.rows, *block.footer) for cell in row)
                yield from block.caption
                yield from (span for cell in cells for span in (*cell.text, *cell.beneath))
                yield from block.note


def printed_metrics(blocks: Iterable[Block]) -> set[str]:
    """Returns the keys of the metrics whose values the blocks print."""
    values = (span.source for span in spans_of(blocks))
    return {value.unit.metric for value in values if isinstance(value, Number) and value.unit.metric}


PAPERS = {"a4": (21.0, 29.7), "letter": (21.59, 27.94)}  # cm
COLUMN_GAP = 0.6  # cm


class Layout(Frozen):
    profile: Profile = "standard"
    look: Literal["", "thesis", "paper", "brief"] = ""  # the styles that are laid over the usual ones
    paper: Paper = "a4"
    margins: tuple[float, float, float, float] = (2.0, 2.0, 2.2, 2.0)  # cm: top, right, bottom, left
    font: str | None = None  # None: Times-like if `charts.serif`, else the format's own sans serif
    font_size: float = 10.0
    spacing: float = 1.15  # as in Word, where 1 is single spacing
    chapter: int | None = None
    cover: bool = False
    lists: bool = False  # of contents, tables and figures, on pages of their own
    contents: bool = False  # a short list of the sections, under the title
    columns: int = 1
    charts: Style = field(default_factory=Style)

    @property
    def text_width(self) -> float:
        """Of one column, in points."""
        between = COLUMN_GAP * (self.columns - 1)
        return (
            (PAPERS[self.paper][0] - self.margins[1] - self.margins[3] - between) / self.columns * 72 / 2.54
        )


class Document(Frozen):
    title: Text
    blocks: Sequence[Block]
    lang: str = "en"
    locale: str = "en-GB"
    kicker: str = ""  # above the title: "BAB IV"
    byline: Sequence[str] = ()  # under the title: author, model, date
    author: str = ""
    time: datetime | None = None  # for the file's metadata; None when anonymous
    logo: bytes | None = None  # PNG
    footer: Sequence[str] = ()  # lines for the foot of every page, in place of the title
    attachments: Mapping[str, bytes] = field(default_factory=dict)  # by name, for a format that holds files
    works: Sequence[str] = ()  # the keys of those cited, whether or not the citations are printed
    layout: Layout = field(default_factory=Layout)
    numbers: Numbers = field(default_factory=Numbers)
    # For what a renderer adds by itself.
    words: Mapping[str, str] = field(default_factory=dict)
    glossary: Mapping[str, str] = field(default_factory=dict)  # by a metric's name in lower case

    @property
    def verdict(self) -> Callout | None:
        return next(
            (block for block in self.blocks[:1] if isinstance(block, Callout) and block.verdict), None
        )

    @property
    def lists_references(self) -> bool:
        return any(isinstance(block, Prose) and block.role == "reference" for block in self.blocks)
