"""Numbers the headings, tables, figures and formulas, and fills in the references to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reportgen.document.model.blocks import Block, Bullets, Figure, Formula, Heading, Prose, Table
from reportgen.text.catalogue import Catalogue
from reportgen.text.rich import Text

APPENDICES = ("methods", "theory")


def numbered(blocks: Sequence[Block], t: Catalogue, chapter: int | None, *, headings: bool) -> list[Block]:
    prefix = f"{chapter}." if chapter else ""
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    section = ""

    def label(kind: str, key: str) -> str:
        counts[kind] += 1
        names[key] = t.plain(f"common.{kind}", number=f"{prefix}{counts[kind]}")
        return f"({prefix}{counts[kind]})" if kind == "formula" else names[key]

    done: list[Block] = []
    for block in blocks:
        match block:
            case Heading(level=1) if headings:
                counts["section"] += block.key not in APPENDICES
                counts["subsection"] = 0
                section = "" if block.key in APPENDICES else f"{prefix}{counts['section']}"
                block = replace(block, number=section)
            case Heading() if section:
                counts["subsection"] += 1
                block = replace(block, number=f"{section}.{counts['subsection']}")
            case Table() if block.caption:
                block = replace(block, label=label("table", block.key))
            case Figure():
                block = replace(block, label=label("figure", block.key))
            case Formula() if block.key:
                block = replace(block, label=label("formula", block.key))
        done.append(block)
    return [_resolved(block, names) for block in done]


def _resolved(block: Block, names: dict[str, str]) -> Block:
    def filled(text: Text) -> Text:
        return Text(span._replace(text=names[span.ref]) if span.ref else span for span in text)

    match block:
        case Prose():
            return replace(block, text=filled(block.text))
        case Bullets():
            return Bullets([filled(item) for item in block.items])
        case Table():
            return replace(block, note=filled(block.note))
    return block
