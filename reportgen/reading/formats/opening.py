"""Which reader a file needs. Its first bytes decide, since extensions are often wrong."""

import io
import tokenize
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading.formats import arrays, weka
from reportgen.reading.formats.delimited import DelimitedTable
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.records import json_table
from reportgen.reading.formats.table import Chunk, FrameTable, Kind, Table, text_rows
from reportgen.settings.reading import ReadingOrder

_BINARY_SUFFIXES = {".xlsx": "XLSX", ".ods": "ODS", ".parquet": "Parquet", ".npy": "NumPy"}
_OTHER_SUFFIXES = (
    ".pkl",
    ".pickle",
    ".joblib",
    ".pt",
    ".pth",
    ".h5",
    ".npz",
    ".zip",
    ".docx",
    ".pdf",
    ".rds",
)
_OTHER_STARTS = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\x80\x04\x95",
    b"\x80\x05\x95",
    b"<!doctype",
    b"<html",
    b"<?xml",
)
_PARQUET_FAULTS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


class ParquetTable(FrameTable):
    def __init__(self, source: Input) -> None:
        self._source = source
        whole = source.whole()
        try:
            frame = pl.scan_parquet(whole if isinstance(whole, bytes) else whole.absolute(), glob=False)
            super().__init__(source.name, source.stem, frame.collect_schema().names(), frame)
        except _PARQUET_FAULTS:
            raise source.damaged("Parquet") from None

    def chunks(self, kinds: Mapping[int, Kind]) -> Iterator[Chunk]:
        try:
            yield from super().chunks(kinds)
        except _PARQUET_FAULTS:
            raise self._source.damaged("Parquet") from None


def open_tables(source: Input, options: ReadingOrder, *, truth_only: bool = False) -> list[Table]:
    """One table, or one for each sheet. Those without rows are left out."""
    return [
        table
        for table in _tables(source, options, truth_only)
        if table.sample or (options.matrix and table.head)
    ]


def _tables(source: Input, options: ReadingOrder, truth_only: bool) -> list[Table]:
    start = source.start
    if not start:
        return []
    if (
        source.suffix in _OTHER_SUFFIXES
        or start.startswith(_OTHER_STARTS)
        or start.lower().startswith(_OTHER_STARTS)
    ):
        raise InputError("reading.errors.wrong_type", file=source.name)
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
    if text.count(b"\0") * 10 > len(text) or text.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError("reading.errors.not_text", file=source.name)
    if source.suffix in (".json", ".jsonl", ".ndjson") or b"".join(text.split()).startswith((b'{"', b'[{"')):
        return [json_table(source, options)]
    if weka.HEADER.search(next(source.lines(options.encoding, 1 << 18), b"")):
        return [weka.weka_table(source, options.encoding)]
    return [DelimitedTable(source, options)]


def _array_table(source: Input, options: ReadingOrder, truth_only: bool) -> Table:
    if b"'|O'" in source.start.partition(b"\n")[0]:
        raise InputError("reading.errors.pickled", file=source.name)
    whole = source.whole()
    try:
        # Mapped, so that a header that overstates the size fails without allocating it.
        array = np.load(io.BytesIO(whole)) if isinstance(whole, bytes) else np.load(whole, mmap_mode="r")
    except (ValueError, EOFError, TypeError, SyntaxError, MemoryError, OverflowError, tokenize.TokenError):
        raise source.damaged("NumPy") from None
    columns = arrays.named_columns(
        np.array(array) if array.ndim < 2 or array.flags.f_contiguous else array, source.name
    )
    if truth_only and not options.multilabel and (indices := arrays.class_indices(columns)) is not None:
        columns = [("", indices)]
    table = arrays.table_of(source.name, source.stem, columns)
    if options.matrix and array.ndim == 2 and array.shape[0] == array.shape[1]:
        table.head = text_rows(table.frame.lazy().collect())
    return table
