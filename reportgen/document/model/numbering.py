"""Numbers the headings, tables, figures and formulas, and fills in the references to them."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.document.model.blocks import Block, Figure, Formula, Heading, Table
from reportgen.document.model.rewriting import reworded
from reportgen.language.catalogue import Catalogue
from reportgen.language.rich import Text, ref
from reportgen.language.values import Label

APPENDICES = ("methods", "theory", "references")


def numbered(blocks: Sequence[Block], t: Catalogue, chapter: int | None, *, headings: bool) -> list[Block]:
    """Returns the blocks with their numbers, and with the references to them filled in."""
    prefix = f"{chapter}." if chapter else ""
    counts: Counter[str] = Counter()
    names: dict[str, Label] = {}
    section = ""

    def label(kind: str, key: str) -> Label:
        counts[kind] += 1
        words = t(f"common.{kind}", number=ref(key))
        at = next((at for at, span in enumerate(words) if span.ref), len(words))
        names[key] = Label(str(Text(words[:at])), prefix, counts[kind], str(Text(words[at + 1 :])))
        return Label("(", prefix, counts[kind], ")") if kind == "formula" else names[key]

    done: list[Block] = []
    for block in blocks:
        match block:
            case Heading(level=1) if headings:
                counts["section"] += block.key not in APPENDICES
                counts["subsection"] = 0
                section = "" if block.key in APPENDICES else f"{prefix}{counts['section']}"
                block = replace(block, number=section)
            case Heading(level=2) if section:
                counts["subsection"] += 1
                block = replace(block, number=f"{section}.{counts['subsection']}")
            case Table() if block.caption:
                block = replace(block, number=label("table", block.key))
            case Figure():
                block = replace(block, number=label("figure", block.key))
            case Formula() if block.key:
                block = replace(block, number=label("formula", block.key))
        done.append(block)

    def filled(text: Text) -> Text:
        if not any(span.ref for span in text):
            return text
        return Text(s._replace(text=str(names[s.ref]), source=names[s.ref]) if s.ref else s for s in text)

    return [reworded(block, filled) for block in done]
