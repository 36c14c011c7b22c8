"""Puts the sections of a profile together into a numbered document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module

from reportgen.document import front
from reportgen.document.context import Context
from reportgen.document.layout import layout_for
from reportgen.document.model.blocks import Block, Document, Heading, Prose, Table
from reportgen.document.model.numbering import numbered
from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.results.stored import Stored, models_of
from reportgen.settings import Presentation
from reportgen.text.rich import literal


def build(result: Stored, options: Presentation, *, complete: bool = False) -> Document:
    """Sections are the modules of `sections` or `comparison` that its `PROFILES` name."""
    one_model = isinstance(result, Classification)
    package = import_module(f"reportgen.document.{'sections' if one_model else 'comparison'}")
    first = next(iter(models_of(result).values()))
    ctx = Context(options, multilabel=first.multilabel, complete=complete)
    blocks = [
        block
        for name in _chosen(package.PROFILES, options)
        for block in import_module(f"{package.__name__}.{name}").section(ctx, result)
    ]
    if ctx.thesis:
        blocks = _without_lone_subheadings(list(_theory_apart(ctx, blocks)))
    title = "report.thesis_title" if ctx.thesis else "report.title" if one_model else "compare.title"
    anonymous = options.document.anonymous
    return Document(
        title=literal(options.document.title) if options.document.title else ctx.t(title),
        blocks=numbered(blocks, ctx.t, options.page.chapter, headings=not ctx.brief),
        lang=options.document.lang,
        locale=ctx.t.plain("common.locale"),
        kicker=front.kicker(ctx),
        byline=[str(literal(item)) for item in front.byline(ctx, result.run, one_model=one_model)],
        author="" if anonymous else str(literal(options.document.author or "")),
        time=result.run.moment if result.run and not anonymous else None,
        logo=front.logo(options.card.logo) if options.card.logo and not anonymous else None,
        layout=layout_for(options, comma=ctx.numbers.comma),
        shading_note=ctx.t("report.matrix.note"),
        words={
            key: ctx.t.plain(f"common.page.{key}")
            for key in ("contents", "tables", "figures", "continued", "value", "baseline")
        },
    )


def with_every_chart(page: Document, whole: Document) -> Document:
    """For exporting figures: matrices that share a table on the page get a picture each."""
    return replace(
        page, blocks=[*page.blocks, *(block for block in whole.blocks if isinstance(block, Table))]
    )


def _chosen(profiles: Mapping[str, Sequence[str]], options: Presentation) -> list[str]:
    known = list(dict.fromkeys(name for names in profiles.values() for name in names))
    wanted, skipped = (
        (text or "").lower().replace(",", " ").split()
        for text in (options.document.sections, options.document.skip)
    )
    for name in (*wanted, *skipped):
        if name not in known:
            raise InputError("errors.unknown_section", name=name, known=", ".join(known))
    return [
        name for name in dict.fromkeys(wanted or profiles[options.document.profile]) if name not in skipped
    ]


def _theory_apart(ctx: Context, blocks: Sequence[Block]) -> Iterator[Block]:
    """Moves teaching text to the end, under its own headings, so that the chapter holds only results."""
    theory: list[Block] = []
    heading = None
    for block in blocks:
        if isinstance(block, Prose) and block.role == "teaching":
            theory += [replace(heading, key=f"theory-{heading.key}", level=2), block] if heading else [block]
            heading = None
            continue
        if isinstance(block, Heading):
            heading = block
        yield block
    if theory:
        yield ctx.heading("theory", "report.theory")
        yield from theory


def _without_lone_subheadings(blocks: Sequence[Block]) -> list[Block]:
    """Thesis guides want no 4.2.1 without a 4.2.2."""
    headings = [block for block in blocks if isinstance(block, Heading)]
    levels = [1, *(heading.level for heading in headings), 1]
    lone = {heading.key for i, heading in enumerate(headings) if levels[i : i + 3] == [1, 2, 1]}
    return [block for block in blocks if not (isinstance(block, Heading) and block.key in lone)]
