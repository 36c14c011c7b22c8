"""Which reader a file needs. Its first bytes decide, since extensions are often wrong."""

import codecs
import io
import re
import tokenize
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.formats import arrays, weka
from reportgen.reading.formats.delimited import DelimitedTable
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.records import json_table
from reportgen.reading.formats.table import Chunk, FrameTable, Table, text_rows
from reportgen.settings.reading import ReadOptions

_BINARY_SUFFIXES = {".xlsx": "XLSX", ".ods": "ODS", ".parquet": "Parquet", ".npy": "NumPy"}
# Files that are not read, by the advice that they get: their extensions, and their first bytes.
_OTHER_KINDS = {
    "r_file": (".rds .rdata .rda", (b"RDX", b"RDA", b"X\n\0\0\0")),
    "saved_object": (
        ".pkl .pickle .joblib .pt .pth .h5 .hdf5 .keras .npz .mat .onnx .safetensors",
        (b"\x80\x04\x95", b"\x80\x05\x95", b"\x80\x02", b"\x80\x03", b"\x89HDF", b"MATLAB "),
    ),
    "statistics_file": (
        ".sav .dta .sas7bdat .feather .arrow .db .sqlite",
        (b"$FL2", b"<stata_dta>", b"ARROW1", b"SQLite format"),
    ),
    "lfs_pointer": ("", (b"version https://git-lfs",)),
    "wrong_type": (
        ".zip .7z .rar .docx .pdf .ipynb",
        (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"<!doctype", b"<html", b"<?xml"),
    ),
}
_PARQUET_FAULTS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
_FOLDER = r"(?:^|[/\\])([^/\\]+)[/\\][^/\\]+\.\w{2,4}$"


class ParquetTable(FrameTable):
    def __init__(self, source: Input) -> None:
        self._source = source
        whole = source.whole()
        try:
            frame = pl.scan_parquet(whole if isinstance(whole, bytes) else whole.absolute(), glob=False)
            super().__init__(source.name, source.stem, frame.collect_schema().names(), frame)
        except _PARQUET_FAULTS:
            raise source.damaged("Parquet") from None

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        try:
            yield from super().chunks(columns)
        except _PARQUET_FAULTS:
            raise self._source.damaged("Parquet") from None


def open_tables(source: Input, options: ReadOptions, *, truth_only: bool = False) -> list[Table]:
    """Returns the file's table, or one for each sheet. Those without rows are left out."""
    tables = _tables(source, options, truth_only)
    tables = tables if options.truth_file else list(map(with_folder, tables))
    return [table for table in tables if table.first_rows or (options.matrix and table.head)]


def _tables(source: Input, options: ReadOptions, truth_only: bool) -> list[Table]:
    """Returns the file's tables, from the reader that suits its first bytes."""
    start = source.start
    if not start:
        return []
    for code, (suffixes, starts) in _OTHER_KINDS.items():
        if source.suffix in suffixes.split() or start.startswith(starts) or start.lower().startswith(starts):
            raise InputError(f"reading.errors.{code}", file=source.name)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from reportgen.reading.formats.workbook import sheets

        return sheets(source, options)
    if start.startswith(b"PAR1"):
        return [ParquetTable(source)]
    if start.startswith(b"\x93NUMPY"):
        return [_array_table(source, options, truth_only)]
    if source.suffix in _BINARY_SUFFIXES:
        raise source.damaged(_BINARY_SUFFIXES[source.suffix])
    text = next(source.utf8(options.encoding, 4096), b"")
    has_utf16_mark = text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if has_utf16_mark or text.count(b"\0") * 10 > len(text):
        is_utf16 = has_utf16_mark or b"\0\0" not in text
        raise InputError(f"reading.errors.{'not_text' if is_utf16 else 'wrong_type'}", file=source.name)
    if source.suffix in (".json", ".jsonl", ".ndjson") or b"".join(text.split()).startswith((b'{"', b'[{"')):
        return [json_table(source, options)]
    if table := weka.weka_table(source, options):
        return [table]
    return [DelimitedTable(source, options)]


def _array_table(source: Input, options: ReadOptions, truth_only: bool) -> Table:
    """Returns the table in a NumPy file. With `truth_only`, one-hot columns become one of classes."""
    if b"'|O'" in source.start.partition(b"\n")[0]:
        raise InputError("reading.errors.pickled", file=source.name)
    whole = source.whole()
    try:
        # Mapped, so that a header that overstates the size fails without allocating it.
        array = np.load(io.BytesIO(whole)) if isinstance(whole, bytes) else np.load(whole, mmap_mode="r")
    except (ValueError, EOFError, TypeError, SyntaxError, MemoryError, OverflowError, tokenize.TokenError):
        raise source.damaged("NumPy") from None
    is_copied_anyway = array.ndim >= 2 and not array.flags.f_contiguous
    columns = arrays.named_columns(array if is_copied_anyway else np.array(array), source.name)
    if truth_only and not options.multilabel and (indices := arrays.class_indices(columns)) is not None:
        columns = [("", indices)]
    table = arrays.table_of(source.name, source.stem, columns)
    if options.matrix and array.ndim == 2 and array.shape[0] == array.shape[1]:
        table.head = text_rows(table.frame.lazy().collect())
    return table


class WithFolder(Table):
    """A table with one more column: the folder that each path ends in."""

    def __init__(self, table: Table, paths: int) -> None:
        self.__dict__ |= vars(table)
        self._table, self._paths, width = table, paths, len(table.header)
        self.header, self.folder = [*table.header, f"{table.name(paths)} (folder)"], width
        padded = [(row + [""] * width)[:width] for row in table.first_rows]
        self.first_rows = [[*row, "".join(re.findall(_FOLDER, row[paths]))] for row in padded]

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        stored = sorted({*columns, self._paths} - {len(self.header) - 1})
        for chunk in self._table.chunks(stored, as_text=as_text):
            folders = chunk.columns[self._paths].cast(pl.String).str.strip_chars().str.extract(_FOLDER)
            yield replace(chunk, columns=chunk.columns | {len(self.header) - 1: folders})


def with_folder(table: Table) -> Table:
    """Returns the table with a column of its paths' folders, if it has paths and no named truth."""
    if table.grows or any(names.parse(name).role == "truth" for name in table.header):
        return table
    for column in range(min(len(table.header), 20)):
        values = table.first_values(column)
        if values and all(re.search(_FOLDER, value) for value in values):
            return WithFolder(table, column)
    return table
