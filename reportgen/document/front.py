"""The title, byline, footer and logo."""

from datetime import datetime
from io import BytesIO
from pathlib import Path

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block
from reportgen.document.selecting import tagged
from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue
from reportgen.language.names import shortened
from reportgen.results.comparison import Comparison
from reportgen.results.source import Run
from reportgen.settings import Presentation
from reportgen.storage.saving import result_hash
from reportgen.storage.stored import Stored, models_of

_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_LOGO_PIXELS = 600


def kicker(t: Catalogue, chapter: int | None) -> str:
    """Returns the line above the title, such as "BAB IV"."""
    if not chapter:
        return ""
    return t.plain("report.chapter", number="X" * (chapter // 10) + _ROMAN_UNITS[chapter % 10])


def written_date(t: Catalogue, time: datetime) -> str:
    month = t.plain("common.months").split()[time.month - 1]
    return t.plain("common.date", day=time.day, month=month, year=time.year)


def byline(ctx: Context, options: Presentation, run: Run | None, *, one_model: bool) -> list[str]:
    """Returns the items under the title: author, model, data and date."""
    if ctx.anonymous:
        return [ctx.t.plain("report.reopened")] if run and run.reopened and ctx.keeps("run_notes") else []
    items = [options.document.author] if options.document.author else []
    # A chapter stands inside a thesis that has its own title page.
    if run is None or (ctx.keeps("narrative") and not options.page.cover):
        return items
    names = {
        "model": run.model if one_model and run.model != "model" else "",
        "dataset": run.dataset,
        "run": run.label,
    }
    items += [ctx.t.plain(f"report.{key}", name=name) for key, name in names.items() if name]
    items += [written_date(ctx.t, run.moment)] if run.moment else []
    return [*items, ctx.t.plain("report.reopened")] if run.reopened else items


def opening(ctx: Context, result: Stored) -> list[Block]:
    """Returns a chapter's first sentence, which names the model and the data in place of a byline."""
    run = result.run
    if ctx.anonymous or run is None:
        return []
    given = {"model": given_name(result), "dataset": run.dataset}
    names = {kind: ctx.quoted(name) for kind, name in given.items() if name}
    return [tagged("narrative", ctx.say(f"report.opening.{'_'.join(names)}", **names))] if names else []


def given_name(result: Stored) -> str:
    """Returns the name that the user gave the one model. Empty where it is only named after its file."""
    if isinstance(result, Comparison) or result.run is None:
        return ""
    files = [file.name for file in result.source.files] if result.source else []
    defaults = {"model", *(name.partition(".")[0] for name in files), *(Path(name).stem for name in files)}
    return result.run.model if "--name" in result.run.command or result.run.model not in defaults else ""


def footer(ctx: Context, result: Stored) -> list[str]:
    """Returns the lines that tie a loose page to its result: model, date and checksum."""
    if ctx.record is None or result.run is None:
        return []
    models = ", ".join(filter(None, models_of(result)))
    items = [ctx.t.plain("report.model", name=shortened(models))] if models else []
    items += [written_date(ctx.t, result.run.moment)] if result.run.moment else []
    digest = ctx.t.plain("audit.provenance.footer", digest=result_hash(ctx.record))
    return [" · ".join(items), digest] if items and not ctx.anonymous else [digest]


def logo(path: str) -> bytes:
    """Returns the image as a small PNG, which every format can hold, without the file's metadata."""
    from PIL import Image

    file = BytesIO()
    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as image:
            image.thumbnail((_LOGO_PIXELS, _LOGO_PIXELS))
            image.convert("RGBA").save(file, "PNG", icc_profile=None)
    except (OSError, Image.DecompressionBombError):
        raise InputError("errors.bad_logo", file=Path(path).name) from None
    return file.getvalue()
