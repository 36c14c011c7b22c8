"""What every section writes with: the language, the options, and shorthands for common blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import takewhile
from typing import Any, Literal, TypeVar

from msgspec import structs, to_builtins
from msgspec.structs import replace

from reportgen.charts.specs import Chart
from reportgen.document.model.blocks import Block, Cell, Figure, Heading, Prose, Table
from reportgen.document.profiles import PROFILES, SPREADSHEET, UNLIMITED, Content
from reportgen.language.catalogue import Catalogue, Filling
from reportgen.language.rich import Span, Text, joined, literal, ref
from reportgen.language.terms import Measure, Terms
from reportgen.language.values import COUNT, P_VALUE, PERCENT, Number
from reportgen.results.base import Estimate
from reportgen.results.source import Source
from reportgen.settings import Presentation
from reportgen.storage.saving import ATTACHMENT

Item = TypeVar("Item")
Heads = Iterable[str | Text]
Line = Iterable[Cell | Text | str]  # of a table
TableRows = Iterable[Line]

# What a thesis must state, since it decides the results. The other notes are about files and columns.
_METHOD_NOTES = {
    "predicted", "replaced", "multilabel_predicted", "multilabel_replaced", "arg_max", "sigmoid", "softmax",
    "ignored", "pending", "before_forecast", "answers.extracted",
}  # fmt: skip


def catalogue_for(options: Presentation) -> Catalogue:
    document = options.document
    wordings = PROFILES[document.profile].wordings
    return Catalogue(
        document.lang,
        digits=document.digits,
        decimal=document.decimal,
        locales=document.locales,
        wordings=wordings,
        python=options.python,
    )


class Context(Terms):
    """With `complete`, long tables keep every row: they are for a spreadsheet, not a page."""

    def __init__(self, options: Presentation, *, shape: str = "", complete: bool = False) -> None:
        super().__init__(catalogue_for(options), shape=shape)
        document = options.document
        self.profile = PROFILES[document.profile]
        self.room = SPREADSHEET if complete else self.profile.room
        self.depth = document.explain or self.profile.explain
        self.intervals = "none" if document.intervals == "none" else "all"
        self.citations = document.citations or self.profile.citations
        is_on_page = not complete
        self.is_chapter = "narrative" in self.profile.keeps and is_on_page
        self.in_columns = self.profile.layout.columns > 1 and is_on_page  # as a paper is
        # A chapter says each thing once, and leaves out what an examiner skips.
        self.abridged = self.is_chapter and self.depth != "full"
        # Without formulas and worked examples: each metric is explained in a line beside its value.
        self.condensed = "sign_off" in self.profile.keeps and is_on_page and self.depth != "full"
        self.model_names: Sequence[str] = ()
        self.sections: set[str] = set()  # the names of those in this document

        self.record: bytes | None = None  # the saved result, if the document records its provenance
        self.attachment = ATTACHMENT  # the name under which a PDF carries it
        self.taught: set[str] = set()  # the metrics that an earlier part of a combined document explains
        self.signers: Sequence[str] = ()  # who signs the combined document of which this is a part
        # PDF/A-2 allows no attachment but another PDF.
        self.attaches = not (options.page.pdf_variant or "").startswith("pdf/a-2")
        # Whether the reader wants a section even though no option asked for what is in it.
        self.unasked = "optional_analyses" in self.profile.keeps or bool(document.sections)
        self.anonymous = document.anonymous
        self.auc_scale = document.auc_scale
        self.tripod = document.tripod
        self.card = options.card
        self.metric = options.metric
        # The settings that shaped the document and are not at their defaults, for its provenance.
        self.given: dict[str, Any] = to_builtins(document, enc_hook=str)
        self.given |= to_builtins(options.page, enc_hook=str)

    @property
    def contents(self) -> set[Content]:
        """The kinds of content that this document keeps: the profile's, and those that the options add."""
        derived: dict[Content, bool] = {
            "workings": not self.condensed,
            "elaborations": not self.abridged,
            "sources": not self.is_chapter,
            "reading_aids": True,
        }
        return {*self.profile.keeps, *(content for content, is_kept in derived.items() if is_kept)}

    def keeps(self, content: Content) -> bool:
        """Returns whether the document has this kind of content. To omit a block, tag it instead."""
        return content in self.contents

    def shows(self, estimate: Estimate | None) -> bool:
        """Returns whether the estimate has an interval that is printed."""
        return estimate is not None and estimate.low is not None and self.intervals != "none"

    def estimate(self, measure: Measure, estimate: Estimate) -> Text:
        if self.shows(estimate):
            return super().estimate(measure, estimate)
        return self.amount(measure, estimate.value)

    def notes(self, source: Source) -> list[Text]:
        shown = tuple(note for note in source.notes if self.keeps("sources") or note.code in _METHOD_NOTES)
        return super().notes(structs.replace(source, notes=shown))

    def p_cell(self, p: float | None, test: str) -> Cell:
        return Cell(Text([Span(self.value(P_VALUE, p), source=Number(p, P_VALUE, test))]))

    def heading(self, anchor: str, key: str, level: Literal[1, 2] = 1, /, **params: Filling) -> Heading:
        return Heading(anchor, self.t(key, **params), level)

    def topic(self, anchor: str, words: str, level: Literal[1, 2] = 1) -> Iterator[Block]:
        """Yields the heading and the teaching text of the catalogue's table `words`."""
        yield self.heading(anchor, f"{words}.heading", level)
        yield from self.teach(f"{words}.teach", "brief")

    def say(self, key: str, /, **params: Filling) -> Prose:
        """Returns the catalogue's sentence as a paragraph."""
        return Prose(self.t(key, **params))

    def teach(self, text: str | Text | None, depth: Literal["brief", "full"] = "full") -> Iterator[Prose]:
        """Yields general text, by its key or ready made, if the reader asked for that depth."""
        if text and self.depth in ("full", depth):
            yield Prose(self.t(text) if isinstance(text, str) else text, "teaching")

    def heads(self, *names: str | Text) -> list[Cell]:
        """Returns a header row. A bare name is looked up under `report.heads`."""
        texts = (name if isinstance(name, Text) else self.t(_head_key(name)) for name in names)
        return [Cell(text) for text in texts]

    def cell(self, measure: Measure, estimate: Estimate | float | None, *, interval: bool = False) -> Cell:
        """Returns a value, with its interval beneath it if wanted."""
        if not isinstance(estimate, Estimate):
            return Cell(self.number(measure, estimate))
        return Cell(
            self.number(measure, estimate.value), self.interval(measure, estimate if interval else None)
        )

    def cells(self, measure: Measure, estimate: Estimate | None, *, bold: bool = False) -> list[Cell]:
        """Returns a value, and its interval beside it."""
        return [self.cell(measure, estimate).bolded(bold), Cell(self.interval(measure, estimate))]

    def count_cell(self, count: float | None) -> Cell:
        return self.cell(COUNT, count)

    def share_cell(self, share: float | None) -> Cell:
        return self.cell(PERCENT, share)

    def table(
        self,
        key: str,
        caption: str | Text,
        heads: Heads,
        rows: TableRows,
        *notes: Text | None,
        footer: TableRows = (),
        align: str = "l",
    ) -> Table:
        """Returns a table, whose columns past `align` are set right. `caption` and `heads` may be keys."""
        header = self.heads(*heads)
        body, totals = (
            [[item if isinstance(item, Cell) else text_cell(item) for item in row] for row in part]
            for part in (rows, footer)
        )
        caption = caption if isinstance(caption, Text) else self.t(caption)
        return Table(key, caption, [header], body, align.ljust(len(header), "r"), totals, joined(notes))

    def figure(self, key: str, words: str, chart: Chart, /, **params: Filling) -> Figure:
        """Returns a figure, with the catalogue's `WORDS_caption` and `WORDS_alt`."""
        return Figure(
            key, self.t(f"{words}_caption", **params), self.t.plain(f"{words}_alt", **params), chart
        )

    def most(self, limit: int) -> int:
        """Returns the limit on a page, and no limit in a spreadsheet."""
        return limit if self.room.paged else UNLIMITED

    def at_most(self, items: Sequence[Item], limit: int) -> Sequence[Item]:
        return items[: self.most(limit)]

    def cut(self, key: str, shown: Sized, whole: Sized) -> Text | None:
        """Returns the sentence that says how many were left out, if any were."""
        if len(shown) == len(whole):
            return None
        return self.t(key, shown=len(shown), count=len(whole), classes=len(whole))

    def refs(self, blocks: Iterable[Table | Figure]) -> Text:
        return self.t.listing([ref(block.key) for block in blocks])

    def ends(self, key: str, values: Mapping[str, float | None]) -> dict[str, Text]:
        """Returns a metric's `low` and `high` values, and the names that are `lowest` and `highest`."""
        order = rising(values)
        low, high = (self.number(key, values[name]) for name in (order[0], order[-1]))

        def alike(names: Iterable[str], end: Text) -> Text:
            tied = set(takewhile(lambda name: self.value(key, values[name]) == str(end), names))
            return self.quoted_list(name for name in values if name in tied)

        lowest, highest = alike(order, low), alike(reversed(order), high)
        return {"low": low, "high": high, "lowest": lowest, "highest": highest}

    def level(self, key: str, values: Mapping[str, float | None]) -> bool:
        """Returns whether the defined values all print alike, so that there is no range to speak of."""
        defined = [value for value in values.values() if value is not None]
        return not defined or self.value(key, min(defined)) == self.value(key, max(defined))

    def narrowed(self, table: Table) -> Table:
        """Returns the table, on a narrow page with its second column moved under the first."""
        if not self.room.narrow:
            return table
        header, rows, footer = (
            [[replace(first, beneath=second.text), *rest] for first, second, *rest in part]
            for part in (table.header, table.rows, table.footer)
        )
        return replace(table, header=header, rows=rows, footer=footer, align=table.align[0] + table.align[2:])


def _head_key(name: str) -> str:
    return name if "." in name else f"report.heads.{name}"


def rising(values: Mapping[str, float | None]) -> list[str]:
    """Returns the names whose value is defined, the lowest first."""
    defined = {name: value for name, value in values.items() if value is not None}
    return sorted(defined, key=defined.__getitem__)


def none_some_or_all(count: int, total: int) -> str:
    """Returns "none", "some" or "all", for the key of a sentence on so many of a total."""
    if not count:
        return "none"
    return "all" if count == total else "some"


def known(value: float | None) -> float:
    """Returns a value that the caller knows to be defined, so that its type is `float`."""
    assert value is not None
    return value


def text_cell(text: str | Text) -> Cell:
    return Cell(literal(text))


def paragraph(*sentences: Text | None, lead: bool = False) -> Prose:
    """Returns the sentences as one paragraph, passing over those that are None."""
    return Prose(joined(sentences), "lead" if lead else "body")


def point(estimate: Estimate | None) -> tuple[float, float, float] | None:
    """Returns an estimate as (value, low, high) for a chart, or None if it is undefined."""
    if estimate is None or estimate.value is None:
        return None
    value, low, high = estimate.value, estimate.low, estimate.high
    return value, value if low is None else low, value if high is None else high
