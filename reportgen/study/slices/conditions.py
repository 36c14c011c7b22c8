"""Each column as a few bins, and the conditions that can be made of them."""

import re
from collections.abc import Sequence
from math import floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.contract.rows import LONGEST_CATEGORY, Column, Feature
from reportgen.results.slices import Condition
from reportgen.stats.arrays import Codes, Floats

_PARTS = 20  # numbers are cut at each fifth percentile, and this many categories are kept
_MOST_DIGITS = 4  # in a cut between whole numbers; more could spell out an account or a phone number
Flags = NDArray[np.bool_]
Conjunction = tuple[tuple[int, int], ...]  # for each part, a column's place and that of its condition

# A header that says that its values name or number things: `customer_id`, `patientName`, `nama_pasien`.
_NAMING_WORDS = frozenset({"id", "name", "nama", "no", "nomor", "number"})
# A whole header that says that its values are people, whose first names look like any other word.
_PEOPLE = re.compile(
    r"""(?ix) (?: operator | agent | user | username | customer | client | patient | doctor | nurse | driver
        | employee | staff | student | teacher | author | owner | annotator | reviewer | rater | speaker
        | person | petugas | pengguna | pelanggan | nasabah | pasien | dokter | perawat | pengemudi
        | karyawan | pegawai | siswa | mahasiswa | guru | dosen | responden | kasir ) s?
        | .+ \s (?: by | oleh )"""
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# An address, a path, or a serial number.
_IDENTIFIER = re.compile(
    r"@|://|[/\\]\w+[/\\]|[^\W\d_][-_#]?\d{3}|^\+?\d{5,}$|\d+([-. ]\d{3,}){2}|(\d+\.){3}\d"
)


class Binned(NamedTuple):
    """A column as a few bins, and the conditions on it, each of which is a set of those bins."""

    name: str
    bins: Codes  # of each row
    conditions: list[Condition]
    members: Flags  # conditions by bins


def rows_meeting(conjunction: Conjunction, columns: Sequence[Binned]) -> Flags:
    """Returns which rows meet all the conditions."""
    meets = [columns[at].members[condition].take(columns[at].bins) for at, condition in conjunction]
    return np.asarray(np.logical_and.reduce(meets))


def binned(feature: Feature, searched: Codes | slice) -> Binned:
    """Returns the feature in bins that suit the `searched` rows, and cover all the rows."""
    if isinstance(feature.values, Column):
        return _categories(feature.values, searched, named=feature.asked or not may_identify(feature.values))
    values = feature.values
    cuts = _cuts(values[searched])
    if not feature.asked:
        cuts = [cut for cut in cuts if not _spells_a_number(cut)]
    bins = np.zeros(len(values), np.int8)
    for cut in cuts:  # quicker than a search, for so few
        bins += values >= cut
    bins[np.isnan(values)] = missing = len(cuts) + 1
    places = np.arange(missing + 1)
    conditions, members = [], []
    for index, cut in enumerate(cuts):
        conditions += [Condition(feature.name, op, cut, feature.is_length) for op in ("<", ">=")]
        members += [places <= index, (places > index) & (places < missing)]
    if (bins[searched] == missing).any():
        conditions.append(Condition(feature.name, "missing"))
        members.append(places == missing)
    return Binned(feature.name, bins, conditions, np.array(members, bool).reshape(-1, len(places)))


def may_identify(column: Column) -> bool:
    """Whether the column's values could name people. Only a short list of plain words is taken not to."""
    values = [value for value in column.values if value]
    if len(values) > _PARTS or any(len(value) > LONGEST_CATEGORY for value in values):
        return True
    header = [word.lower() for word in _WORD.findall(column.name)]
    if _NAMING_WORDS.intersection(header) or _PEOPLE.fullmatch(" ".join(header)):
        return True
    proper_names = sum(map(_is_proper_name, values))
    return proper_names > len(values) / 2 or any(map(_IDENTIFIER.search, values))


def _is_proper_name(value: str) -> bool:
    """Whether it is two or more capitalised words, as a person's name is."""
    return sum(word[0].isupper() for word in value.split()) > 1


def _spells_a_number(cut: float) -> bool:
    """Whether a cut has so many digits that it could be somebody's account or phone number."""
    return cut == floor(cut) and len(str(abs(int(cut))).rstrip("0")) > _MOST_DIGITS


def _categories(column: Column, searched: Codes | slice, *, named: bool) -> Binned:
    """Returns a bin and a condition for each of the commonest values. Unless `named`, they go by rank."""
    sizes = np.bincount(column.codes[searched], minlength=len(column.values))
    kept = [code for code in np.argsort(-sizes, kind="stable")[:_PARTS].tolist() if sizes[code]]
    lookup = np.full(len(sizes), len(kept), np.int8)
    lookup[kept] = np.arange(len(kept))
    values = [column.values[code] for code in kept] if len(kept) > 1 else []
    conditions = []
    for rank, value in enumerate(values, 1):
        if not value:
            conditions.append(Condition(column.name, "missing"))
        elif named:
            conditions.append(Condition(column.name, "==", value))
        else:
            conditions.append(Condition(column.name, "unnamed", rank))
    return Binned(
        column.name, lookup[column.codes], conditions, np.eye(len(values), len(kept) + 1, dtype=bool)
    )


def _cuts(values: Floats) -> list[float]:
    """Returns the roundest number near each fifth percentile, or between each two of a few values."""
    ordered = np.sort(values[np.isfinite(values)])
    distinct = ordered[np.diff(ordered, prepend=-np.inf) > 0]
    if len(distinct) <= _PARTS:
        lows, highs = distinct[:-1], distinct[1:]
    else:
        middles = np.arange(1, _PARTS) / _PARTS
        lows, highs = (ordered[((middles + step) * len(ordered)).astype(int)] for step in (-0.0125, 0.0125))
        lows = np.where(lows < highs, lows, distinct[np.maximum(np.searchsorted(distinct, highs) - 1, 0)])
    return sorted(
        {_roundest(low, high) for low, high in zip(lows.tolist(), highs.tolist(), strict=True) if low < high}
    )


def _roundest(low: float, high: float) -> float:
    """Returns the number with the fewest digits that is above `low`, and at most `high`."""
    if low < 0 <= high:
        return 0
    for power in range(floor(log10(max(abs(low), abs(high)))), -320, -1):
        for step in (10.0**power, 10.0**power / 2):
            cut = float(f"{floor(high / step + 1e-9) * step:.12g}")
            if low < cut <= high:
                return int(cut) if cut.is_integer() and abs(cut) < 1e15 else cut
        if step < (high - low) / 100:
            break
    return high


def gives_away(column: Binned, target: Codes, searched: Codes) -> bool:
    """Whether the column explains half the entropy of the target, as a copy or a result of it would."""
    joint = _cross_table(column, target, searched)
    by_target, by_bin = joint.sum(axis=1), joint.sum(axis=0)
    whole = _entropy(by_target)
    # Miller and Madow's correction, since among few rows any fine column explains something.
    freedom = np.count_nonzero(joint) - np.count_nonzero(by_target) - np.count_nonzero(by_bin) + 1
    explained = whole + _entropy(by_bin) - _entropy(joint) - max(int(freedom), 0) / (2 * len(searched))
    return bool(whole > 0 and explained >= min(whole, np.log(_PARTS)) / 2)


def conditional_entropy(column: Binned, target: Codes, searched: Codes) -> float:
    """Returns the entropy of the target within the column's bins."""
    joint = _cross_table(column, target, searched)
    return _entropy(joint) - _entropy(joint.sum(axis=0))


def _cross_table(column: Binned, target: Codes, searched: Codes) -> Codes:
    """Returns the number of searched rows, by the target's code and the column's bin."""
    codes, width = target[searched].astype(np.intp), column.members.shape[1]
    cells = np.bincount(codes * width + column.bins[searched], minlength=(codes.max() + 1) * width)
    return cells.reshape(-1, width)


def _entropy(counts: Codes) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-np.sum(shares * np.log(shares)))
