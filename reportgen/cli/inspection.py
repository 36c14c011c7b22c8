"""`reportgen inspect`: each column's type and role, and what becomes of each row."""

from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len

from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue
from reportgen.reading import cells
from reportgen.reading.inspection import InspectedColumn, InspectedTable, inspect_files
from reportgen.settings import Settings
from reportgen.storage.stored import is_stored


def show(sources: Sequence[Path], settings: Settings) -> None:
    """Prints how the files are read, and then raises any question or error that would stop a report."""
    t = Catalogue(settings.document.lang, locales=settings.document.locales)
    if saved := [source for source in sources if is_stored(source)]:
        raise InputError("inspect.saved", file=str(saved[0]))
    inspection = inspect_files(sources, settings.read_options)
    for table in inspection.tables:
        _show_columns(table, t)
        _show_rows(table, t)
    if inspection.fault:
        raise inspection.fault
    assert inspection.source
    words = f"inspect.tasks.{inspection.task}"
    print(t.plain("inspect.task", task=t.plain(words) if words in t else inspection.task))
    for note in inspection.source.notes:
        print(t.plain(note.code if "." in note.code else f"reading.notes.{note.code}", **note.params))


def _show_columns(table: InspectedTable, t: Catalogue) -> None:
    header = ["#", *(t.plain(f"inspect.headings.{name}") for name in ("column", "type", "role", "examples"))]
    rows = [
        [
            str(column.position),
            cells.shortened(column.name),
            t.plain(f"inspect.types.{column.type}"),
            _role(column, t),
            " | ".join(column.examples).replace(cells.ITEM_SEPARATOR, ", "),
        ]
        for column in table.columns
    ]
    print(table.file)
    _show_aligned([header, *rows])
    if hidden := table.width - len(table.columns):
        print("  " + t.plain("inspect.more_columns", count=hidden))
    print()


def _role(column: InspectedColumn, t: Catalogue) -> str:
    if column.roles:
        return ", ".join(t.plain(f"inspect.roles.{role}") for role in dict.fromkeys(column.roles))
    return t.plain(f"inspect.unused.{column.unused_because or 'unsettled'}")


def _show_rows(table: InspectedTable, t: Catalogue) -> None:
    counts = {"all": sum(table.row_counts.values())} | table.row_counts
    if table.row_counts.keys() == {"read"}:
        del counts["read"]
    for reason, count in counts.items():
        print("  " * (1 if reason == "all" else 2) + t.plain(f"inspect.rows.{reason}", count=count))
    print()


def _show_aligned(rows: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        print("  " + "  ".join(padded).rstrip())
