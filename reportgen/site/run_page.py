"""A run's full report."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.document.build import build
from reportgen.document.context import Context
from reportgen.document.model.blocks import Callout, Document
from reportgen.language.names import shortened
from reportgen.language.rich import Text, code, joined
from reportgen.render.pdf.typesetting import pdf
from reportgen.results.comparison import Comparison
from reportgen.site import paths
from reportgen.site.frame import Frame, Link
from reportgen.site.saved import Saved

_MOST_MODELS = 3
_LONGEST_IN_TITLE = 120


class Owner(NamedTuple):
    """A model that a saved result holds a release of."""

    name: str
    failed_elsewhere: tuple[str, ...]  # the gates that it fails, if this result shows none of them


def run_page(frame: Frame, saved: Saved, owners: Sequence[Owner]) -> bytes:
    """Returns the report as HTML, under an alert for each of its models that fails in another result."""
    ctx = Context(frame.settings)
    names = list(dict.fromkeys(owner.name for owner in owners))[:_MOST_MODELS]
    trail = [Link(name, frame.file(paths.model_page(name))) for name in names]
    alerts = [
        Link(ctx.t.plain("site.gates.elsewhere", model=name), f"{frame.file(paths.model_page(name))}#runs")
        for name in _failed_elsewhere(owners)
    ]
    downloads = [Link("JSON", f"{saved.page}.json")]
    if frame.pdf:
        downloads.append(Link("PDF", frame.file(saved.page, "pdf")))
    document = replace(_document(frame, saved, owners), title=_title(ctx, saved))
    return frame.rendered(ctx, document, saved.page, "run", trail=trail, downloads=downloads, alerts=alerts)


def run_pdf(frame: Frame, saved: Saved, owners: Sequence[Owner]) -> bytes:
    """Returns the report as a PDF, which names any gates that its model failed in other results."""
    ctx, document = Context(frame.settings), _document(frame, saved, owners)
    for name, gates in _failed_elsewhere(owners).items():
        title = ctx.t("site.gates.elsewhere", model=name)
        text = ctx.t("site.gates.which", count=len(gates), gates=joined(map(code, gates), ", "))
        is_verdict, blocks = document.verdict is None, list(document.blocks)
        alert = Callout("critical", ctx.t("audit.gates.fail"), title, text, is_verdict)
        blocks.insert(0 if is_verdict else 1, alert)
        document = replace(document, blocks=blocks)
    return pdf(document, frame.settings.page)


def _failed_elsewhere(owners: Sequence[Owner]) -> dict[str, tuple[str, ...]]:
    """Returns the failed gates that only other results show, by the model's name."""
    return {owner.name: owner.failed_elsewhere for owner in owners if owner.failed_elsewhere}


def _title(ctx: Context, saved: Saved) -> Text:
    """Returns a title that tells one tab or bookmark from another."""
    names = [shortened(name, _LONGEST_IN_TITLE, saved.models) for name in saved.models]
    subject = names[0]
    if isinstance(saved.result, Comparison):
        key = "site.compared.many" if len(names) > _MOST_MODELS else "site.compared.few"
        subject = ctx.t.plain(key, count=len(names), models=names)
    run = saved.result.run
    given = [shortened(name, _LONGEST_IN_TITLE) for name in (run.label, run.dataset) if name] if run else []
    time = f"{run.moment:%Y-%m-%d %H:%M}" if run and run.moment and len(given) < 2 else ""
    return joined([subject, *given, time], " · ")


def _document(frame: Frame, saved: Saved, owners: Sequence[Owner]) -> Document:
    """Returns the report as it would be on its own, but without a mark of passing if its release fails."""
    # The title and the metric are the site's.
    untitled = replace(frame.settings.document, title=None)
    document = build(saved.result, replace(frame.settings, document=untitled, metric=None))
    if _failed_elsewhere(owners) and all(gate.passed for gate in saved.result.gates):
        blocks = [block for block in document.blocks if block is not document.verdict]
        return replace(document, blocks=blocks)
    return document
