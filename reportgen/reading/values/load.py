"""One pass over the tables: the wanted columns as arrays, without empty rows and totals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.reading.formats.table import Chunk, Kind, Mask, Row, Table
from reportgen.reading.layout.footer import TAIL_ROWS, Body, footer_length
from reportgen.reading.values import checks, columns
from reportgen.reading.values.columns import Coded, Coder
from reportgen.reading.values.data import (
    AS_THEY_COME,
    COUNT,
    FEATURE,
    FOLD,
    IGNORED,
    INCOMPLETE,
    LINE,
    ORDER,
    SAMPLE,
    TRUTH,
    Data,
    Loaded,
    Part,
    Slot,
    Want,
    added_up,
    joined,
    pruned,
    taken,
    without_unwanted,
)
from reportgen.reading.values.fingerprint import Fingerprint
from reportgen.reading.values.sample import Sample
from reportgen.reading.values.survey import Parsed, Survey

_GAPS_KEPT = 1000


class Rules(NamedTuple):
    drop_incomplete: bool
    missing: Collection[str]  # labels that are read as empty cells
    may_be_empty: Collection[str]  # roles
    ignored: Collection[str]  # true labels, in lower case, whose rows are left out


class Loader:
    """Reads the parts of one data set. With `counted`, equal rows are added up as they come."""

    def __init__(self, rules: Rules, *, lines: bool = False, counted: bool = False) -> None:
        self._rules, self._lines, self._counted = rules, lines, counted
        self._coders: dict[Slot, Coder] = defaultdict(Coder)
        self._pieces: dict[Slot, list[Any]] = defaultdict(list)
        self._fingerprint = Fingerprint()
        self._loaded = Loaded({})
        self._rows = self._rows_before = 0  # in all, and before this part
        self._labels_before = Counter[Slot]()  # how many labels had come before this chunk
        self._skipped_any = False

    def add(self, part: Part, totals: Counter[int] | None = None) -> None:
        """`totals`, if given, receives the rows of each code of the truth."""
        table, wants, survey = part.table, part.wants, part.sample.survey()
        self._rows_before = self._rows
        kinds: dict[int, Kind] = {}
        for slot, want in wants.items():
            if slot.role == FEATURE and want.column in kinds:
                continue
            # A column that serves twice is read as it is written.
            kinds[want.column] = want.kind if kinds.get(want.column, want.kind) == want.kind else "vector"
        for chunk in _prefetched(table.chunks(survey.kinds() | kinds)):
            if not chunk.height:
                continue
            self._labels_before = Counter({slot: len(coder.codes) for slot, coder in self._coders.items()})
            data = self._checked(part, chunk, survey)
            if totals is not None:
                rows = columns.tally(data[TRUTH], len(self._coders[TRUTH].codes), data.get(COUNT))
                totals.update({int(code): int(rows[code]) for code in np.flatnonzero(rows)})
            self._keep(data)
        for slot, want in wants.items():
            if want.kind == "label":
                checks.refuse_label_as_unit(table, want.column, self._coders[slot].codes)
                checks.refuse_label_as_header(table, want.column, self._coders[slot].codes)
        part.sample.learn(survey)

    @property
    def height(self) -> int:
        return self._rows

    def finish(self, file: str) -> Loaded:
        loaded = self._loaded
        if not self._rows:
            raise InputError(
                f"reading.errors.{'all_dropped' if loaded.left_out.total() else 'empty'}", file=file
            )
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

    def _checked(self, part: Part, chunk: Chunk, survey: Survey) -> Data:
        table, wants, parsed = part.table, part.wants, Parsed(chunk.columns)
        data, faults = {}, {}
        known = (
            {value for coder in self._coders.values() for value in coder.codes}
            if chunk.ends_mid_line
            else set()
        )
        for slot, want in wants.items():
            data[slot], fault = self._converted(part.sample, slot, want, chunk, parsed)
            if fault is not None and fault.any():
                faults[slot] = fault
        telling = {slot: want for slot, want in wants.items() if slot.role not in AS_THEY_COME}
        skipped = self._skipped(table, telling, chunk, data, faults)
        labelled = [want.column for want in wants.values() if want.kind in ("label", "category")]
        survey.observe(parsed, ~skipped if skipped.any() else slice(None), labelled)
        if chunk.ends_mid_line and not skipped[-1]:
            coded = {
                want.column: Coded(list(self._coders[slot].codes), data[slot])
                for slot, want in wants.items()
                if want.kind == "label"
            }
            checks.refuse_cut_label(table, chunk, coded, known)
        for slot in [slot for slot in faults if slot.role in self._rules.may_be_empty]:
            filled = slot not in self._coders and ~columns.is_empty(chunk.columns[wants[slot].column])
            faults[slot] = faults[slot] & filled
        incomplete = np.logical_or.reduce(list(faults.values())) & ~skipped if faults else None
        if self._rules.ignored and TRUTH in data and TRUTH in self._coders:
            is_ignored = [label.casefold() in self._rules.ignored for label in self._coders[TRUTH].codes]
            data[IGNORED] = np.array(is_ignored)[data[TRUTH]]
            incomplete = None if incomplete is None else incomplete & ~data[IGNORED]
        if incomplete is not None and incomplete.any() and not self._rules.drop_incomplete:
            row = int(incomplete.argmax())
            slot = next(slot for slot, fault in faults.items() if fault[row])
            raise checks.incomplete(table, slot, wants[slot], chunk, row)
        if self._rules.drop_incomplete:
            data[INCOMPLETE] = np.zeros(chunk.height, dtype=bool) if incomplete is None else incomplete
        if self._lines:
            data[LINE] = chunk.lines()
        if COUNT in data:
            data[COUNT] = np.nan_to_num(data[COUNT], nan=1).astype(np.int64)
        if skipped.any():
            self._skipped_any = True
            return taken(data, ~skipped)
        return data

    def _converted(
        self, sample: Sample, slot: Slot, want: Want, chunk: Chunk, parsed: Parsed
    ) -> tuple[Any, Mask | None]:
        """The column's values, and the rows where they are missing or unreadable."""
        if slot.role in AS_THEY_COME:
            return parsed.series[want.column], None
        if want.kind not in ("label", "category"):
            return checks.uncoded(slot, want, parsed)
        table = sample.table
        values, local = parsed.distinct(want.column)
        coder = self._coders[slot]
        checks.refuse_many(sample, slot, want, values, len(coder.codes))
        checks.refuse_unfit(
            table, slot, want.column, values, lambda index: chunk.lines()[np.argmax(local == index)]
        )
        spelled = [cells.clean(value) if slot.role == "list" else table.label(value) for value in values]
        if want.kind == "label":
            spelled = ["" if label in self._rules.missing else label for label in spelled]
        codes = coder(spelled, local)
        required = want.kind == "label" or slot.role in (FOLD.role, SAMPLE.role)
        return codes, codes == coder.codes[""] if required and "" in spelled else None

    def _skipped(
        self, table: Table, wants: Mapping[Slot, Want], chunk: Chunk, data: Data, faults: Data
    ) -> Mask:
        """Empty rows, headers repeated where files were pasted together, and the rows below the table."""
        skipped = np.zeros(chunk.height, dtype=bool)
        if chunk.cells is None:
            return skipped
        listed = any(slot.role == "list" for slot in wants)
        rows = np.flatnonzero(self._suspects(table, wants, data, faults))
        for row, found in zip(rows, chunk.cells(rows) if len(rows) else (), strict=True):
            # In a list of labels, an empty cell is data: the row has no labels.
            empty = not any(found) and (not listed or max(len(found), 1) < len(table.header))
            skipped[row] = empty or (_lower(found) == _lower(table.header) and len(set(found)) > 1)
            if empty and len(self._loaded.gaps) < _GAPS_KEPT:
                self._loaded.gaps.append(self._rows + int(row - skipped[:row].sum()))
        if chunk.closes_text and listed:
            # Any other closing text could be a row's labels.
            start = max(chunk.height - TAIL_ROWS, 0)
            skipped[start:] |= [row == ["```"] for row in chunk.cells(np.arange(start, chunk.height))]
        elif chunk.closes_text:
            start = max(chunk.height - TAIL_ROWS, 0)
            tail = chunk.cells(np.arange(start, chunk.height))
            length = footer_length(self._body(table, wants, data, ~skipped[:start]), tail)
            skipped[chunk.height - length :] = True
            if written := [next(filter(None, row)) for row in tail[len(tail) - length :] if any(row)]:
                self._loaded.log.note("footer_rows", rows=[cells.shortened(cell) for cell in written])
        return skipped

    def _body(self, table: Table, wants: Mapping[Slot, Want], data: Data, kept: Mask) -> Body:
        """All the rows so far, down to those that `kept` covers in this chunk."""
        slots = [slot for slot, want in wants.items() if want.kind == "label"]
        labels: set[str] = set()
        for slot in slots:
            known, earlier = list(self._coders[slot].codes), self._labels_before[slot]
            labels.update(known[:earlier], (known[code] for code in np.unique(data[slot][: len(kept)][kept])))
        height = self._rows - self._rows_before + int(kept.sum())
        used = [wants[slot].column for slot in slots]
        return Body(len(table.header), table.first_rows, height, used, labels, len(wants))

    def _suspects(self, table: Table, wants: Mapping[Slot, Want], data: Data, faults: Data) -> Mask:
        """The few rows that are worth a look at all their cells."""
        suspects = np.zeros(len(next(iter(data.values()))), dtype=bool)
        required = [
            slot
            for slot, want in wants.items()
            if want.kind not in ("category", "measure") and slot.role != ORDER
        ]
        if required and all(slot in faults for slot in required):
            suspects = np.logical_and.reduce([faults[slot] for slot in required])
        slot = next(
            (slot for slot, want in wants.items() if want.kind == "label" or slot.role == "list"), None
        )
        if slot is None:
            return suspects
        heading, codes = table.header[wants[slot].column], self._coders[slot].codes
        if table.head and heading and cells.number(heading) is None:
            for spelling in {heading, heading.lower(), heading.upper(), heading.title()} & codes.keys():
                suspects |= data[slot] == codes[spelling]
        if slot.role == "list" and "" in codes:
            suspects |= data[slot] == codes[""]
        return suspects

    def _keep(self, data: Data) -> None:
        if self._counted:
            height = len(data[TRUTH])
            data = without_unwanted(data, self._loaded.left_out)
            self._skipped_any |= len(data[TRUTH]) < height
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


def surveyed(sample: Sample) -> None:
    """A pass that only checks the sample's assumptions, for when no plan is being read."""
    table, survey = sample.table, sample.survey()
    for chunk in _prefetched(table.chunks(survey.kinds() or {0: "key"})):
        footer = 0
        if chunk.closes_text and chunk.cells:
            tail = chunk.cells(np.arange(max(chunk.height - TAIL_ROWS, 0), chunk.height))
            footer = footer_length(Body(len(table.header), table.first_rows), tail)
        if chunk.height > footer:
            survey.observe(Parsed(chunk.columns), slice(chunk.height - footer))
    sample.learn(survey)


def _lower(row: Row) -> Row:
    return [cell.casefold() for cell in row]


def _prefetched(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Parses the next chunk while this one is coded."""

    def following() -> Chunk | None:
        return next(chunks, None)

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(following)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(following)
            yield chunk
