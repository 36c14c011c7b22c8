"""Fingerprints: one identifies a test set by its truth, and another a model's predictions.

Each is 64 bits of the SHA-256 of sums over all rows, so it holds no row. All sums wrap around at 2**64.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.contract.rows import Rows
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.chunks import spans

Hashes = NDArray[np.uint64]
STEP = 1 << 15  # rows whose hashes fit the cache


class TruthFingerprint:
    """The sum of a hash of each row's label times a weight for its position, or else for its id.

    The weight of position i is mix(i + 1) - mix(i), so a run of rows, such as a --count row, is summed in one
    step. Sums are kept per code, so the labels' final spelling is needed only at the end. Quantities all have
    the code 0, and their hashes multiply the weights.
    """

    def __init__(self, truth: Codes | Floats, counts: NDArray[Any] | None, ids: NDArray[Any] | None) -> None:
        is_quantity = truth.dtype.kind == "f"
        self._sums = np.zeros(1 if is_quantity else int(truth.max(initial=0)) + 1, np.uint64)
        self._rows = 0
        for span in spans(len(truth), STEP):
            if counts is None:
                edges = np.arange(span.start, span.stop + 1, dtype=np.uint64)
            else:
                edges = np.cumsum(np.insert(counts[span].astype(np.uint64), 0, self._rows), dtype=np.uint64)
            self._rows = int(edges[-1])
            weights = np.diff(mixed(edges)) if ids is None else _id_hashes(ids[span]) * np.diff(edges)
            if is_quantity:
                self._sums += np.dot(weights, number_hashes(truth[span]))
            else:
                add_by_code(self._sums, truth[span], weights)

    def digest(self, labels: Sequence[str]) -> str:
        """Returns the fingerprint as hexadecimal digits. `labels` gives the text of each code."""
        total = sum(int(weight) * _hash(label) for weight, label in zip(self._sums, labels, strict=False))
        return f"{_hash(f'{self._rows} {total % 2**64}'):016x}"


def fingerprint_of(truth: Codes | Floats, labels: Sequence[str], rows: Rows[Any]) -> str:
    """Returns the fingerprint of a test set. `labels` gives the text of each code."""
    return TruthFingerprint(truth, rows.counts, rows.ids).digest(labels)


def values_fingerprint(truth: NDArray[Any], predicted: NDArray[Any], rows: Rows[Any]) -> str:
    """Returns a hash of which pairs of true and predicted numbers occur, in any order."""
    total = 0
    for span in spans(rows.size, STEP):
        hashes = mixed(number_hashes(predicted[span]) - 3 * number_hashes(truth[span]))
        total += int(times_counts(hashes, rows, span).sum())
    return digest_of([total % 2**64])


def digest_of(sums: Sequence[int]) -> str:
    """Returns a fingerprint of the sums, in any order."""
    return f"{_hash(str(sorted(sums))):016x}"


def add_by_code(sums: Hashes, codes: NDArray[Any], hashes: Hashes) -> None:
    """Adds each row's hash to the sum of its code."""
    if len(sums) == 2:  # twice as quick as `add.at`
        of_ones = int(np.dot(hashes, codes.astype(np.uint64)))
        sums += np.array([(int(hashes.sum()) - of_ones) % 2**64, of_ones], np.uint64)
    else:
        np.add.at(sums, codes.astype(np.intp), hashes)


def times_counts(hashes: Hashes, rows: Rows[Any], span: slice) -> Hashes:
    """Returns the hashes of a span of rows, each times its row's --count."""
    return hashes if rows.counts is None else hashes * rows.counts[span].astype(np.uint64)


def mixed(values: Hashes) -> Hashes:
    """Returns a hash of each integer."""
    hashes = values * np.uint64(0x9E3779B97F4A7C15)
    hashes ^= hashes >> np.uint64(31)
    hashes *= hashes | np.uint64(1)
    return hashes


def number_hashes(numbers: NDArray[Any]) -> Hashes:
    """Returns a hash of each number, at the precision that every file format keeps."""
    with np.errstate(over="ignore"):
        rounded = numbers.astype(np.float32) + 0  # makes -0 the same as 0
    return mixed(rounded.view(np.uint32) + np.uint64(1))


def _id_hashes(ids: NDArray[Any]) -> Hashes:
    if ids.dtype.kind != "U":
        return mixed(mixed(ids.astype(np.uint64) + np.uint64(1)))
    letters = np.ascontiguousarray(ids).view(np.uint32).reshape(len(ids), -1)
    return mixed(letters.astype(np.uint64) @ mixed(np.arange(1, letters.shape[1] + 1, dtype=np.uint64)))


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
