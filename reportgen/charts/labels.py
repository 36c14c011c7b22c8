"""The text of a chart: how wide it is, and how names are made to fit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from reportgen.charts import palette
from reportgen.language.names import abridged
from reportgen.language.width import ems

SIZE, TICK_SIZE = 9.0, 8.5  # points
LEADING = 1.15
LINE = SIZE * LEADING / 72  # inches
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_PIECE = re.compile(r"[^\s_/]*[\s_/]+|.+")  # up to the next place where a line may break


class Label(NamedTuple):
    """Text at a place, moved from it by `shift` points. `rotated` text reads upwards."""

    x: float
    y: float
    text: str
    ha: Literal["left", "center", "right"] = "center"
    va: Literal["top", "center", "bottom"] = "center"
    shift: tuple[float, float] = (0, 0)
    size: float = SIZE
    colour: str = palette.INK
    rotated: bool = False

    def baselines(self) -> Iterator[tuple[str, float, float]]:
        """Yields each line, and how many points to the right and up it stands from the label's place."""
        lines = self.text.split("\n")
        above = {"top": 0, "center": 0.5, "bottom": 1}[self.va] * len(lines)
        for index, line in enumerate(lines):
            rise = ((above - index - 0.5) * LEADING - 0.33) * self.size
            right, up = self.shift
            yield (line, right - rise, up) if self.rotated else (line, right, up + rise)


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """Returns a generous width in inches, since the viewer may draw the text in another font."""
    return 1.05 * max(map(ems, text.split("\n"))) * SIZE / 72


def text_height(text: str) -> float:
    """Returns the height of the text's lines, in inches."""
    return LINE * (text.count("\n") + 1) if text else 0


def wrap(text: str, inches: float) -> str:
    """Returns the text broken into lines of `inches`: between words, and inside a word that is too long."""
    text = _CONTROL.sub(" ", text)
    if text_width(text) <= inches:
        return text
    lines = [""]
    for piece in _PIECE.findall(text):
        for part in [piece] if text_width(piece.rstrip()) <= inches else piece:
            if lines[-1] and text_width((lines[-1] + part).rstrip()) > inches:
                lines.append("")
            lines[-1] += part
    return "\n".join(line.strip() for line in lines)


def fit_names(names: Sequence[str], inches: float, lines: int = 1) -> list[str]:
    """Returns the names wrapped, and if need be shortened, so that no two look alike."""

    def fits(name: str) -> bool:
        return text_width(name) <= inches * lines and wrap(name, inches).count("\n") < lines

    return [wrap(name, inches) for name in abridged([_CONTROL.sub(" ", name) for name in names], fits)]
