"""Colours, dashes and markers. Each tone differs in all three, so that none needs colour to be read."""

from typing import NamedTuple

INK = "#1c2530"
MUTED = "#5a6572"
GRID = "#e3e7eb"
PAPER = "#fffffe"  # not quite white, so that a dark theme can tell it from white text
ON_FILL = "#222222"  # dark in either theme, since the fills stay as they are
COLOURS = ("#17598c", "#d1600f", "#12876a", "#b2508f", "#8a7400", "#3d9bd1", "#6a4bb0", "#7d5a44")
DEEP = 0.6  # the share from which a matrix cell has light text
_GREYS = ("#000001", "#777777", "#3c3c3c", "#999999")
_DASHES = ((), (4, 1.6), (6, 1.4, 1.2, 1.4), (1.8, 1.2), (8, 2), (4, 1.2, 1, 1.2, 1, 1.2), (2.5, 2.5))
_MARKERS = "osD^vP<X>*h"
# Dark and light in turn, so that neighbouring bars differ in greyscale even without their hatch.
_FILLS = ("#2a6fa5", "#f6c08a", "#4fae94", "#f1e3ee", "#8f76c9", "#e9dc8c", "#b9805f", "#bfe0f2")
# Lines only: a hatch of dots or rings takes 150 KB of SVG.
_HATCHES = ("", "////", "----", "\\" * 4, "xxxx", "||||", "++", "//")


class Tone(NamedTuple):
    colour: str
    dashes: tuple[float, ...]
    marker: str


def tone(index: int, ink_only: bool) -> Tone:
    colours = _GREYS if ink_only else COLOURS
    return Tone(colours[index % len(colours)], _DASHES[index % len(_DASHES)], _MARKERS[index % len(_MARKERS)])


def fill(index: int) -> tuple[str, str]:
    """Returns the colour and hatch of a bar."""
    return _FILLS[index % len(_FILLS)], _HATCHES[index % len(_HATCHES)]


def _darkness(share: float) -> float:
    """Returns how dark a matrix cell is.

    Mid tones are skipped: neither dark nor white text would be legible on them.
    """
    return share * 0.8 if share < DEEP else 0.8 + (share - DEEP) / 2


def shade(share: float, ink_only: bool) -> tuple[str, str]:
    """Returns the background and text colour of a matrix cell."""
    full = (70, 70, 70) if ink_only else (23, 89, 140)
    background = "#" + "".join(f"{round(255 + (end - 255) * _darkness(share)):02x}" for end in full)
    return background, "#000000" if share < DEEP else "#ffffff"
