"""Whole columns of a table, read when they are first needed and then kept."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Chunk, Indices, Mask, Row, Table
from reportgen.reading.values.stored import ColumnBuilder, StoredColumn

# Takes how many are done, how many there are, and the stage: "reading" files or "scoring" rows.
Progress = Callable[[int, int, str], None]
_TAIL_ROWS = 30
_GAPS_KEPT = 1000


@dataclass
class RowLayout:
    """Where the rows of data stand in their files, and what stood between them."""

    lines: list[range | NDArray[np.int64]] = field(default_factory=list)  # of each chunk's rows of data
    non_data: list[int] = field(default_factory=list)  # the other rows, by their rising place among all rows
    part_ends: list[int] = field(default_factory=list)  # how many rows there are up to the end of each part
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by "blank", "header" and "remark"
    gaps: list[int] = field(default_factory=list)  # how many rows came before each blank line
    remarks: list[str] = field(default_factory=list)
    tail: dict[int, Row] = field(default_factory=dict)  # the last rows of each part, with all their cells
    unended: list[int] = field(default_factory=list)  # rows at which a file stops in mid-line

    @property
    def height(self) -> int:
        return sum(map(len, self.lines))

    def data_among(self, start: int, count: int) -> Mask | None:
        """Returns which of `count` rows from `start` on are data, or None if all are."""
        first, last = (bisect_left(self.non_data, row) for row in (start, start + count))
        return ~np.isin(np.arange(start, start + count), self.non_data[first:last]) if first < last else None


class Scan:
    """The rows of one table, or of several parts end to end, without blank rows and repeated headers.

    With `empty_cells_are_data`, a row of empty cells is kept, as in lists of labels that have no ids.
    """

    def __init__(
        self, tables: Sequence[Table], progress: Progress | None = None, *, empty_cells_are_data: bool = False
    ) -> None:
        self.tables, self.table = tables, tables[0]
        self.file, self.header = self.table.file, self.table.header
        self._progress = progress
        self._empty_cells_are_data = empty_cells_are_data and not _names_its_rows(self.table)
        self._columns: dict[int, StoredColumn] = {}
        self._layout: RowLayout | None = None

    @property
    def loaded(self) -> list[int]:
        """The columns that have been read."""
        return list(self._columns)

    @cached_property
    def first_rows(self) -> list[Row]:
        """The first rows of data, as text."""
        remarks = self._layout.remarks if self._layout else []
        rows = [row for row in self.table.first_rows if row != self.header or len(set(row)) < 2]
        return [row for row in rows if "".join(row) not in remarks] if remarks else rows

    @property
    def layout(self) -> RowLayout:
        if self._layout is None:
            self.load([0])
        assert self._layout
        return self._layout

    @property
    def height(self) -> int:
        return self.layout.height

    def load(self, columns: Iterable[int]) -> None:
        """Reads those of the columns that are not yet held, in one pass."""
        if missing := sorted({column for column in columns if column not in self._columns}):
            self._columns |= self._read(missing)

    def column(self, column: int) -> StoredColumn:
        """Returns a whole column, which is read if it is not yet held."""
        self.load([column])
        return self._columns[column]

    def as_written(self, column: int) -> StoredColumn:
        """Returns a column with its cells' own spelling, which parsing them as fractions loses: 1.10, 1.1."""
        stored = self.column(column)
        if self.table.separator and stored.values.dtype.is_float() and not stored.is_whole:
            return self._read([column], as_text=True)[column]
        return stored

    def scoring(self, done: int, rows: int) -> None:
        """Reports how many of the rows a task has scored."""
        if self._progress:
            self._progress(done, rows, "scoring")

    def lines(self) -> NDArray[np.int64]:
        """Returns each row's line in its file."""
        pieces = self.layout.lines
        return np.concatenate([np.arange(p.start, p.stop) if isinstance(p, range) else p for p in pieces])

    def place(self, row: int, column: int) -> dict[str, str | int]:
        """Returns the file, line and column of a cell, as the parameters of a message."""
        table = self.tables[int(np.searchsorted(self.layout.part_ends, row, side="right"))]
        return {"file": table.file, "line": int(self.lines()[row]), "column": self.table.name(column)}

    def _read(self, columns: list[int], *, as_text: bool = False) -> dict[int, StoredColumn]:
        """Reads these columns of every part. The first such pass also finds the layout."""
        layout = self._layout or RowLayout()
        builders = {column: ColumnBuilder() for column in columns}
        rows_read = 0  # not chunks, whose size depends on how many columns are read
        for done, table in enumerate(self.tables, start=1):
            places = {column: self._column_in(table, column) for column in columns}
            for chunk in _prefetched(table.chunks(list(places.values()), as_text=as_text)):
                pieces = {
                    place: StoredColumn.of(chunk.columns[place], like=builders[column].first)
                    for column, place in places.items()
                }
                if self._layout is None:
                    self._add_to_layout(layout, table, chunk, pieces)
                kept = layout.data_among(rows_read, chunk.height)
                rows_read += chunk.height
                for column, place in places.items():
                    builders[column].add(pieces[place] if kept is None else pieces[place].take(kept))
            if self._layout is None:
                layout.part_ends.append(layout.height)
                if self._progress:
                    self._progress(done, len(self.tables), "reading")
        if not layout.height:
            raise InputError("reading.errors.empty", file=self.file)
        self._layout = layout
        return {column: builders.pop(column).column() for column in columns}

    def _column_in(self, part: Table, column: int) -> int:
        """Returns where a later part has a column of the first: by its name, or by what the name means."""
        name = self.header[column]
        if part.header[column : column + 1] == [name]:
            return column
        if name and (same := part.find(name)) is not None:
            return same
        meaning = names.parse(name)
        alike = [place for place, other in enumerate(part.header) if names.parse(other) == meaning]
        if meaning.role and len(alike) == 1:
            return alike[0]
        raise InputError("reading.errors.parts_differ", file=part.file, first=self.file)

    def _add_to_layout(
        self, layout: RowLayout, table: Table, chunk: Chunk, read: dict[int, StoredColumn]
    ) -> None:
        """Adds a chunk's rows of data to the layout, and counts its other rows."""
        before, reasons = layout.height, self._non_data_rows(table, chunk, read)
        tail: dict[int, Row] = {}
        if chunk.closes_text and chunk.cells:
            last = np.arange(max(chunk.height - _TAIL_ROWS, 0), chunk.height)
            tail = dict(zip(last.tolist(), chunk.cells(last), strict=True))
            remarks = _remarks(tail, len(table.header))
            reasons |= dict.fromkeys(remarks, "remark")
            layout.remarks += remarks.values()
        skipped = np.array(sorted(reasons), dtype=np.intp)

        def position(row: int) -> int:  # of a chunk's row, among the rows of data
            return before + row - int(np.searchsorted(skipped, row))

        layout.skipped.update(reasons.values())
        blank = [row for row, reason in reasons.items() if reason == "blank"]
        layout.gaps += map(position, blank[: _GAPS_KEPT - len(layout.gaps)])
        layout.tail |= {position(row): written for row, written in tail.items() if row not in reasons}
        if chunk.ends_mid_line and chunk.height - 1 not in reasons:
            layout.unended.append(position(chunk.height - 1))
        layout.non_data += (skipped + before + len(layout.non_data)).tolist()
        layout.lines.append(np.delete(chunk.lines, skipped) if reasons else chunk.lines)

    def _non_data_rows(self, table: Table, chunk: Chunk, read: dict[int, StoredColumn]) -> dict[int, str]:
        """Returns "blank" or "header" by row: headers repeat where files were pasted together."""
        if chunk.cells is None:
            return {}
        suspects: Indices = np.arange(0)
        # A short list of values, or numbers, usually clear the chunk before any long text is looked at.
        by_cost = sorted(read, key=lambda at: read[at].codes is None and read[at].values.dtype == pl.String)
        for position, column in enumerate(by_cost):
            heading, stored = table.header[column], read[column]
            spellings = [heading, heading.lower(), heading.upper(), heading.title(), *table.raw_headings]
            rows = stored.rows_holding(["", *spellings])
            suspects = np.intersect1d(suspects, rows) if position else rows
            if not len(suspects):
                return {}
        header, reasons = [name.casefold() for name in table.header], {}
        for row, written in zip(suspects.tolist(), chunk.cells(suspects), strict=True):
            is_data = self._empty_cells_are_data and max(len(written), 1) >= len(header)
            if not any(written) and not is_data:
                reasons[row] = "blank"
            elif [cell.casefold() for cell in written] == header and len(set(header)) > 1:
                reasons[row] = "header"
        return reasons


class FirstRows(Scan):
    """Only the first rows of a scan, for learning which columns a plan will ask for."""

    def __init__(self, scan: Scan) -> None:
        super().__init__([scan.table])
        self.first_rows = scan.first_rows
        height = len(self.first_rows)
        self._layout = RowLayout(lines=[range(height)], part_ends=[height])

    def _read(self, columns: list[int], *, as_text: bool = False) -> dict[int, StoredColumn]:
        rows = self.first_rows
        texts = {column: [row[column] if column < len(row) else None for row in rows] for column in columns}
        return {column: StoredColumn.of(pl.Series(texts[column], dtype=pl.String)) for column in columns}


class SomeRows(Scan):
    """A scan without some of its rows."""

    def __init__(self, scan: Scan, left_out: Sequence[int]) -> None:
        super().__init__(scan.tables)
        self._whole, self._left_out = scan, np.sort(left_out)
        self._kept = np.ones(scan.height, dtype=bool)
        self._kept[self._left_out] = False
        self.first_rows = [row for row, is_kept in zip(scan.first_rows, self._kept, strict=False) if is_kept]
        self._layout = RowLayout(
            lines=[scan.lines()[self._kept]],
            part_ends=self._positions(scan.layout.part_ends),
            skipped=scan.layout.skipped + Counter(summary=len(left_out)),
            gaps=self._positions(scan.layout.gaps),
            remarks=scan.layout.remarks,
            unended=self._positions([row for row in scan.layout.unended if self._kept[row]]),
        )

    def _positions(self, rows: list[int]) -> list[int]:
        """Returns where these rows of the whole scan stand among the kept ones."""
        return [row - int(np.searchsorted(self._left_out, row)) for row in rows]

    def _read(self, columns: list[int], *, as_text: bool = False) -> dict[int, StoredColumn]:
        self._whole.load(columns)
        read = self._whole.as_written if as_text else self._whole.column
        return {column: read(column).take(self._kept) for column in columns}


def _names_its_rows(table: Table) -> bool:
    """Returns whether a column beside the labels, such as an id or a text, differs on all the first rows."""
    columns = zip(*filter(any, table.first_rows), strict=False)
    return len(table.header) > 2 and any(
        names.parse(heading).role in ("", "score") and all(column) and len(set(column)) == len(column)
        for heading, column in zip(table.header, columns, strict=False)
    )


def _remarks(tail: dict[int, Row], width: int) -> dict[int, str]:
    """Returns the remarks among a table's last rows: a code fence, and lone sentences below a blank row."""
    lone = {row: "".join(written) for row, written in tail.items() if sum(map(bool, written)) == 1}
    remarks = {row: text for row, text in lone.items() if text.startswith("```")}
    sentences = {}
    for row in reversed(tail):
        text = lone.get(row, "")
        if width > 1 and (" " in text or ":" in text) and cells.number(text) is None:
            sentences[row] = text
        elif not any(tail[row]):
            remarks |= sentences
        elif row not in remarks:
            break
    return dict(sorted(remarks.items()))


def _prefetched(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Yields the chunks that have rows, each parsed while the one before it is in use."""

    def following() -> Chunk | None:
        return next(chunks, None)

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(following)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(following)
            if chunk.height:
                yield chunk
