"""Each experiment as a section of a combined document, without what an earlier one has said."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.document.finishing.withholding import without_empty
from reportgen.document.model.blocks import (
    Block,
    Callout,
    Figure,
    Formula,
    Heading,
    Prose,
    Table,
    Widget,
    printed_metrics,
)
from reportgen.document.model.math import Math
from reportgen.document.model.rewriting import reworded
from reportgen.frozen import Frozen
from reportgen.language.rich import Text
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.storage.stored import Stored

# A comparison works out its best model in one section, and a report on one model in several.
_WORKED_OUT = {"best", "matrix", "metrics", "classes"}


class Part(Frozen):
    """One experiment."""

    number: int
    heading: str
    result: Stored
    ctx: Context

    @property
    def leader(self) -> Evaluation:
        """The model that stands for the experiment: a comparison's best."""
        result = self.result
        return result.models[result.ranking[0]] if isinstance(result, Comparison) else result

    @property
    def failed_gates(self) -> int:
        return sum(not gate.passed for gate in self.result.gates)

    def key(self, name: str) -> str:
        """Returns a block's key within the whole document."""
        return f"part-{self.number}-{name}"


@dataclass
class Explained:
    """What the parts so far have explained to the reader."""

    sections: set[tuple[str, str]] = field(default_factory=set)  # each as its task and its name
    metrics: set[str] = field(default_factory=set)  # those that were explained

    formulas: dict[tuple[Math, ...], str] = field(default_factory=dict)  # the key of each numbered one
    teaching: list[Block] = field(default_factory=list)


def as_section(part: Part, body: Sequence[Block], explained: Explained) -> list[Block]:
    """Returns a result's blocks under its heading, with keys of their own, and notes what they explain."""
    # A widget's script and ids suit only one to a page.
    blocks: list[Block] = [block for block in body if not isinstance(block, Widget)]
    names = {block.key for block in blocks if isinstance(block, Heading) and block.level == 1}
    if names & {"best", "metrics"}:
        names |= _WORKED_OUT
        explained.metrics |= printed_metrics(blocks) & METRICS.keys()
    explained.sections |= {(part.leader.task, name) for name in names}

    blocks = without_empty(_without_repeated_teaching(blocks, explained))
    return [_lowered(block) for block in _with_prefixed_keys(part, blocks, explained)]


def with_distinct_captions(parts: Sequence[Part], sections: Sequence[Sequence[Block]]) -> list[list[Block]]:
    """Returns the sections with the experiment's name after each caption that several of them have."""
    captions = Counter(
        block.caption for section in sections for block in section if isinstance(block, Table | Figure)
    )

    def named(part: Part, block: Block) -> Block:
        if isinstance(block, Table | Figure) and block.caption and captions[block.caption] > 1:
            caption = part.ctx.t("combine.caption", caption=block.caption, name=part.heading)
            return replace(block, caption=caption)
        return block

    return [[named(part, block) for block in section] for part, section in zip(parts, sections, strict=True)]


def _without_repeated_teaching(blocks: Iterable[Block], explained: Explained) -> Iterator[Block]:
    earlier = list(explained.teaching)
    for block in blocks:
        if isinstance(block, Prose | Formula) and block.role == "teaching":
            if block in earlier:
                continue
            explained.teaching.append(block)
        yield block


def _with_prefixed_keys(part: Part, blocks: Sequence[Block], explained: Explained) -> Iterator[Block]:
    """Yields the blocks with the part's prefix on their keys and references.

    A formula that an earlier part has numbered is left out, and is referred to by that number.
    """
    formulas = [block for block in blocks if isinstance(block, Formula) and block.key]
    earlier = {
        f.key: explained.formulas[tuple(f.lines)] for f in formulas if tuple(f.lines) in explained.formulas
    }
    for formula in formulas:
        explained.formulas.setdefault(tuple(formula.lines), part.key(formula.key))

    def redirected(text: Text) -> Text:
        return Text(
            span._replace(ref=earlier.get(span.ref, part.key(span.ref))) if span.ref else span
            for span in text
        )

    for block in blocks:
        if isinstance(block, Formula) and block.key in earlier:
            continue
        if isinstance(block, Heading | Table | Figure | Formula) and block.key:
            block = replace(block, key=part.key(block.key))
        yield reworded(block, redirected)


def _lowered(block: Block) -> Block:
    """Returns the block as it stands within an experiment: a heading one level down, a verdict in line."""
    if isinstance(block, Heading):
        return replace(block, level=2 if block.level == 1 else 3)
    if isinstance(block, Callout):
        return replace(block, verdict=False)
    return block
