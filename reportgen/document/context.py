"""What every section writes with: the language, the options, and shorthands for common blocks."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeVar

from reportgen.document.model.blocks import Cell, Heading, Prose
from reportgen.errors import Param
from reportgen.results.base import Estimate
from reportgen.settings import Presentation
from reportgen.text.catalogue import Catalogue
from reportgen.text.rich import Text, joined, literal
from reportgen.text.terms import Terms

Item = TypeVar("Item")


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

    def interval(self, key: str, estimate: Estimate) -> str:
        if estimate.method:
            self.methods.setdefault(estimate.method, {})[key] = None
        return super().interval(key, estimate)

    def heading(self, anchor: str, key: str, level: Literal[1, 2] = 1, /, **params: Param | Text) -> Heading:
        return Heading(anchor, self.t(key, **params), level)

    def say(self, key: str, /, **params: Param | Text) -> Prose:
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

    def cell(self, key: str, estimate: Estimate | float | None, *, interval: bool = False) -> Cell:
        """A metric's value, with its interval beneath it if wanted."""
        if not isinstance(estimate, Estimate):
            estimate = Estimate(estimate)
        detail = self.interval(key, estimate) if interval else ""
        return Cell(literal(self.value(key, estimate.value)), estimate.value, detail)

    def count_cell(self, count: float) -> Cell:
        return Cell(literal(self.numbers.count(count)), count)

    def share_cell(self, share: float) -> Cell:
        return Cell(literal(self.numbers.percent(share)), share)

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
