"""The page: each profile's defaults, under the user's settings."""

from reportgen.charts.specs import Style
from reportgen.document.model.blocks import Layout
from reportgen.errors import InputError
from reportgen.settings import Presentation

_THESIS = Layout(margins=(4, 3, 3, 4), font_size=12, spacing=1.5)
_BRIEF = Layout(margins=(1.6, 1.8, 1.8, 1.8), font_size=9.5, spacing=1.1)
_WIDEST_MARGIN = 5


def layout_for(options: Presentation, *, comma: bool) -> Layout:
    thesis = options.document.profile == "thesis"
    usual = {"thesis": _THESIS, "brief": _BRIEF}.get(options.document.profile, Layout())
    return Layout(
        profile=options.document.profile,
        paper=options.page.paper,
        margins=_margins(options.page.margins) if options.page.margins else usual.margins,
        font=options.page.font,
        font_size=options.page.font_size or usual.font_size,
        spacing=options.page.spacing or usual.spacing,
        chapter=options.page.chapter,
        cover=options.page.cover,
        lists=options.page.lists,
        charts=Style(comma=comma, serif=thesis, ink_only=thesis),
    )


def _margins(text: str) -> tuple[float, float, float, float]:
    """ "3", "4,3,3,4" or, with decimal commas, "4 2,5 2,5 4"."""
    bare = text.lower().replace("cm", "").replace(";", " ").replace(", ", " ").strip()
    parts = bare.split(",") if bare.count(",") == 3 and " " not in bare else bare.replace(",", ".").split()
    try:
        top, right, bottom, left = map(float, parts * 4 if len(parts) == 1 else parts)
    except ValueError:
        raise InputError("errors.bad_margins", value=text, most=_WIDEST_MARGIN) from None
    if not all(1 <= side <= _WIDEST_MARGIN for side in (top, right, bottom, left)):
        raise InputError("errors.bad_margins", value=text, most=_WIDEST_MARGIN)
    return top, right, bottom, left
