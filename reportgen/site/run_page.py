"""A run's full report."""

from msgspec.structs import replace

from reportgen.document.build import build
from reportgen.document.context import Context
from reportgen.document.model.blocks import Document
from reportgen.render.pdf import pdf
from reportgen.site import paths
from reportgen.site.frame import Frame, Link
from reportgen.site.saved import Saved
from reportgen.text.rich import literal
from reportgen.text.terms import shortened


def run_page(frame: Frame, saved: Saved) -> bytes:
    trail = [Link(str(literal(shortened(name))), frame.file(paths.model_page(name))) for name in saved.models]
    downloads = [Link("JSON", f"{saved.page}.json")]
    downloads += [Link("PDF", frame.file(saved.page, "pdf"))] if frame.pdf else []
    ctx, document = Context(frame.settings), _document(frame, saved)
    return frame.rendered(ctx, document, saved.page, "run", trail=trail, downloads=downloads)


def run_pdf(frame: Frame, saved: Saved) -> bytes:
    return pdf(_document(frame, saved), frame.settings.page)


def _document(frame: Frame, saved: Saved) -> Document:
    # The title and the metric are the site's; a report stays as it would be on its own.
    untitled = replace(frame.settings.document, title=None)
    return build(saved.result, replace(frame.settings, document=untitled, metric=None))
