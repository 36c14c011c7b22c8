"""A run's full report."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.document.build import build
from reportgen.document.context import Context
from reportgen.document.model.blocks import Document
from reportgen.render.pdf import pdf
from reportgen.results.comparison import Comparison
from reportgen.site import paths
from reportgen.site.frame import Frame, Link
from reportgen.site.saved import Saved
from reportgen.text.names import shortened
from reportgen.text.rich import Text, joined

_MOST_MODELS = 3
_LONGEST_IN_TITLE = 120


class Owner(NamedTuple):
    """A model that a saved result holds a release of."""

    name: str
    fails_elsewhere: bool  # by a gate that this result does not show


def run_page(frame: Frame, saved: Saved, owners: Sequence[Owner]) -> bytes:
    ctx = Context(frame.settings)
    pages = {owner: frame.file(paths.model_page(owner.name)) for owner in owners}
    trail = list(dict.fromkeys(Link(owner.name, page) for owner, page in pages.items()))[:_MOST_MODELS]
    alerts = [
        Link(ctx.t.plain("site.gates.elsewhere", model=owner.name), f"{page}#runs")
        for owner, page in pages.items()
        if owner.fails_elsewhere
    ]
    downloads = [Link("JSON", f"{saved.page}.json")]
    downloads += [Link("PDF", frame.file(saved.page, "pdf"))] if frame.pdf else []
    document = dataclasses.replace(_document(frame, saved), title=_title(ctx, saved))
    if alerts and all(gate.passed for gate in saved.result.gates):
        # Its own gates hold, but a mark of passing under the title would be taken for the release's.
        blocks = [block for block in document.blocks if block is not document.verdict]
        document = dataclasses.replace(document, blocks=blocks)
    return frame.rendered(ctx, document, saved.page, "run", trail=trail, downloads=downloads, alerts=alerts)


def run_pdf(frame: Frame, saved: Saved) -> bytes:
    return pdf(_document(frame, saved), frame.settings.page)


def _title(ctx: Context, saved: Saved) -> Text:
    """It must tell one tab or bookmark from another."""
    names = [shortened(name, _LONGEST_IN_TITLE, saved.models) for name in saved.models]
    subject = names[0]
    if isinstance(saved.result, Comparison):
        key = "site.compared.many" if names[_MOST_MODELS:] else "site.compared.few"
        subject = ctx.t.plain(key, count=len(names), models=names)
    run = saved.result.run
    given = [shortened(name, _LONGEST_IN_TITLE) for name in (run.label, run.dataset) if name] if run else []
    time = f"{run.moment:%Y-%m-%d %H:%M}" if run and run.moment and len(given) < 2 else ""
    return joined([subject, *given, time], " · ")


def _document(frame: Frame, saved: Saved) -> Document:
    # The title and the metric are the site's; a report stays as it would be on its own.
    untitled = replace(frame.settings.document, title=None)
    return build(saved.result, replace(frame.settings, document=untitled, metric=None))
