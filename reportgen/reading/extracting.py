"""`--extract`: the answer inside a longer reply, as in `Category: billing` or `{"label": "billing"}`.

Polars does the matching, in time linear in the text, so no pattern can hang a run.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.formats.table import Mask, as_text
from reportgen.reading.log import Log
from reportgen.reading.values import columns
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile
from reportgen.reading.values.scan import Scan
from reportgen.reading.values.stored import StoredColumn

_JSON = "json:"
_MOST_TRIED = 2000  # distinct replies, when an option is suggested
_MOST_MARKERS = 8
# What comes before an answer: a key in quotes, a tag, or words such as `Category:` and `answer is`.
_MARKER = r'["\'][\w-]{1,30}["\'] ?:|<\w{1,30}>|\w{1,30}(?:\*\*)?:|\w{1,30} (?:is|adalah) |####'
_ANSWERS = ("(.+)", "([[:alnum:]_-]+)", "([[:alnum:]_ -]+)")  # the line, a word, or words up to a stop
_NUMBER = "(-?[0-9][0-9.,]*[0-9]|-?[0-9])"


def answers_in(replies: pl.Series, option: str) -> pl.Series:
    """Returns each reply's answer as text, or null where it has none."""
    text = replies.struct.json_encode() if replies.dtype == pl.Struct else as_text(replies)
    try:
        if option.startswith(_JSON):
            return _values_of_key(text, option.removeprefix(_JSON))
        groups = text.str.extract_groups(option).struct.unnest()
        if not groups.width:
            return text.str.extract(option, 0)
        return groups.select(pl.coalesce(pl.all())).to_series()
    except pl.exceptions.ComputeError:
        raise InputError("answers.bad_pattern", pattern=cells.shortened(option)) from None


def _values_of_key(text: pl.Series, key: str) -> pl.Series:
    """Returns the key's value in each reply's JSON. `a.b` is a key of that name, or else b inside a."""
    objects = text.str.extract(r"(?s)\{.*\}", 0)

    def values_at(keys: list[str]) -> pl.Series:
        path = "".join(f"[{json.dumps(one, ensure_ascii=False)}]" for one in keys)
        return objects.str.json_path_match(f"${path}")

    values = values_at([key])
    return values.fill_null(values_at(key.split("."))) if "." in key else values


class ExtractedScan(Scan):
    """A scan with answers in place of the replies of some columns. A reply with no answer stays whole."""

    def __init__(self, scan: Scan, positions: Collection[int], option: str) -> None:
        super().__init__(scan.tables)
        scan.load(positions)
        self._whole, self._layout, self._option = scan, scan.layout, option
        self.matches: dict[int, int] = {}  # by column: the rows in which an answer was found
        self.first_rows = [list(row) for row in scan.first_rows[: scan.height]]
        for position in positions:
            answers = self._columns[position] = self._extracted(position)
            for number, row in enumerate(self.first_rows):
                if position < len(row):
                    row[position] = cells.clean(answers.text_at(number))

    def _extracted(self, position: int) -> StoredColumn:
        replies = self._whole.as_written(position)
        answers = answers_in(replies.values, self._option).str.strip_chars()
        self.matches[position] = replies.count(answers.is_not_null().to_numpy())
        filled = answers.fill_null(as_text(replies.values))
        return StoredColumn.of(StoredColumn(filled, replies.codes).series)

    def _read(self, columns: list[int], *, as_text: bool = False) -> dict[int, StoredColumn]:
        self._whole.load(columns)
        read = self._whole.as_written if as_text else self._whole.column
        return {column: read(column) for column in columns}

    def report_to(self, log: Log) -> None:
        """Notes how many replies of each column had an answer."""
        for position, count in self.matches.items():
            log.note(
                "answers.extracted" if count == self.height else "answers.partly_extracted",
                column=self.table.name(position),
                pattern=self._option,
                count=count,
                rest=self.height - count,
            )


def refuse_unmatched(scans: Sequence[Scan], option: str) -> None:
    """Raises if no model's replies had an answer, since the option is then surely mistyped."""
    if not any(any(scan.matches.values()) for scan in scans if isinstance(scan, ExtractedScan)):
        raise InputError("answers.no_match", file=scans[0].file, pattern=cells.shortened(option))


class Suggestion(NamedTuple):
    setting: str  # the option, as it is typed
    rescued: int  # rows whose answer it would make valid


def suggestion_for(truth: ColumnProfile, prediction: ColumnProfile) -> Suggestion | None:
    """Returns the `--extract` that makes most of the invalid predictions valid, if there is one."""
    stored = prediction.stored
    if isinstance(prediction.scan, ExtractedScan) or stored.values.dtype != pl.String:
        return None
    is_invalid = ~_are_valid(stored.values, truth) & ~columns.is_empty(stored.values)
    replies = stored.values.filter(is_invalid)
    sizes = np.ones(len(replies), int) if stored.row_counts is None else stored.row_counts[is_invalid]

    def rescued(option: str, rows: slice = slice(None)) -> int:
        return int(sizes[rows][_are_valid(answers_in(replies[rows], option), truth)].sum())

    tried = slice(None, None, len(replies) // _MOST_TRIED + 1)
    options = _likely_options(replies[tried], numeric=truth.is_numeric)
    best = max(options, key=lambda option: rescued(option, tried), default=None)
    if best is None or 2 * (count := rescued(best)) <= sizes.sum():
        return None
    return Suggestion(f'--extract "{best}"', count)


def refuse_wrapped(truth: ColumnProfile, prediction: ColumnProfile) -> None:
    """Raises an error that names `--extract`, if that would make the predictions readable."""
    if suggestion := suggestion_for(truth, prediction):
        place = {"file": prediction.scan.file, "column": prediction.name}
        raise InputError("answers.wrapped", setting=suggestion.setting, count=suggestion.rescued, **place)


def _are_valid(answers: pl.Series, truth: ColumnProfile) -> Mask:
    """Returns whether each answer is a number, beside a truth of amounts, or else one of its labels."""
    if truth.is_numeric:
        numbers = columns.numbers(answers)
        return np.isin(numbers, truth.numbers) if truth.has_at_most(FEW_VALUES) else np.isfinite(numbers)
    labels = [label.lower() for label in truth.labels]
    return answers.str.strip_chars().str.to_lowercase().is_in(labels).fill_null(False).to_numpy()


def _likely_options(replies: pl.Series, *, numeric: bool) -> Iterator[str]:
    """Yields options for the markers that most replies have, the simplest first."""
    counts = Counter(
        marker for markers in replies.str.extract_all(_MARKER).to_list() for marker in set(markers)
    )
    commonest = sorted(counts, key=lambda marker: (-counts[marker], marker))[:_MOST_MARKERS]
    # Where two markers do equally well, `Answer:` is likelier to be meant than `Step:`.
    json_keys = []
    for marker in sorted(commonest, key=lambda marker: not names.mentions(marker, "weak", "pred")):
        if key := re.match(r'"(.+)"', marker):
            json_keys.append(key[1])
            yield _JSON + key[1]
        elif marker.startswith("'"):  # a dict as Python prints it
            yield f"{marker} *'?([^',}}]*)"
        elif marker.startswith("<"):
            yield f"{marker}([^<]*)"
        else:
            words = marker.rstrip("*: ")
            # The second start allows for Markdown's bold, and for any case.
            for start in (f"{marker.replace('*', '').rstrip()} *", f"(?i){words}[*: ]+"):
                yield from (start + answer for answer in ([_NUMBER] if numeric else _ANSWERS))
    yield from (f"{_JSON}{outer}.{inner}" for outer, inner in permutations(json_keys, 2))
