"""The sets of labels that the rows of multilabel data carry. A row holds only its set's code."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes

_LAST_LABEL = 2**16 - 1


def ranges(starts: Codes, sizes: Codes) -> Codes:
    """Returns the ranges with these starts and sizes, concatenated."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


class LabelSets(Frozen):
    """A sparse table: set `i` has the classes `labels[starts[i] : starts[i + 1]]`, rising."""

    starts: Codes
    labels: Codes

    @classmethod
    def from_items(cls, owners: Codes, labels: Codes, count: int) -> Self:
        """Returns `count` sets, where set `owners[i]` has `labels[i]`. Items may repeat, in any order."""
        keys = np.sort(owners.astype(np.int64) << 16 | labels)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        starts = np.searchsorted(keys, np.arange(count + 1) << 16)
        return cls(starts, (keys & _LAST_LABEL).astype(np.int32))

    @classmethod
    def from_flags(cls, columns: Sequence[NDArray[Any]]) -> tuple[Self, Codes]:
        """Returns the distinct sets and each row's code, from a 0/1 column for each label."""
        codes = np.zeros(len(columns[0]), np.int64)
        for start in range(0, len(columns), 32):
            for column in columns[start : start + 32]:
                codes <<= 1
                codes |= column != 0
            distinct, codes = np.unique(codes, return_inverse=True)
            if len(distinct) == len(codes):
                break
        examples = np.empty(len(distinct), np.int64)
        examples[codes] = np.arange(len(codes))
        owners, labels = np.nonzero(np.array([column[examples] != 0 for column in columns]).T)
        return cls(np.searchsorted(owners, np.arange(len(examples) + 1)), labels.astype(np.int32)), codes

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, code: int) -> Codes:
        return self.labels[self.starts[code] : self.starts[code + 1]]

    def items(self, codes: Codes | None = None) -> tuple[Codes, Codes]:
        """Returns each label of each of these sets, or of all: the set's place among them, and the label."""
        if codes is None:
            return np.repeat(np.arange(len(self)), np.diff(self.starts)), self.labels
        firsts = self.starts[codes]
        sizes = self.starts[1:][codes] - firsts
        return np.repeat(np.arange(len(codes)), sizes), self.labels[ranges(firsts, sizes)]

    def holds(self, codes: Codes, label: int) -> NDArray[np.bool_]:
        """Whether each of these sets has the label."""
        labels, owners = self._by_label
        owners = owners[slice(*np.searchsorted(labels, np.array([label, label + 1], labels.dtype)))]
        if 20 * len(codes) < len(owners):
            is_member: NDArray[np.bool_] = owners.take(np.searchsorted(owners, codes), mode="clip") == codes
            return is_member
        held = np.zeros(len(self), bool)
        held[owners] = True
        return held[codes]

    def renumbered(self, labels: Codes) -> Self:
        """Returns the sets with class `k` as `labels[k]`. The sets keep their codes."""
        owners, old_labels = self.items()
        return self.from_items(owners, labels[old_labels], len(self))

    def texts(self, names: Sequence[str], separator: str) -> list[str]:
        """Returns each set's labels as one text."""
        words, ends = np.array(names, object)[self.labels].tolist(), self.starts.tolist()
        return [separator.join(words[start:end]) for start, end in pairwise(ends)]

    @cached_property
    def _by_label(self) -> tuple[Codes, Codes]:
        owners, labels = self.items()
        # A stable sort of narrow integers is a radix sort.
        order = np.argsort(labels.astype(np.uint16), kind="stable")
        return labels[order], owners[order]


def united(tables: Iterable[tuple[LabelSets, Codes]]) -> tuple[LabelSets, list[Codes]]:
    """Returns one table for several columns of codes, in which equal sets have equal codes.

    The sets are in the order of their 0/1 flags, so that no result depends on how they were written.
    """
    given_tables, columns = zip(*tables, strict=True)
    keys = [_sort_keys(table) for table in given_tables]
    distinct = sorted(set[bytes]().union(*keys))
    code_of = {key: code for code, key in enumerate(distinct)}
    labels = _LAST_LABEL - np.frombuffer(b"".join(distinct), ">u2").astype(np.int32)
    table = LabelSets(np.cumsum([0, *map(len, distinct)]) // 2, labels)
    recoded = (np.array([code_of[key] for key in table_keys], np.int32) for table_keys in keys)
    return table, [new[codes] for new, codes in zip(recoded, columns, strict=True)]


def _sort_keys(table: LabelSets) -> list[bytes]:
    """Returns bytes for each set that sort as its 0/1 flags do."""
    text, ends = (_LAST_LABEL - table.labels).astype(">u2").tobytes(), (2 * table.starts).tolist()
    return [text[start:end] for start, end in pairwise(ends)]
