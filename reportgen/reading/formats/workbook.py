"""XLSX, XLS and ODS: one table per sheet."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal

import fastexcel
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.formats.header import find_layout
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.table import SAMPLE_ROWS, Chunk, Row, Table, text_rows
from reportgen.reading.values.amounts import MAY_BE_GROUPED
from reportgen.results.base import Note
from reportgen.settings.reading import ReadOptions

_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)([0-9]+)"[^>]*>\s*<(?:\w+:)?[vif]')


class SheetTable(Table):
    def __init__(self, source: Input, book: fastexcel.ExcelReader, sheet: str, options: ReadOptions) -> None:
        self._source, self._book, self.sheet = source, book, sheet
        self._text = self._load("string")
        rows = text_rows(self._text.head(SAMPLE_ROWS))
        layout = find_layout(rows, options)
        several = len(book.sheet_names) > 1
        file = f"{source.name} [{sheet}]" if several else source.name
        super().__init__(file, source.stem, layout.header, rows[layout.start :])
        self.head, self._start, self.target = rows, layout.start, layout.target
        self.units, self.sheet = layout.units, sheet
        self.notes = [Note("sheet", {"sheet": sheet}), *layout.notes] if several else layout.notes

    def grid(self) -> list[Row]:
        return text_rows(self._text)

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        body = self._text.slice(self._start)
        read = {column: body.to_series(column) for column in columns}
        for column, text in read.items():
            # As text, a number keeps only nine decimals.
            if text.str.contains(r"^-?[0-9]+\.[0-9]{6,}$").any() or text.is_in(["0", "-0"]).all():
                read[column] = self._numbers.to_series(column).cast(pl.String).fill_null(text)
            elif text.str.contains(MAY_BE_GROUPED).any():
                read[column] = self._with_unambiguous_decimals(column, text)
        lines = range(self._start + 1, self._text.height + 1)
        yield Chunk(read, body.height, lines, lambda rows: text_rows(body[rows]), closes_text=True)

    def _with_unambiguous_decimals(self, column: int, text: pl.Series) -> pl.Series:
        """Returns 1.2500 for 1.250 if the cells hold numbers, so that the point is not read as thousands."""
        with _as_input_errors(self._source):
            body = self._book.load_sheet(
                self.sheet, header_row=None, skip_rows=self._start, use_columns=[column]
            )
        are_numbers = body.selected_columns[0].dtype != "string"
        return text.str.replace(f"({MAY_BE_GROUPED})", "${1}0") if are_numbers else text

    @cached_property
    def _numbers(self) -> pl.DataFrame:
        """The rows below the header as numbers at full precision, with null for any text."""
        return self._load("float").slice(self._start)

    def _load(self, cells_as: Literal["string", "float"]) -> pl.DataFrame:
        """Returns the whole sheet, with every cell as this type."""
        with _as_input_errors(self._source):
            sheet = self._book.load_sheet(self.sheet, header_row=None, skip_rows=0, dtypes=cells_as)
            return sheet.to_polars()


def sheets(source: Input, options: ReadOptions) -> list[Table]:
    """Returns a table for each sheet that --sheet names, or else for all of them."""
    content = source.content()
    with _as_input_errors(source):
        if content.startswith(b"PK"):
            _check_size(source, content)
        book = fastexcel.read_excel(content)
    by_lower = {name.strip().casefold(): name for name in book.sheet_names}
    for name in options.sheet:
        if name.strip().casefold() not in by_lower:
            raise InputError(
                "reading.errors.unknown_sheet", file=source.name, sheet=name, sheets=book.sheet_names
            )
    chosen = [by_lower[name.strip().casefold()] for name in options.sheet] or book.sheet_names
    return [SheetTable(source, book, name, options) for name in chosen]


def _check_size(source: Input, content: bytes) -> None:
    """Raises if a zipped workbook would take too much memory to open."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise source.too_large()
        for member in archive.infolist():
            if "worksheets/" in member.filename and member.filename.endswith(".xml"):
                _refuse_stray_cells(source, archive, member)


def _refuse_stray_cells(source: Input, archive: zipfile.ZipFile, sheet: zipfile.ZipInfo) -> None:
    """Raises for a cell far beyond the data, since the parser holds every cell up to it."""
    # A filled cell takes over 20 bytes, so a sheet with more cells than this is mostly empty.
    most = min(max(limits.SPARSE_SHEET_CELLS, sheet.file_size // 4), limits.SHEET_CELLS)
    with archive.open(sheet) as stream:
        corner = _DIMENSION.search(stream.read(4096))
    is_large = sheet.file_size > limits.SPARSE_SHEET_CELLS
    if is_large and corner and _column_number(corner[1]) * int(corner[2]) <= most:
        return
    # The declared size may be missing, and it counts cells that hold only formatting.
    letters, row = {b"A"}, b"1"
    for cell in _FILLED_CELL.finditer(archive.read(sheet)):
        letters.add(cell[1])
        row = cell[2]
    column = max(letters, key=_column_number)
    if _column_number(column) * int(row) > most:
        raise InputError(
            "reading.errors.many_cells", file=source.name, cell=(column + row).decode(), limit=most
        )


def _column_number(letters: bytes) -> int:
    """Returns 1 for A, and 27 for AA."""
    return int(sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))))


@contextmanager
def _as_input_errors(source: Input) -> Iterator[None]:
    """Turns whatever a damaged workbook raises into an error that names the file."""
    try:
        yield
    except (InputError, KeyboardInterrupt, MemoryError):
        raise
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ):
        raise source.damaged("XLSX/XLS/ODS") from None
    except BaseException as error:
        # A damaged XLS can make the Rust parser panic; that class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise source.damaged("XLSX/XLS/ODS") from None
