"""CSV and its kin, parsed a block at a time so that memory stays flat."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.formats import dialect
from reportgen.reading.formats.dialect import Record
from reportgen.reading.formats.header import find_layout
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.table import SAMPLE_ROWS, Chunk, Indices, Row, Table
from reportgen.reading.values.amounts import MAY_BE_GROUPED
from reportgen.settings.reading import ReadOptions

BLOCK_BYTES = 8 << 20
_HEAD_BYTES = 1 << 17
_SEARCHED_BYTES = 1 << 20  # few enough for their copies to stay in the cache
_TAIL_BYTES = 1 << 12
_DECLARED = re.compile(r'"?sep=([\t -~])"?[,;\t]*\r?\n', re.IGNORECASE)
_PLAIN_FLOAT = re.compile(r"[-+]?(?!0[0-9])[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")

PolarsType = pl.DataType | type[pl.DataType]


class DelimitedTable(Table):
    def __init__(self, source: Input, options: ReadOptions) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        self._source, self._encoding = source, options.encoding
        text = self._head()
        declared = _DECLARED.match(text)
        if declared:
            text = "\n" + text[declared.end() :]
        self.separator = declared[1] if declared else dialect.separator_of(text, source.suffix)
        records = list(islice(dialect.records(text, self.separator), SAMPLE_ROWS))
        rows = [_cleaned(row) for _, row in records]
        if max(map(len, rows), default=0) > limits.COLUMNS:
            raise InputError("reading.errors.many_columns", file=source.name, limit=limits.COLUMNS)
        layout = find_layout(rows, options, bare_list=source.suffix in ("", ".txt"))
        super().__init__(source.name, source.stem, layout.header, rows[layout.start :])
        self.head, self.notes, self.target = rows, layout.notes, layout.target
        self.units = layout.units
        written = (cell.strip() for _, row in records[: layout.start] for cell in row)
        self.raw_headings = [cell for cell in written if cell != cells.clean(cell)]
        self._skipped = records[layout.start][0] if layout.start < len(records) else text.count("\n")
        # Polars keeps the quotes of a field that follows a space.
        has_padded_quote = re.search(f'{re.escape(self.separator)} "(?!")', text) is not None
        self._has_padded_fields = has_padded_quote or self.separator == " "

    def grid(self) -> list[Row]:
        text = b"".join(self._source.lines(self._encoding, BLOCK_BYTES)).decode(errors="replace")
        return [
            _cleaned(row) for _, row in dialect.records(_DECLARED.sub("\n", text, count=1), self.separator)
        ]

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        types = {column: pl.String if as_text else self._column_type(column) for column in columns}
        line = self._skipped
        # Each column of a block has a fixed cost, so many columns get larger blocks.
        size = max(BLOCK_BYTES, BLOCK_BYTES * min(len(columns), 1000) // 128)
        for block, is_last in self._blocks(size):
            chunk = self._chunk(block, line, types, is_last)
            yield chunk
            line += block.count(b"\n") if b'"' in block else chunk.height

    def may_hold(self, pattern: str) -> bool:
        blocks = self._source.lines(self._encoding, _SEARCHED_BYTES)
        texts = (pl.Series([block.decode("latin-1")]) for block in blocks)  # the pattern is ASCII
        return any(text.str.contains(pattern)[0] for text in texts)

    def _head(self) -> str:
        """Returns the text of the first twenty lines or more."""
        head = b""
        for block in self._source.lines(self._encoding, _HEAD_BYTES):
            head += block
            if head.count(b"\n") > 20 or len(head) > limits.LINE_BYTES:
                break
        return head.decode(errors="replace")

    def _blocks(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """Yields blocks of whole rows, and whether each is the last.

        The last few rows come apart, so that looking for totals there is cheap.
        """
        held, skip, open_quote = b"", self._skipped, False
        for block in self._source.lines(self._encoding, size):
            if skip:
                *skipped, block = block.split(b"\n", skip)
                skip -= len(skipped)
            if open_quote and len(held) < size + limits.LINE_BYTES:
                # The last block ended inside a quoted field: move the cut to the end of that row.
                end = dialect.end_of_quoted_row(block)
                held, block = held + block[:end], block[end:]
            if len(block) < _TAIL_BYTES:
                held += block
            else:
                if held:
                    yield held, False
                held = block
            open_quote = b'"' in held and held.count(b'"') % 2 == 1
        cut = held.rfind(b"\n", 0, max(len(held) - _TAIL_BYTES, 0)) + 1
        if cut and held.count(b'"', cut) % 2 == 0 and not open_quote:
            yield held[:cut], False
            held = held[cut:]
        if held:
            yield held, True

    def _column_type(self, column: int) -> PolarsType:
        """Returns the quickest type that the first rows allow. A block that belies it is read as text."""
        values = set(self.first_values(column))
        if not values or not all(map(_PLAIN_FLOAT.fullmatch, values)):
            return pl.String
        if all(map(cells.is_plain_integer, values)):
            return pl.Int32 if max(map(len, values)) < 6 else pl.Int64
        # 1.250 stays text, since its point may part thousands.
        shows_point = any("." in value and not re.match(MAY_BE_GROUPED, value) for value in values)
        return pl.Float64 if shows_point else pl.String

    def _chunk(self, block: bytes, line: int, types: dict[int, PolarsType], is_last: bool) -> Chunk:
        """Parses one block. `line` is the number of lines before it."""

        @cache
        def records() -> list[Record]:
            return list(dialect.records(block.decode(errors="replace"), self.separator))

        has_quotes = b'"' in block
        # Most programs write tab-separated text as it is, so a quotation mark there may be only text.
        quotes_are_text = has_quotes and self.separator == "\t" and self._has_whole_lines(block)
        # After an unpaired quotation mark, the rows that Polars 1.35 finds depend on the columns asked for.
        has_unpaired_quote = has_quotes and not quotes_are_text and block.count(b'"') % 2 == 1
        frame = None
        if not (self._has_padded_fields or has_unpaired_quote):
            frame = self._parse_lines(block, types) if quotes_are_text else self._parse_typed(block, types)
        if frame is None:
            frame, quotes_are_text = self._parse_with_python(block, records(), line, list(types)), False

        lines: range | NDArray[np.int64] = range(line + 1, line + frame.height + 1)
        if has_quotes and frame.height < block.count(b"\n"):
            self._refuse_swallowed_rows(block, line, list(types))
            starts = dialect.row_starts(block)
            if len(starts) != frame.height:
                starts = np.array([start for start, _ in records()])
            lines = line + 1 + starts

        def row_cells(rows: Indices) -> list[Row]:
            if has_quotes and not quotes_are_text:
                return [_cleaned(records()[row][1]) for row in rows]
            split = block.split(b"\n")
            texts = (split[row].decode(errors="replace") + "\n" for row in rows)
            return [_cleaned(next(dialect.records(text, self.separator))[1]) for text in texts]

        columns = {column: frame[str(column)] for column in types}
        return Chunk(columns, frame.height, lines, row_cells, is_last, is_last and self._source.ends_mid_line)

    def _has_whole_lines(self, block: bytes) -> bool:
        """Returns whether the block has as many tabs as one row to a line would give."""
        filled_lines = block.count(b"\n") - block.count(b"\n\n") - block.count(b"\n\r\n")
        return block.count(b"\t") == (len(self.header) - 1) * filled_lines

    def _refuse_swallowed_rows(self, block: bytes, line: int, columns: list[int]) -> None:
        """Raises if two stray quotation marks made one field of all the rows between them."""
        usual = {column: set(self.first_values(column)) for column in columns}
        numeric = {column for column, values in usual.items() if cells.mostly_numbers(values)}

        def is_row(text: bytes) -> bool:
            row = text.decode(errors="replace").split(self.separator)
            if len(row) != len(self.header):
                return False
            values = {column: cells.clean(row[column]) for column in columns}
            return all(
                cell in usual[column] or (column in numeric and cells.number(cell) is not None)
                for column, cell in values.items()
            )

        for start, text in dialect.quoted_lines(block):
            if is_row(text) and is_row(block[block.rfind(b"\n", 0, start - 1) + 1 : start - 1]):
                opened = block.count(b"\n", 0, block.rfind(b'"', 0, start))
                raise InputError("reading.errors.open_quote", file=self.file, line=line + opened + 1)

    def _parse_typed(self, block: bytes, types: dict[int, PolarsType]) -> pl.DataFrame | None:
        """Parses a block with Polars, as these types or else as text. Returns None if it needs Python."""
        width = len(self.header)
        integers = [column for column, dtype in types.items() if dtype.is_integer()]
        # In a wide table, reading them as text is quicker than looking for a reason to.
        if integers and (width > 3 * len(integers) or dialect.has_leading_zero(block, self.separator)):
            types = types | dict.fromkeys(integers, pl.String)
        with suppress(pl.exceptions.PolarsError, OSError):  # OSError: its first bytes passed for compression
            if len(types) < width or block[:1].isspace():  # Polars 1.35 would skip a blank first line
                return self._parse_columns(block, types, encoding="utf8")
            # Asked for every column, Polars refuses a row that is too long by itself.
            schema = {str(column): types[column] for column in range(width)}
            return pl.scan_csv(block, has_header=False, separator=self.separator, schema=schema).collect()
        with suppress(pl.exceptions.PolarsError):
            return self._parse_columns(block, dict.fromkeys(types, pl.String), encoding="utf8-lossy")
        return None

    def _parse_lines(self, block: bytes, columns: Iterable[int]) -> pl.DataFrame | None:
        """Parses a block as one row of text to a line. Returns None if it needs Python."""
        texts: dict[int, PolarsType] = dict.fromkeys(columns, pl.String)
        with suppress(pl.exceptions.PolarsError):
            frame = self._parse_columns(block, texts, encoding="utf8-lossy", quote_char=None)
            if frame is not None:
                unquoted = pl.all().str.replace(r'^"(.*)"$', "${1}")
                return frame.select(unquoted.str.replace_all('""', '"', literal=True))
        return None

    def _parse_columns(
        self, block: bytes, types: dict[int, PolarsType], **options: Any
    ) -> pl.DataFrame | None:
        """Returns some columns of a block, or None if a row is too long, which a spare column shows."""
        spare = len(self.header)
        schema = {str(column): types.get(column, pl.String) for column in range(spare + 1)}
        with_header = (self.separator.join(schema) + "\n").encode() + block
        scan = pl.scan_csv(
            with_header, separator=self.separator, schema=schema, truncate_ragged_lines=True, **options
        )
        frame = scan.select(*map(str, types), pl.col(str(spare)).is_not_null()).collect()
        return None if frame.drop_in_place(str(spare)).any() else frame

    def _parse_with_python(
        self, block: bytes, records: list[Record], line: int, columns: list[int]
    ) -> pl.DataFrame:
        """Parses a block with the csv module: slow, but it takes stray quotes and can name a faulty line."""
        width = len(self.header)
        for start, row in records:
            if any(cell.strip() for cell in row[width:]):
                sizes = {"found": len(row), "expected": width}
                raise InputError("reading.errors.ragged", file=self.file, line=line + start + 1, **sizes)
        lines = block.decode(errors="replace").split("\n")
        ends = [start for start, _ in records[1:]] + [len(lines) - 1]
        for (start, row), end in zip(records, ends, strict=True):
            spans_lines = end - start > 1 or "".join(row).endswith("\n")
            if spans_lines and not dialect.is_well_quoted(lines[start:end], self.separator):
                raise InputError("reading.errors.open_quote", file=self.file, line=line + start + 1)
        texts = {
            str(column): [row[column] if column < len(row) else None for _, row in records]
            for column in columns
        }
        return pl.DataFrame(texts, schema=dict.fromkeys(texts, pl.String))


def _cleaned(row: Row) -> Row:
    return [cells.clean(cell) for cell in row]
