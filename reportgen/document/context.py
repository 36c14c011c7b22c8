"""What every section writes with: the language, the options, and shorthands for common blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeVar

from reportgen.document.model.blocks import Cell, Heading, Prose, Table
from reportgen.results.base import Estimate
from reportgen.settings import Presentation
from reportgen.text.catalogue import Catalogue, Filling
from reportgen.text.rich import Text, joined, literal
from reportgen.text.terms import Measure, Terms
from reportgen.text.values import COUNT, PERCENT

Item = TypeVar("Item")
Rows = Iterable[Iterable[Cell | Text | str]]


def catalogue_for(options: Presentation) -> Catalogue:
    return Catalogue(
        options.document.lang,
        digits=options.document.digits,
        decimal=options.document.decimal,
        locales=options.document.locales,
    )


class Context(Terms):
    """With `complete`, long tables keep every row: they are for a spreadsheet, not a page."""

    def __init__(self, options: Presentation, *, multilabel: bool = False, complete: bool = False) -> None:
        super().__init__(catalogue_for(options), multilabel=multilabel)
        self.options = options
        self.complete = complete
        self.thesis = options.document.profile == "thesis"
        self.brief = options.document.profile == "brief"
        self.depth = options.document.explain or ("none" if self.brief else "full")
        # The metrics whose intervals have been printed so far, by method, for the appendix.
        self.methods: dict[str, dict[str, None]] = {}

    def interval(self, key: Measure, estimate: Estimate | None) -> Text:
        if estimate and estimate.method and isinstance(key, str):
            self.methods.setdefault(estimate.method, {})[key] = None
        return super().interval(key, estimate)

    def heading(self, anchor: str, key: str, level: Literal[1, 2] = 1, /, **params: Filling) -> Heading:
        return Heading(anchor, self.t(key, **params), level)

    def say(self, key: str, /, **params: Filling) -> Prose:
        return Prose(self.t(key, **params))

    def teach(self, text: str | Text | None, depth: Literal["brief", "full"] = "full") -> Iterator[Prose]:
        """General text, by its key or ready made, if the reader asked for that depth."""
        if text and self.depth in ("full", depth):
            yield Prose(self.t(text) if isinstance(text, str) else text, "teaching")

    def heads(self, *names: str | Text) -> list[Cell]:
        """A header row. A bare name is looked up under `report.heads`."""
        return [
            Cell(name if isinstance(name, Text) else self.t(name if "." in name else f"report.heads.{name}"))
            for name in names
        ]

    def cell(self, measure: Measure, estimate: Estimate | float | None, *, interval: bool = False) -> Cell:
        """A value, with its interval beneath it if wanted."""
        if not isinstance(estimate, Estimate):
            return Cell(self.number(measure, estimate))
        return Cell(
            self.number(measure, estimate.value), self.interval(measure, estimate if interval else None)
        )

    def cells(self, measure: Measure, estimate: Estimate | None, *, bold: bool = False) -> list[Cell]:
        """A value, and its interval beside it."""
        return [self.cell(measure, estimate).bolded(bold), Cell(self.interval(measure, estimate))]

    def count_cell(self, count: float | None) -> Cell:
        return self.cell(COUNT, count)

    def share_cell(self, share: float | None) -> Cell:
        return self.cell(PERCENT, share)

    def table(
        self,
        key: str,
        caption: str | Text,
        heads: Iterable[str | Text],
        rows: Rows,
        *notes: Text | None,
        footer: Rows = (),
        align: str = "l",
    ) -> Table:
        """`caption` and `heads` may be keys of the catalogue. Columns past `align` are set right."""
        header = self.heads(*heads)
        body, totals = (
            [[item if isinstance(item, Cell) else text_cell(item) for item in row] for row in part]
            for part in (rows, footer)
        )
        caption = caption if isinstance(caption, Text) else self.t(caption)
        return Table(key, caption, [header], body, align.ljust(len(header), "r"), totals, joined(notes))

    def at_most(self, items: Sequence[Item], limit: int) -> Sequence[Item]:
        return items if self.complete else items[:limit]


def text_cell(text: str | Text) -> Cell:
    return Cell(literal(text))


def paragraph(*sentences: Text | None, lead: bool = False) -> Prose:
    return Prose(joined(filter(None, sentences)), "lead" if lead else "body")


def point(estimate: Estimate | None) -> tuple[float, float, float] | None:
    """An estimate as a row of a forest plot."""
    if estimate is None or estimate.value is None:
        return None
    value, low, high = estimate.value, estimate.low, estimate.high
    return value, value if low is None else low, value if high is None else high
