"""One pass over the tables: the wanted columns as arrays, without empty rows and totals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading import cells, columns, labels, limits
from reportgen.reading.columns import Coded, Coder
from reportgen.reading.data import (
    COUNT,
    FOLD,
    INCOMPLETE,
    LINE,
    TRUTH,
    WEIGHT,
    Data,
    Loaded,
    Slot,
    Want,
    added_up,
    joined,
    pruned,
    taken,
    without_incomplete,
)
from reportgen.reading.fingerprint import Fingerprint
from reportgen.reading.layout import footer_length
from reportgen.reading.roles import label_of
from reportgen.reading.table import Chunk, Kind, Mask, Table, as_text

_TAIL_ROWS = 30
_MOST_CATEGORIES = 1 << 20


class Loader:
    """Reads the parts of one data set. With `counted`, equal rows are added up as they come."""

    def __init__(self, *, drop: bool, missing: Collection[str], lines: bool, counted: bool) -> None:
        self._drop, self._missing, self._lines, self._counted = drop, missing, lines, counted
        self._coders: dict[Slot, Coder] = defaultdict(Coder)
        self._pieces: dict[Slot, list[Any]] = defaultdict(list)
        self._fingerprint = Fingerprint()
        self._loaded = Loaded({})
        self._rows = 0
        self._skipped_any = False

    def add(self, table: Table, wants: Mapping[Slot, Want], totals: Counter[int] | None = None) -> None:
        """`totals`, if given, receives the rows of each code of the truth."""
        kinds: dict[int, Kind] = {}
        for want in wants.values():
            # A column that serves twice is read as it is written.
            kinds[want.column] = want.kind if kinds.get(want.column, want.kind) == want.kind else "vector"
        for chunk in _prefetched(table.chunks(kinds)):
            if not chunk.height:
                continue
            data = self._checked(table, wants, chunk)
            if totals is not None:
                rows = columns.tally(data[TRUTH], len(self._coders[TRUTH].codes), data.get(COUNT))
                totals.update({int(code): int(rows[code]) for code in np.flatnonzero(rows)})
            self._keep(data)

    @property
    def height(self) -> int:
        return self._rows

    def finish(self, file: str) -> Loaded:
        loaded = self._loaded
        if not self._rows:
            raise InputError(f"reading.errors.{'all_dropped' if loaded.rows_dropped else 'empty'}", file=file)
        for slot in list(self._pieces):
            whole = joined(self._pieces.pop(slot))
            loaded.data[slot] = (
                Coded(list(self._coders[slot].codes), whole) if slot in self._coders else whole
            )
        if self._counted:
            loaded.fingerprint = self._fingerprint, loaded.data[TRUTH].values
        if self._skipped_any:
            loaded.data = pruned(loaded.data)
        loaded.gaps = [gap for gap in loaded.gaps if gap < self._rows]
        return loaded

    def _checked(self, table: Table, wants: Mapping[Slot, Want], chunk: Chunk) -> Data:
        data, faults = {}, {}
        for slot, want in wants.items():
            data[slot], fault = self._converted(table, slot, want, chunk)
            if fault is not None and fault.any():
                faults[slot] = fault
        skipped = self._skipped(table, wants, chunk, data, faults)
        incomplete = np.logical_or.reduce(list(faults.values())) & ~skipped if faults else None
        if incomplete is not None and incomplete.any() and not self._drop:
            row = int(incomplete.argmax())
            slot = next(slot for slot, fault in faults.items() if fault[row])
            raise _incomplete(table, slot, wants[slot], chunk, row)
        if self._drop:
            data[INCOMPLETE] = np.zeros(chunk.height, dtype=bool) if incomplete is None else incomplete
        if self._lines:
            data[LINE] = chunk.lines()
        if COUNT in data:
            data[COUNT] = np.nan_to_num(data[COUNT], nan=1).astype(np.int64)
        if skipped.any():
            self._skipped_any = True
            return taken(data, ~skipped)
        return data

    def _converted(self, table: Table, slot: Slot, want: Want, chunk: Chunk) -> tuple[Any, Mask | None]:
        """The column's values, and the rows where they are missing or unreadable."""
        series = chunk.columns[want.column]
        if want.kind in ("label", "category"):
            codes = self._coded(table, slot, want, chunk)
            empty = self._coders[slot].codes.get("")
            return codes, None if empty is None or (
                want.kind == "category" and slot.role != FOLD.role
            ) else codes == empty
        if want.kind == "key":
            found = columns.keys(series)
            return found, found.is_null().to_numpy()
        if want.kind == "vector":
            matrix = columns.vectors(series, want.width)
            return matrix, ~np.isfinite(matrix).all(axis=1)
        if slot.role == "flag":
            return columns.flags(series)
        values = columns.whole_numbers(series) if want.kind == "count" else columns.numbers(series)
        valid: Mask = np.isfinite(values)
        if want.kind == "measure" and not valid.all():
            valid |= columns.is_empty(series)
        if slot in (COUNT, WEIGHT):
            valid &= (values >= 0) & (values <= limits.COUNTED_ROWS)
            values = np.where(valid, values, np.nan)
        return values, ~valid

    def _coded(self, table: Table, slot: Slot, want: Want, chunk: Chunk) -> NDArray[Any]:
        values, local = columns.distinct(chunk.columns[want.column])
        coder, name = self._coders[slot], table.name(want.column)
        is_label = want.kind == "label"
        most = 2 * limits.CLASSES if is_label else _MOST_CATEGORIES
        if max(len(values), len(coder.codes)) > most:
            if is_label and any(map(cells.is_fractional, values[:100])):
                raise labels.continuous(table.file, name, values[:100], slot.role)
            code, limit = ("many_classes", limits.CLASSES) if is_label else ("many_groups", limits.GROUPS)
            raise InputError(f"reading.errors.{code}", file=table.file, column=name, limit=limit)
        for index, value in enumerate(values):
            too_long = len(value) > limits.LABEL_LENGTH and slot.role != "list"
            if too_long or cells.UNDECODED in value:
                line = int(chunk.lines()[np.argmax(local == index)])
                place: dict[str, Any] = {"file": table.file, "line": line, "column": name}
                if too_long:
                    raise InputError("reading.errors.long_label", limit=limits.LABEL_LENGTH, **place)
                raise InputError(
                    "reading.errors.undecoded", value=cells.shortened(cells.clean(value)), **place
                )

        def spell(value: str) -> str:
            if slot.role == "list":
                return cells.clean(value)
            label = label_of(table, value)
            return "" if is_label and label in self._missing else label

        return coder(values, local, spell)

    def _skipped(
        self, table: Table, wants: Mapping[Slot, Want], chunk: Chunk, data: Data, faults: Data
    ) -> Mask:
        """Empty rows, headers repeated where files were pasted together, and the rows below the table."""
        skipped = np.zeros(chunk.height, dtype=bool)
        coded = [slot for slot, want in wants.items() if want.kind == "label" or slot.role == "list"]
        listed = any(slot.role == "list" for slot in coded)
        required = [slot for slot, want in wants.items() if want.kind not in ("category", "measure")]
        all_faulty = bool(required) and all(slot in faults for slot in required)
        suspects = (
            np.logical_and.reduce([faults[slot] for slot in required]) if all_faulty else skipped.copy()
        )
        for slot in coded[:1]:
            heading = table.header[wants[slot].column]
            for value in [""] * listed + [heading] * bool(
                table.head and heading and cells.number(heading) is None
            ):
                if value in self._coders[slot].codes:
                    suspects |= data[slot] == self._coders[slot].codes[value]
        rows = np.flatnonzero(suspects)
        for row, found in zip(rows, chunk.cells(rows) if len(rows) else (), strict=True):
            # In a list of labels, an empty cell is data: the row has no labels.
            empty = not found and len(table.header) > 1 if listed else not any(found)
            skipped[row] = empty or (found == table.header and len(set(found)) > 1)
            if empty and len(self._loaded.gaps) < 1000:
                self._loaded.gaps.append(self._rows + int(row - skipped[:row].sum()))
        if chunk.closes_text and not listed:
            tail = chunk.cells(np.arange(max(chunk.height - _TAIL_ROWS, 0), chunk.height))
            used = [want.column for want in wants.values()]
            if length := footer_length(table, tail, [wants[slot].column for slot in coded], used):
                skipped[-length:] = True
                if written := [next(filter(None, row)) for row in tail[-length:] if any(row)]:
                    self._loaded.log.note("footer_rows", rows=[cells.shortened(cell) for cell in written])
        return skipped

    def _keep(self, data: Data) -> None:
        if self._counted:
            data, dropped, removed = without_incomplete(data)
            self._loaded.rows_dropped += dropped
            self._skipped_any |= removed
            self._fingerprint.add(data[TRUTH], data.get(COUNT))
        self._rows += len(next(iter(data.values())))
        if self._counted:
            data = added_up(data)
            if self._pieces:
                data = added_up(
                    {slot: np.concatenate([*self._pieces.pop(slot), data[slot]]) for slot in data}
                )
        for slot, piece in data.items():
            self._pieces[slot].append(piece)


def _prefetched(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Parses the next chunk while this one is coded."""

    def following() -> Chunk | None:
        return next(chunks, None)

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(following)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(following)
            yield chunk


def _incomplete(table: Table, slot: Slot, want: Want, chunk: Chunk, row: int) -> InputError:
    cell = chunk.columns[want.column][row : row + 1]
    value = cells.clean(
        str(cell[0] if cell.dtype.is_float() and cell[0] is not None else as_text(cell)[0] or "")
    )
    place: dict[str, Any] = {
        "file": table.file,
        "line": int(chunk.lines()[row]),
        "column": table.name(want.column),
    }
    if not value:
        return InputError("reading.errors.empty_cell", **place)
    value = cells.shortened(value.replace(cells.ITEM_SEPARATOR, ", "))
    if want.kind == "vector":
        return InputError("reading.errors.bad_vector", value=value, width=want.width, **place)
    by_role = {"count": "bad_count", "weight": "bad_weight", "flag": "bad_flag"}
    code = "missing_label" if want.kind == "label" else by_role.get(slot.role, "bad_number")
    if code == "bad_number" and cells.number(value) is not None and "e" not in value.lower():
        code = "unclear_number"
    return InputError(f"reading.errors.{code}", value=value, **place)
