"""Puts the sections of a profile together into a numbered document."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from reportgen.contract.registry import register_described
from reportgen.document import front, sections  # noqa: F401  (importing the sections declares them)
from reportgen.document.context import Context
from reportgen.document.declaring import Section, sections_for
from reportgen.document.finishing.citing import cited_in, with_references
from reportgen.document.finishing.defining import with_definitions, without_repeats
from reportgen.document.finishing.judging import judged
from reportgen.document.finishing.theory import theory_apart
from reportgen.document.finishing.withholding import allowed, without_empty
from reportgen.document.layout import layout_for
from reportgen.document.model.blocks import Block, Document, Figure, Heading, Prose, Table
from reportgen.document.model.numbering import numbered
from reportgen.document.model.rewriting import reworded
from reportgen.document.parts.model_names import with_printed_names, without_quoted_models
from reportgen.document.parts.verdict import with_concerns
from reportgen.document.selecting import selected
from reportgen.document.views import first_model
from reportgen.document.words import glossary, magnitudes, page_words
from reportgen.errors import InputError
from reportgen.language.rich import Text, literal, without_asides
from reportgen.results.comparison import Comparison
from reportgen.settings import Presentation
from reportgen.settings.document import DocumentSettings
from reportgen.storage.saving import attachments, saved_bytes
from reportgen.storage.stored import Stored, models_of


def build(result: Stored, options: Presentation, *, complete: bool = False) -> Document:
    """Returns the document on one result. With `complete`, it is for a spreadsheet: no table is cut."""
    check_section_names(options.document, sections_for(result))
    ctx = context_for(result, options, complete=complete)
    blocks = body(ctx, result, chosen_sections(ctx, result, options.document))

    several = isinstance(result, Comparison)
    document = finished(ctx, blocks, options, "compare.title" if several else "report.title")
    return replace(
        document,
        byline=[str(literal(item)) for item in front.byline(ctx, options, result.run, one_model=not several)],
        time=result.run.moment if result.run and not ctx.anonymous else None,
        footer=[str(literal(line)) for line in front.footer(ctx, result)],
        attachments=attachments(result, options, document.logo) if ctx.record and ctx.attaches else {},
    )


def context_for(result: Stored, options: Presentation, *, complete: bool) -> Context:
    """Returns what the sections about this result write with."""

    register_described(models_of(result).values())
    ctx = Context(options, shape=first_model(result).wording, complete=complete)
    # The models of a comparison, its groups and its folds follow what was chosen for the whole.
    ctx.metric = ctx.metric or (str(result.run.settings.get("metric", "")) if result.run else None)

    ctx.sections = {section.name for section in chosen_sections(ctx, result, options.document)}
    if "provenance" in ctx.sections and result.run:
        ctx.record = saved_bytes(result)
    return ctx


def body(ctx: Context, result: Stored, chosen: Sequence[Section]) -> list[Block]:
    """Returns the blocks about one result, not yet numbered."""
    result = with_printed_names(ctx, result)
    ctx.model_names = list(models_of(result))
    blocks = [
        *selected(ctx, front.opening(ctx, result)),
        *judged(ctx, result, _sections_written(ctx, result, chosen)),
    ]
    return without_quoted_models(ctx, blocks) if ctx.is_chapter else blocks


def finished(
    ctx: Context, blocks: Sequence[Block], options: Presentation, usual_title: str, section_level: int = 1
) -> Document:
    """Returns the blocks as a numbered document, with its theory and references.

    `usual_title` is a catalogue key, and `section_level` the level of the sections' headings.
    """
    profile, settings = ctx.profile, options.document
    if ctx.keeps("theory_part"):
        blocks = list(theory_apart(ctx, blocks))
    if ctx.keeps("narrative"):
        blocks = _without_lone_subheadings(with_definitions(ctx, blocks, section_level))
    if ctx.abridged:
        blocks = list(without_repeats(blocks))
    cited = cited_in(blocks)
    blocks = with_references(ctx, blocks, cited)
    return Document(
        title=literal(settings.title or ctx.t(profile.title or usual_title)),
        blocks=numbered(blocks, ctx.t, options.page.chapter, headings=profile.numbered_headings),
        lang=settings.lang,
        locale=ctx.t.plain("common.locale"),
        kicker=front.kicker(ctx.t, options.page.chapter),
        author="" if ctx.anonymous else str(literal(settings.author or "")),
        logo=front.logo(ctx.card.logo) if ctx.card.logo and not ctx.anonymous else None,
        works=cited,
        layout=layout_for(options, comma=ctx.numbers.comma, magnitudes=magnitudes(ctx.t)),
        numbers=ctx.numbers,
        words=page_words(ctx.t),
        glossary=glossary(ctx, blocks),
    )


def with_every_chart(page: Document, whole: Document) -> Document:
    """Returns the page plus a picture for each chart or matrix that shares its place there."""
    drawn = {block.key for block in page.blocks if isinstance(block, Figure)}
    more = (
        block
        for block in whole.blocks
        if isinstance(block, Table) or (isinstance(block, Figure) and block.key not in drawn)
    )
    return replace(page, blocks=[*page.blocks, *more])


def with_every_table(page: Document, whole: Document) -> Document:
    """Returns the complete document plus the tables that only the page has, for export."""
    have = {block.key for block in whole.blocks if isinstance(block, Table)}
    more = (block for block in page.blocks if isinstance(block, Table) and block.key not in have)
    return replace(whole, blocks=[*whole.blocks, *more])


def check_section_names(settings: DocumentSettings, known: Collection[str]) -> None:
    for name in (*_split_names(settings.sections), *_split_names(settings.skip)):
        if name not in known:
            raise InputError("errors.unknown_section", name=name, known=", ".join(sorted(known)))


def chosen_sections(ctx: Context, result: Stored, settings: DocumentSettings) -> list[Section]:
    """Returns those that were asked for, or else the profile's, as far as they apply to the result."""
    available = sections_for(result)
    usual = ctx.profile.comparison if isinstance(result, Comparison) else ctx.profile.one_model
    skipped = _split_names(settings.skip)
    if ctx.intervals == "none":
        skipped.append("tests")
    wanted = dict.fromkeys(_split_names(settings.sections) or usual)
    return [available[name] for name in wanted if name in available and name not in skipped]


def _split_names(typed: str | None) -> list[str]:
    return (typed or "").lower().replace(",", " ").split()


def _sections_written(ctx: Context, result: Stored, chosen: Sequence[Section]) -> list[Block]:
    """Returns the sections' blocks in order. A section that reads the others is written after them."""
    written: dict[Section, list[Block]] = {}

    def so_far() -> list[Block]:
        return [block for blocks in written.values() for block in blocks]

    for section in sorted(chosen, key=lambda section: section.reads_body):
        blocks = section.blocks(ctx, result, so_far()) if section.reads_body else section.blocks(ctx, result)
        blocks = allowed(ctx, blocks)
        written[section] = without_empty(map(_for_print, blocks)) if ctx.keeps("narrative") else blocks
    names = [section.name for section in chosen]
    if "summary" in names:
        place = names.index("summary")
        summary, findings_follow = chosen[place], "findings" in names[place:]
        written[summary] = with_concerns(ctx, result, written[summary], so_far(), findings_follow)
    return [block for section in chosen for block in written[section]]


def _for_print(block: Block) -> Block:
    """Returns the block without sentences on using the program, and a lead without its bold."""
    if isinstance(block, Prose) and block.role == "lead":
        block = replace(block, text=Text(span._replace(bold=False) for span in block.text))
    return reworded(block, lambda text: without_asides(text, "console"))


def _without_lone_subheadings(blocks: Sequence[Block]) -> list[Block]:
    """Returns the blocks without lone subheadings: thesis guides want no 4.2.1 without a 4.2.2."""
    headings = [block for block in blocks if isinstance(block, Heading)]
    levels = [1, *(heading.level for heading in headings), 1]
    lone = {
        heading.key
        for heading, before, after in zip(headings, levels, levels[2:], strict=False)
        if heading.level > max(before, after)
    }
    return [block for block in blocks if not (isinstance(block, Heading) and block.key in lone)]
