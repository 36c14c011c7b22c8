"""Each chart and each table of a document as a file of its own, named by its key."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from reportgen.charts.specs import Chart
from reportgen.document.model.blocks import Cell, Document, Figure, Table
from reportgen.render.grid import single_header, spread, static_blocks
from reportgen.render.spreadsheet import Entry, csv_bytes, xlsx_bytes
from reportgen.text.numbers import MINUS
from reportgen.text.terms import DASH

PictureKind = Literal["png", "svg", "pdf"]
Column = list[Entry]  # its name comes first

_NUMBER = rf"[+{MINUS}]?\d+(?:[.,]\d+)*%?"
_INTERVAL = re.compile(rf"\[?({_NUMBER})(?:–|[,;] )({_NUMBER})\]?")


def charts_of(document: Document) -> dict[str, Chart]:
    """The figures, and the tables that can also be drawn."""
    return {b.key: b.chart for b in document.blocks if isinstance(b, Figure | Table) and b.chart}


def figure_files(document: Document, kind: PictureKind, *, tables: bool = True) -> dict[str, bytes]:
    from reportgen.charts.draw import picture

    figures = {block.key for block in document.blocks if isinstance(block, Figure)}
    return {
        f"{key}.{kind}": picture(chart, document.layout.charts, kind)
        for key, chart in charts_of(document).items()
        if tables or key in figures
    }


def table_files(document: Document, kind: Literal["csv", "xlsx"]) -> dict[str, bytes]:
    files = {}
    for table in static_blocks(document):
        if isinstance(table, Table) and table.role != "signature":
            for name, columns in _sheets(table, document.layout.charts.comma):
                rows = list(zip(*columns, strict=True))[not table.header :]
                files[f"{name}.{kind}"] = (
                    csv_bytes([entry.value for entry in row] for row in rows)
                    if kind == "csv"
                    else xlsx_bytes(rows, name, str(table.caption), document.time)
                )
    return files


def _sheets(table: Table, comma: bool) -> Iterator[tuple[str, list[Column]]]:
    """Details get columns beside their values, but a matrix stays square: its details are a second file."""
    rows = [spread(row, len(table.align)) for row in (*table.rows, *table.footer)]
    main: list[Column] = []
    apart: list[Column] = []
    for at, name in enumerate(map(str, single_header(table))):
        cells = [row[at] for row in rows]
        numeric = table.align[at] != "l"
        main += _values(name, cells, comma) if numeric else [_labels(name, cells, comma)]
        details = [cell.detail for cell in cells]
        if any(details) and table.role == "matrix":
            apart.append([Entry(name), *(_read(detail, comma) for detail in details)])
        elif any(details):
            read = [_read(detail, comma) if numeric else Entry(detail) for detail in details]
            main += _split(name, f"{name}_detail", read, comma)
    yield table.key, main
    if apart:
        yield f"{table.key}-details", [main[0], *apart]


def _labels(name: str, cells: Sequence[Cell], comma: bool) -> Column:
    return [
        Entry(name),
        *(Entry(str(c.text) or None) if c.value is None else _exact(c, comma) for c in cells),
    ]


def _values(name: str, cells: Sequence[Cell], comma: bool) -> list[Column]:
    entries = [_read(str(cell.text), comma) if cell.value is None else _exact(cell, comma) for cell in cells]
    return _split(name, name, entries, comma)


def _split(name: str, rest_name: str, entries: Sequence[Entry], comma: bool) -> list[Column]:
    """Intervals as two columns of numbers, after a column of whatever else there is."""
    found = [_INTERVAL.fullmatch(str(entry.value)) for entry in entries]
    rest = [Entry() if match else entry for entry, match in zip(entries, found, strict=True)]
    if not any(found):
        return [[Entry(rest_name), *rest]]
    ends = [
        [Entry(f"{name}_{end}"), *(_read(match[group], comma) if match else Entry() for match in found)]
        for group, end in enumerate(("low", "high"), 1)
    ]
    return [[Entry(rest_name), *rest], *ends] if any(e.value is not None for e in rest) else ends


def _exact(cell: Cell, comma: bool) -> Entry:
    """In the unit that is printed, so that percentage points agree with their heading and their interval."""
    value, (shown, pattern) = cell.value, _read(str(cell.text), comma)
    if value and isinstance(shown, int | float) and abs(shown - 100 * value) < abs(shown - value):
        return Entry(100 * value, pattern)
    return Entry(value, pattern)


def _read(printed: str, comma: bool) -> Entry:
    """A printed number as a number again, and other text as it is."""
    plain = printed.replace("." if comma else ",", "").replace(",", ".").replace(MINUS, "-")
    digits = plain.removesuffix("%")
    if not re.fullmatch(_NUMBER, printed) or digits.count(".") > 1:
        return Entry(None if printed in ("", DASH) else printed)
    decimals = "0" * len(digits.partition(".")[2])
    pattern = f"0.{decimals}" if decimals else "0"
    if plain.endswith("%"):
        return Entry(float(f"{digits}e-2"), f"{pattern}%")
    return Entry(float(digits) if decimals else int(digits), pattern)
