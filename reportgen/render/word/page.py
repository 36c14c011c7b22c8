"""The layout in Word's terms. Lengths are in points, and colours have no #."""

from xml.etree.ElementTree import Element

from reportgen.charts import palette
from reportgen.document.model.blocks import PAPERS, Layout
from reportgen.render.word.markup import flag, twips, w

CM = 72 / 2.54
_PAPER = {name: (width * CM, height * CM) for name, (width, height) in PAPERS.items()}
_COLOURS = {
    "ink": palette.INK,
    "muted": palette.MUTED,
    "accent": palette.COLOURS[0],
    "rule": "#9aa4af",
    "critical": "#a8261c",
    "warning": "#8f5700",
}


class Page:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.thesis = layout.look in ("thesis", "paper")
        self.brief = layout.look == "brief"
        self.size = layout.font_size
        self.font = layout.font or ("Times New Roman" if layout.charts.serif else "Arial")
        self.table_size = round(self.size * (0.84 if self.thesis else 0.88) * 2) / 2
        self.continued_height = 1.35 * self.size  # of the row that says that a table goes on
        top, right, bottom, left = (side * CM for side in layout.margins)
        across, down = _PAPER[layout.paper]
        self.width, self.height = layout.text_width, down - top - bottom  # of a column
        self.columns = round((across - left - right) / self.width)
        self._between = across - left - right - self.columns * self.width

    def colour(self, name: str) -> str:
        return "000000" if self.thesis else _COLOURS.get(name, _COLOURS["muted"])[1:].upper()

    def section(self, footer: str, *, title: bool = False) -> Element:
        """Returns a section's page settings; with `title`, those of the one that runs across the columns."""
        divided = self.columns > 1 and not title
        across, down = map(twips, _PAPER[self.layout.paper])
        top, right, bottom, left = (twips(side * CM) for side in self.layout.margins)
        reference = w("footerReference", type="default")
        reference.set("r:id", footer)
        edges = {"header": top // 2, "footer": bottom * 2 // 5, "gutter": 0}
        return w(
            "sectPr",
            reference,
            w("type", val="continuous") if divided and not self.layout.cover else None,
            w("pgSz", w=across, h=down),
            w("pgMar", top=top, right=right, bottom=bottom, left=left, **edges),
            w("cols", num=self.columns, space=twips(self._between)) if divided else None,
            flag("titlePg", self.layout.cover and not divided),
        )
