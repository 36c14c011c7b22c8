"""The words that a renderer needs beside the blocks."""

from collections.abc import Sequence

from reportgen.contract.registry import METRICS
from reportgen.document.model.blocks import Block, Table
from reportgen.language.catalogue import Catalogue
from reportgen.language.rich import joined
from reportgen.language.terms import Terms
from reportgen.language.values import Number

_WORDS = {
    "common.page": ("contents", "tables", "figures", "continued", "value", "baseline"),
    "screen.page": ("copy", "copied", "not_copied", "scrolls", "arrows", "rows", "row_share"),
}


def page_words(t: Catalogue) -> dict[str, str]:
    return {key: t.plain(f"{table}.{key}") for table, keys in _WORDS.items() for key in keys}


def magnitudes(t: Catalogue) -> tuple[str, ...]:
    """Returns the words for a million, a billion and a trillion."""
    return tuple(t.plain("screen.chart.magnitudes").split())


def glossary(terms: Terms, blocks: Sequence[Block]) -> dict[str, str]:
    """Returns what each metric in the tables means, under its name and under its symbol."""
    cells = (cell for block in blocks if isinstance(block, Table) for row in block.rows for cell in row)
    sources = (span.source for cell in cells for span in cell.text)
    meanings = {}
    for key in sorted({value.unit.metric for value in sources if isinstance(value, Number)} & METRICS.keys()):
        for name in (terms.symbol(key), terms.name(key)):
            meanings[str(name).lower()] = meaning(terms, key)
    return meanings


def meaning(terms: Terms, key: str) -> str:
    """Returns a line on a metric. An average is explained after what it averages."""
    return str(joined(dict.fromkeys([terms.about(METRICS[key].base), terms.about(key)])))
