"""The columns that say which row is which: those of --id, and those that a truth file shares."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.dates import NONE, parse_dates
from reportgen.reading.formats.table import Mask, Table
from reportgen.reading.values import columns
from reportgen.reading.values.data import ORDER, ColumnRole, ColumnSpec, Part
from reportgen.reading.values.profiles import ColumnProfile

_KEYS_SHOWN = 3
_MOST_COMPARED = 100


class Shared(NamedTuple):
    """A column of the predictions, and its namesake in the truth file."""

    own: ColumnProfile
    other: ColumnProfile

    @property
    def is_fractional(self) -> bool:
        return self.own.is_fractional or self.other.is_fractional

    @property
    def is_key(self) -> bool:
        """Whether it can identify the rows of both files by itself."""
        return all(
            c.may_be_unique and (c.is_unique or c.is_id) and not (c.is_fractional or c.list_length)
            for c in self
        )


def id_positions(table: Table, entry: str) -> list[int]:
    """Returns the columns that --id names: `a,b` is two, unless one has that name."""
    listed = [entry] if table.find(entry) is not None else entry.split(",")
    return [table.require(name.strip(), "id") for name in listed]


def ids_of(parts: Sequence[ColumnProfile]) -> pl.Series:
    """Returns each row's id, which is like `M1 | 11` if it has several parts; null where one is empty."""
    if len(parts) == 1:
        return column_keys(parts[0])
    return _combined([_with_iso_dates(column) for column in parts])


def column_keys(column: ColumnProfile) -> pl.Series:
    """Returns each row's cell as an id, in its own spelling; null where it is empty."""
    return columns.keys(column.scan.as_written(column.position).series)


def _combined(parts: Sequence[pl.Series]) -> pl.Series:
    """Returns one text for each combination of the parts."""
    texts = (part.cast(pl.String).str.replace_all("|", "||", literal=True) for part in parts)
    return pl.select(id=pl.concat_str(texts, separator=" | ")).to_series()


def _with_iso_dates(column: ColumnProfile) -> pl.Series:
    """Returns the column's keys, with dates in one spelling unless that would merge or lose some."""
    if column.is_date:
        with suppress(InputError):
            written = column.date_values
            dates = parse_dates({column.name: written}, None)
            seconds = pl.Series(dates.seconds).replace(NONE, None)
            if not dates.numbered and seconds.n_unique() == column.stored.values.n_unique():
                times = pl.Series(column.stored.per_row(dates.seconds)).replace(NONE, None)
                return pl.from_epoch(times).dt.to_string("%F %T").str.strip_suffix(" 00:00:00")
    return column_keys(column)


def want_shared_columns(part: Part, truth: Part, features: Sequence[str]) -> list[Shared]:
    """Reads and returns the columns by which a join by position is checked, the likeliest keys first."""
    own, other = _candidates(part), _candidates(truth)
    declared = {part.scan.table.find(name) for name in features}
    shared = [Shared(own[name], other[name]) for name in other if name in own]
    shared = [pair for pair in shared if pair.own.position not in declared]
    shared.sort(key=lambda pair: (not _is_named_as_key(pair.own), not names.mentions(pair.own.heading, "id")))
    del shared[_MOST_COMPARED:]
    part.scan.load(pair.own.position for pair in shared)
    truth.scan.load(pair.other.position for pair in shared)
    for pair in [pair for pair in shared if pair.is_key][:_KEYS_SHOWN]:
        slot = ColumnRole(ORDER, name=pair.own.name)
        part.wants[slot], truth.wants[slot] = ColumnSpec(pair.own, "key"), ColumnSpec(pair.other, "key")
    return shared


def _candidates(part: Part) -> dict[str, ColumnProfile]:
    """Returns the columns that hold no labels or scores, by their compact names."""
    used = {spec.column for spec in part.wants.values() if spec.kind not in ("key", "category")}
    return {
        "" if column.is_row_names else names.compact(column.heading): column
        for column in part.columns
        if column not in used and (names.compact(column.heading) or column.is_row_names)
    }


def _is_named_as_key(column: ColumnProfile) -> bool:
    heading = column.heading
    return names.mentions(heading, "id", "date", "step") or names.says_only(heading, "series")


def refuse_other_order(
    shared: Sequence[Shared], kept: Sequence[Mask | None], *, may_be_targets: bool
) -> None:
    """Raises if a shared column shows that two files of one length differ in their rows or in their order.

    `kept` are each file's rows, where some were left out. With `may_be_targets`, the files give a truth and
    its prediction the same name, so that other namesakes may differ as well.
    """
    differing = [pair for pair in shared if _disagrees(pair, kept, may_be_targets)]
    if not differing:
        return
    first = differing[0]
    files = {"file": first.own.scan.file, "truth_file": first.other.scan.file}
    if key := _joining_key(differing, shared):
        entry = ",".join("#1" if pair.own.is_row_names else pair.own.argument for pair in key)
        name = next(pair for pair in key if pair in differing).own.name
        raise Question("reading.questions.order_differs", [Reading({"id": entry})], column=name, **files)
    raise InputError("reading.errors.rows_differ", column=first.own.name, **files)


def _disagrees(pair: Shared, kept: Sequence[Mask | None], may_be_targets: bool) -> bool:
    """Returns whether a column differs row by row, and is not merely spelled, rounded or counted anew."""

    def of_kept(values: Sequence[pl.Series]) -> list[pl.Series]:
        sides = [side if rows is None else side.filter(rows) for side, rows in zip(values, kept, strict=True)]
        return sides if sides[0].dtype == sides[1].dtype else [side.cast(pl.String) for side in sides]

    if any(column.list_length or column.stored.values.dtype.is_nested() for column in pair):
        return False
    if pair.is_fractional:
        own, other = of_kept([pl.Series(column.numbers) for column in pair])
        return not own.equals(other) and own.sort().equals(other.sort())
    if all(column.stored.values.dtype != pl.Object for column in pair):
        own, other = of_kept([column.stored.series for column in pair])
        if own.equals(other):
            return False
    own, other = of_kept([column_keys(column) for column in pair])
    if not (own != other).any():
        return False
    own, other = of_kept([_with_iso_dates(column) for column in pair])
    if not (own != other).any():
        return False
    if own.sort().equals(other.sort()):
        return True
    if pair.is_key:  # one that is no id or date may have been reset
        return names.mentions(pair.own.name, "id", "date")
    if _is_named_as_key(pair.own):
        return True
    is_output = may_be_targets or bool(names.parse(pair.own.heading).role)
    return not is_output and own.drop_nulls().unique().sort().equals(other.drop_nulls().unique().sort())


def _joining_key(differing: Sequence[Shared], shared: Sequence[Shared]) -> list[Shared]:
    """Returns the columns that --id could join the files by; none if no columns tell the rows apart."""
    for pair in differing:
        if pair.is_key and pair.own.is_unique and _hold_the_same([pair]):
            return [pair]
    key: list[Shared] = []
    distinct = 1
    for pair in shared:
        # A key that agrees while other columns do not only counts the lines.
        if pair.is_fractional or pair.own.is_unique or pair.own.list_length or pair.own.is_empty.any():
            continue
        ids = ids_of([one.own for one in (*key, pair)])
        # Named twice, a first column is spelled as the part of a longer id.
        if ids.n_unique() > distinct and _hold_the_same([*(key or [pair]), pair]):
            key, distinct = [*key, pair], ids.n_unique()
        if distinct == len(ids):
            return key if any(pair in differing for pair in key) else []
    return []


def _hold_the_same(key: Sequence[Shared]) -> bool:
    """Returns whether both files have the same values in these columns, in whatever order."""
    own, other = (ids_of(side).cast(pl.String).sort() for side in zip(*key, strict=True))
    return own.equals(other)
