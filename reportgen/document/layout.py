"""The page: each profile's defaults, under the user's settings."""

from msgspec.structs import replace

from reportgen.charts.specs import Style
from reportgen.document.model.blocks import Layout
from reportgen.document.profiles import PROFILES
from reportgen.errors import InputError
from reportgen.settings import Presentation

_WIDEST_MARGIN = 5


def layout_for(options: Presentation, *, comma: bool, magnitudes: tuple[str, ...] = ()) -> Layout:
    page, usual = options.page, PROFILES[options.document.profile].layout
    in_print = usual.look in ("thesis", "paper")
    layout = replace(
        usual,
        profile=options.document.profile,
        paper=page.paper,
        margins=_margins(page.margins) if page.margins else usual.margins,
        font=page.font,
        font_size=page.font_size or usual.font_size,
        spacing=page.spacing or usual.spacing,
        chapter=page.chapter,
        cover=page.cover,
        lists=page.lists,
        contents=usual.contents and not page.lists,
    )
    column = layout.text_width / 72 if layout.columns > 1 else None
    style = Style(comma=comma, serif=in_print, ink_only=in_print, width=column, magnitudes=magnitudes)
    return replace(layout, charts=style)


def _margins(text: str) -> tuple[float, float, float, float]:
    """Returns the four margins in "3", "4,3,3,4" or, with decimal commas, "4 2,5 2,5 4"."""
    bare = text.lower().replace("cm", "").replace(";", " ").replace(", ", " ").strip()
    parts = bare.split(",") if bare.count(",") == 3 and " " not in bare else bare.replace(",", ".").split()
    try:
        top, right, bottom, left = map(float, parts * 4 if len(parts) == 1 else parts)
    except ValueError:
        raise InputError("errors.bad_margins", value=text, most=_WIDEST_MARGIN) from None
    if not all(1 <= side <= _WIDEST_MARGIN for side in (top, right, bottom, left)):
        raise InputError("errors.bad_margins", value=text, most=_WIDEST_MARGIN)
    return top, right, bottom, left
