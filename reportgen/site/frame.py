"""What surrounds every page in one language: the bar at the top, and the links between pages."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from reportgen.document.context import Context, catalogue_for
from reportgen.document.front import written_date
from reportgen.document.layout import layout_for
from reportgen.document.model.blocks import Block, Document, Layout
from reportgen.document.model.numbering import numbered
from reportgen.document.words import page_words
from reportgen.frozen import Frozen
from reportgen.language.rich import literal
from reportgen.language.terms import Terms
from reportgen.render.html import html
from reportgen.results.source import Run
from reportgen.settings import Presentation
from reportgen.site import paths


class Link(NamedTuple):
    text: str
    href: str


def with_language(lang: str, settings: Presentation) -> Presentation:
    return msgspec.structs.replace(settings, document=msgspec.structs.replace(settings.document, lang=lang))


class Frame(Frozen):
    settings: Presentation
    languages: Mapping[str, str]  # code -> its own name, the site's first language first
    pdf: bool

    def file(self, page: str, extension: str = "html", lang: str | None = None) -> str:
        """Returns a page's path in a language, by default this frame's."""
        return paths.file_of(page, lang or self.settings.document.lang, next(iter(self.languages)), extension)

    def in_every_language(self) -> list[Terms]:
        return [Terms(catalogue_for(with_language(lang, self.settings))) for lang in self.languages]

    def title(self, ctx: Context) -> str:
        return str(literal(self.settings.document.title or ctx.t("site.title")))

    def document(self, ctx: Context, title: str, byline: Sequence[str], blocks: Sequence[Block]) -> Document:
        """Returns one of the site's own pages, in the standard look whatever the reports' profile."""
        charts = layout_for(self.settings, comma=ctx.numbers.comma).charts
        return Document(
            literal(title),
            numbered(blocks, ctx.t, None, headings=False),
            lang=self.settings.document.lang,
            byline=[str(literal(item)) for item in byline],
            layout=Layout(charts=replace(charts, serif=False, ink_only=False)),
            words=page_words(ctx.t),
        )

    def rendered(
        self,
        ctx: Context,
        document: Document,
        page: str,
        kind: Literal["front", "model", "run"],
        *,
        trail: Sequence[Link] = (),
        downloads: Sequence[Link] = (),
        alerts: Sequence[Link] = (),
    ) -> bytes:
        """Returns a page's HTML.

        Links are given from the top of the site, and the templates put `root` before them.
        """
        extra = {
            "t": ctx.t,
            "literal": literal,
            "page_kind": kind,
            "root": "../" * page.count("/"),
            "trail": [Link(self.title(ctx), self.file(paths.INDEX)), *trail],
            "downloads": downloads,
            "alerts": alerts,
            "translations": {
                lang: Link(name, self.file(page, lang=lang)) for lang, name in self.languages.items()
            },
        }
        return html(document, self.settings.page, template="site/page.html.j2", extra=extra).encode()


def updated_line(ctx: Context, run: Run) -> list[str]:
    """Returns the byline's item with the run's date, or no item if it has none."""
    return [ctx.t.plain("site.front.updated", date=written_date(ctx.t, run.moment))] if run.moment else []
