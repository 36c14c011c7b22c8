"""Each chart and each table of a document as a file of its own, named by its key."""

from collections.abc import Iterator, Sequence
from typing import Literal

from reportgen.charts.specs import Chart
from reportgen.document.model.blocks import Document, Figure, Table
from reportgen.language.numbers import Numbers
from reportgen.language.rich import Text
from reportgen.language.values import Interval, Number, Unit
from reportgen.render.grid import single_header, spread, static_blocks
from reportgen.render.spreadsheet import Entry, csv_bytes, xlsx_bytes

PictureKind = Literal["png", "svg", "pdf"]
Column = list[Entry]  # its name comes first


def charts_of(document: Document) -> dict[str, Chart]:
    """Returns the charts of the figures and of the tables that can also be drawn, by key."""
    return {b.key: b.chart for b in document.blocks if isinstance(b, Figure | Table) and b.chart}


def figure_files(document: Document, kind: PictureKind, *, tables: bool = True) -> dict[str, bytes]:
    from reportgen.charts.draw import picture

    figures = {block.key for block in document.blocks if isinstance(block, Figure)}
    return {
        f"{key}.{kind}": picture(chart, document.layout.charts, kind)
        for key, chart in charts_of(document).items()
        if tables or key in figures
    }


def tables_of(document: Document) -> dict[str, list[Column]]:
    """Returns the columns of each exported table, by the name of its file."""
    return {name: columns for _, name, columns in _exported_tables(document)}


def table_files(document: Document, kind: Literal["csv", "xlsx"]) -> dict[str, bytes]:
    files = {}
    for table, name, columns in _exported_tables(document):
        rows = list(zip(*columns, strict=True))
        if not table.header:
            rows = rows[1:]
        files[f"{name}.{kind}"] = (
            csv_bytes([entry.value for entry in row] for row in rows)
            if kind == "csv"
            else xlsx_bytes(rows, name, str(table.caption), document.time)
        )
    return files


def _exported_tables(document: Document) -> Iterator[tuple[Table, str, list[Column]]]:
    for table in static_blocks(document):
        if isinstance(table, Table) and table.role != "signature":
            yield from ((table, name, columns) for name, columns in _sheets(table, document.numbers))


def _sheets(table: Table, numbers: Numbers) -> Iterator[tuple[str, list[Column]]]:
    """Yields the name and columns of a table's files.

    Details get columns beside their values, but a matrix stays square: its details are a second file.
    """
    rows = [spread(row, len(table.align)) for row in (*table.rows, *table.footer)]
    main: list[Column] = []
    detail_columns: list[Column] = []
    for at, name in enumerate(map(str, single_header(table))):
        main += _columns(name, name, [row[at].text for row in rows], numbers)
        details = [row[at].beneath for row in rows]
        if any(details) and table.role == "matrix":
            detail_columns += _columns(name, name, details, numbers)
        elif any(details):
            main += _columns(name, f"{name}_detail", details, numbers)
    yield table.key, main
    if detail_columns:
        yield f"{table.key}-details", [main[0], *detail_columns]


def _columns(name: str, rest_name: str, texts: Sequence[Text], numbers: Numbers) -> list[Column]:
    """Intervals as two columns of numbers, after a column of whatever else there is."""
    rest, lows, highs = [Entry(rest_name)], [Entry(f"{name}_low")], [Entry(f"{name}_high")]
    for text in texts:
        entry = low = high = Entry()
        match next((span.source for span in text if span.source), None):
            case Interval() as interval:
                low, high = (_entry(end, interval.unit, numbers) for end in (interval.low, interval.high))
            case Number(value, unit):
                entry = _entry(value, unit, numbers)
            case _:
                entry = Entry(str(text) or None)
        rest.append(entry)
        lows.append(low)
        highs.append(high)
    filled = [column for column in (rest, lows, highs) if any(e.value is not None for e in column[1:])]
    return filled or [rest]


def _entry(value: float | None, unit: Unit, numbers: Numbers) -> Entry:
    """Returns the unrounded value with the report's number format; percentage points stay points."""
    if value is None:
        return Entry()
    bound, shown = numbers.rounding(value, unit.style)
    places = -int(shown.as_tuple().exponent)
    suffix = "%" if unit.style == "percent" else ""
    pattern = "" if bound else f"{0:.{max(places, 0)}f}{suffix}"
    return Entry(100 * value if unit.style == "points" else value, pattern)
