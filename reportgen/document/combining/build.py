"""Puts several results together: a section for each, a closing summary, and one of each appendix."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from msgspec.structs import replace

from reportgen.document import front
from reportgen.document.build import body, check_section_names, chosen_sections, context_for, finished
from reportgen.document.combining.closing import closing, model_name, opening
from reportgen.document.combining.parts import Explained, Part, as_section, with_distinct_captions
from reportgen.document.context import Context
from reportgen.document.declaring import Section, sections_for
from reportgen.document.finishing.withholding import allowed
from reportgen.document.model.blocks import Block, Bullets, Document, Heading
from reportgen.document.sections.common import card, methods
from reportgen.document.selecting import selected
from reportgen.language.rich import Text, literal
from reportgen.results.source import Run
from reportgen.settings import Presentation
from reportgen.settings.run import Card
from reportgen.storage.saving import part_attachment
from reportgen.storage.stored import Stored

_ONCE = ("measures", "signatures", "methods")  # the sections that serve the whole document


def build_combined(
    results: Sequence[tuple[Stored, Presentation]],
    headings: Sequence[str],
    options: Presentation,
    *,
    complete: bool = False,
) -> Document:
    """Returns one document. Each result comes with its own presentation; `headings` may be empty."""
    check_section_names(options.document, {name for result, _ in results for name in sections_for(result)})
    parts = _numbered_parts(results, headings, complete)
    shapes = {part.leader.wording for part in parts}
    ctx = Context(options, shape=shapes.pop() if len(shapes) == 1 else "", complete=complete)
    ctx.card = replace(ctx.card, signatures=ctx.card.signatures or _signers(parts))
    for part in parts:
        part.ctx.signers = ctx.card.signatures
    earlier = Explained()
    sections = with_distinct_captions(parts, [_part_blocks(part, options, earlier) for part in parts])
    blocks = selected(ctx, opening(ctx, parts))
    if any("measures" in part.ctx.sections for part in parts):
        blocks += methods.measures(ctx, _reported_keys(parts, sections))
    blocks += (block for section in sections for block in section)
    blocks += allowed(ctx, selected(ctx, closing(ctx, parts)))
    if any("signatures" in part.ctx.sections for part in parts):
        blocks += card.write_signatures(ctx, parts[0].result)
    if any("methods" in part.ctx.sections for part in parts):
        blocks += allowed(ctx, list(_methods_appendix(ctx, parts, sections, blocks)))
    latest = _latest_run(parts)
    return replace(
        finished(ctx, blocks, options, "combine.title", section_level=2),
        byline=[str(literal(item)) for item in front.byline(ctx, options, latest, one_model=False)],
        time=latest.moment if latest else None,
        attachments={
            part.ctx.attachment: part.ctx.record for part in parts if part.ctx.record and ctx.attaches
        },
    )


def _numbered_parts(
    results: Sequence[tuple[Stored, Presentation]], headings: Sequence[str], complete: bool
) -> list[Part]:
    parts = []
    for number, (result, options) in enumerate(results, 1):
        # A model's card is the one that was saved with it: the settings' may describe another model.
        ctx = context_for(result, replace(options, card=Card(), metric=None), complete=complete)
        ctx.attachment = part_attachment(number)
        parts.append(Part(number, ctx.t.plain("combine.numbered", number=number), result, ctx))
    headings = headings or [model_name(part.ctx, part.result) or part.heading for part in parts]
    if len(set(headings)) < len(parts):
        return parts
    return [replace(part, heading=heading) for part, heading in zip(parts, headings, strict=True)]


def _part_blocks(part: Part, options: Presentation, earlier: Explained) -> list[Block]:
    """Returns an experiment's blocks. Only the first with a metric explains it and works it out."""
    ctx = part.ctx
    repeated: set[str] = set()
    if ctx.room.paged and options.document.explain != "full":
        ctx.taught = set(earlier.metrics)
        repeated = {name for task, name in earlier.sections if task == part.leader.task}
    # The table of classes and that of the summary hold what a chapter needs of them.
    if ctx.keeps("narrative") and "metrics" in repeated and {"classes", "summary"} <= ctx.sections:
        ctx.sections.discard("metrics")
    chosen = [
        _condensed(section) if section.name in repeated else section
        for section in chosen_sections(ctx, part.result, options.document)
        if section.name in ctx.sections and section.name not in _ONCE
    ]
    blocks = as_section(part, body(ctx, part.result, chosen), earlier)
    return [Heading(f"part-{part.number}", literal(part.heading)), *blocks]


def _condensed(section: Section) -> Section:
    """Returns the section, written without formulas and worked examples."""

    def write(ctx: Context, *subjects: object) -> Iterable[Block]:
        condensed = copy(ctx)
        condensed.condensed = True
        return section.blocks(condensed, *subjects)

    return section._replace(write=write)


def _reported_keys(parts: Sequence[Part], sections: Sequence[Sequence[Block]]) -> list[str]:
    """Returns the headline metrics that any of the parts prints."""
    keys: list[str] = []
    for part, section in zip(parts, sections, strict=True):
        keys += methods.reported_keys(part.ctx, part.leader, section)
    return list(dict.fromkeys(keys))


def _signers(parts: Sequence[Part]) -> tuple[str, ...]:
    runs = (part.result.run for part in parts)
    return tuple(dict.fromkeys(name for run in runs if run for name in run.card.signatures))


def _methods_appendix(
    ctx: Context, parts: Sequence[Part], sections: Sequence[Sequence[Block]], whole: Sequence[Block]
) -> Iterator[Block]:
    """Yields one appendix: the intervals of the whole document, and each rule that any part follows."""
    yield from (
        block for block in methods.write(ctx, parts[0].result, whole) if not isinstance(block, Bullets)
    )
    rules: list[Text] = []
    for part, section in zip(parts, sections, strict=True):
        for block in methods.write(part.ctx, part.result, section):
            if isinstance(block, Bullets):
                rules = _merged(rules, block.items)
    yield Bullets(rules)


def _merged(known: Sequence[Text], more: Sequence[Text]) -> list[Text]:
    """Returns both lists as one. A new rule goes before the rule that follows it in its own list."""
    rules = list(known)
    place = len(rules)
    for rule in reversed(more):
        if rule in rules:
            place = rules.index(rule)
        else:
            rules.insert(place, rule)
    return rules


def _latest_run(parts: Sequence[Part]) -> Run | None:
    """Returns what the byline tells of all the runs: the latest time, and whether any was reopened."""
    runs = [part.result.run for part in parts if part.result.run]
    moments = [run.moment for run in runs if run.moment]
    time = max(moments).isoformat() if moments else ""
    return Run("", time, reopened=any(run.reopened for run in runs)) if runs else None
