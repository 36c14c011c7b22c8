"""JSON and JSON Lines."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import Any

import msgspec
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.reading.formats import arrays
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.table import SAMPLE_ROWS, Chunk, Table, text_rows
from reportgen.settings.reading import ReadOptions

_BLOCK_BYTES = 4 << 20
_DEEPEST = 3
_MOST_NESTING_KEYS = 200
KeyPath = tuple[str, ...]  # the keys that lead to a value in a record


class LinesTable(Table):
    """One record a line. A key that the first records lack becomes a column once it is seen."""

    grows = True

    def __init__(self, source: Input, options: ReadOptions) -> None:
        self._source, self._encoding = source, options.encoding
        records = (record for line, block in self._blocks(1 << 16) for record in self._decoded(block, line))
        head = list(islice(records, SAMPLE_ROWS))
        self._paths = _paths(head)
        frame = pl.DataFrame({str(index): _column(head, path) for index, path in enumerate(self._paths)})
        self._plain = {path for path, column in zip(self._paths, frame, strict=True) if column.count()}
        header = [cells.clean(".".join(path)) for path in self._paths]
        super().__init__(source.name, source.stem, header, text_rows(frame))

    def chunks(self, columns: Sequence[int], *, as_text: bool = False) -> Iterator[Chunk]:
        for line, block in self._blocks(_BLOCK_BYTES):
            records = self._decoded(block, line)
            known = {(), *self._paths}
            late = [path for path in _paths(records, self._plain) if path not in known]
            self._paths += late
            self.header += [cells.clean(".".join(path)) for path in late]
            if len(self.header) > limits.COLUMNS:
                raise InputError("reading.errors.many_columns", file=self.file, limit=limits.COLUMNS)
            yield self._chunk(records, line, columns)

    def _chunk(self, records: list[Any], line: int, columns: Sequence[int]) -> Chunk:
        return Chunk(
            {column: _column(records, self._paths[column]) for column in columns},
            len(records),
            lines=range(line + 1, line + len(records) + 1),
            cells=lambda rows: [[] if records[row] is None else [str(records[row])] for row in rows],
        )

    def _blocks(self, size: int) -> Iterator[tuple[int, bytes]]:
        """Yields blocks of whole lines, each after the number of lines before it."""
        line = 0
        for block in self._source.lines(self._encoding, size):
            yield line, block
            line += block.count(b"\n")

    def _decoded(self, block: bytes, line: int) -> list[Any]:
        """Returns one value for each line, and None for an empty one."""
        with suppress(ValueError, RecursionError):
            records = msgspec.json.Decoder().decode_lines(block)
            if len(records) == block.count(b"\n"):
                return records
        return [
            _parse_json(text, self._source, line + offset) if text.strip() else None
            for offset, text in enumerate(block.split(b"\n")[:-1])
        ]


def json_table(source: Input, options: ReadOptions) -> Table:
    """Returns the table in a file of JSON Lines, or in one JSON document."""
    # Not by lines: a whole document may be one very long line.
    first_lines = next(source.utf8(options.encoding, 1 << 20), b"").split(b"\n", 2)
    whole_array = first_lines[0].strip() == b"[" or first_lines[0].lstrip().startswith(b"[{")
    if (source.suffix in (".jsonl", ".ndjson") and not whole_array) or _is_record_lines(first_lines):
        return LinesTable(source, options)
    document = _parse_json(b"".join(source.utf8(options.encoding, _BLOCK_BYTES)), source, 0)
    return arrays.table_of(source.name, source.stem, _columns_of_document(document, source))


def _is_record_lines(lines: list[bytes]) -> bool:
    """Returns whether the first line closes a record, and the next opens one."""
    following = b"".join(lines[1:]).lstrip()
    return lines[0].rstrip().endswith((b"}", b"}]")) and following.startswith((b"{", b"[{"))


def _parse_json(text: bytes, source: Input, lines_before: int) -> Any:
    """Parses JSON with the standard library, which takes Python's NaN and can name a faulty line."""
    try:
        return json.loads(text.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        line = lines_before + getattr(error, "lineno", 1)
        raise InputError("reading.errors.bad_json", file=source.name, line=line) from None


def _columns_of_document(document: Any, source: Input, depth: int = 0) -> arrays.Named:
    """Returns the columns of records, a mapping of columns or a pandas layout, also inside a wrapper."""
    if isinstance(document, list):
        paths = _paths(document)
        if paths == [()]:
            return arrays.named_columns(document, source.name)
        return [(".".join(path), _column(document, path)) for path in paths]
    if not isinstance(document, dict) or not document or depth == _DEEPEST:
        raise InputError("reading.errors.no_table", file=source.name)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        rows = [
            dict(zip(map(str, document["columns"]), row, strict=False))
            for row in document["data"]
            if isinstance(row, list)
        ]
        return _columns_of_document(rows, source)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    tables = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(tables) == 1 and len(tables[0]) == max(map(len, lists.values())):
        return _columns_of_document(tables[0], source)
    if lists:
        # A short list beside the columns, such as the class names, is not one of them.
        longest = max(map(len, lists.values()))
        return [(key, arrays.from_values(value)) for key, value in lists.items() if 2 * len(value) > longest]
    inner = {key: value for key, value in document.items() if isinstance(value, dict)}
    if len(inner) < 2:
        return _columns_of_document(next(iter(inner.values()), None), source, depth + 1)
    keys = list(dict.fromkeys(key for value in inner.values() for key in value))
    if all(map(str.isdigit, inner)) or (len(inner) > len(keys) and not all(map(str.isdigit, keys))):
        return [("id", arrays.from_values(list(inner))), *_columns_of_document(list(inner.values()), source)]
    return [(name, arrays.from_values([value.get(key) for key in keys])) for name, value in inner.items()]


def _paths(records: list[Any], plain: Collection[KeyPath] = ()) -> list[KeyPath]:
    """Returns the paths to the records' values. Those in `plain` are known to need no look inside."""
    return [path for path in _leaves(records, (), plain) if path] or [()]


def _leaves(values: list[Any], path: KeyPath, plain: Collection[KeyPath]) -> Iterator[KeyPath]:
    """Yields each path of keys, under `path`, that leads to a value and not to another record."""
    kinds = set(map(type, values))
    if kinds != {dict}:
        if list in kinds:
            values = list(map(_scores_as_record, values))
        values = [value for value in values if type(value) is dict] if kinds & {list, dict} else []
    if not values or len(path) == _DEEPEST:
        yield path
        return
    keys = list(values[0])
    keys += sorted(set().union(*values).difference(keys))
    for key in islice(keys, limits.COLUMNS + 1):
        # Keys that differ from row to row are data, not columns: looking into each would take for ever.
        if (*path, key) in plain or len(keys) > _MOST_NESTING_KEYS:
            yield (*path, key)
        else:
            yield from _leaves([value.get(key) for value in values], (*path, key), plain)


def _scores_as_record(value: Any) -> Any:
    """Returns a Hugging Face list of {"label", "score"} as a record, and any other value as it is."""
    if not isinstance(value, list) or not value:
        return value
    if not all(isinstance(item, dict) and item.keys() == {"label", "score"} for item in value):
        return value
    return {f"score_{item['label']}": item["score"] for item in value} if len(value) > 1 else value[0]


def _column(records: list[Any], path: KeyPath) -> pl.Series:
    """Returns the value at `path` in each record."""
    for key in path:
        try:
            records = list(map(itemgetter(key), records))
        except (KeyError, TypeError):
            records = [
                record.get(key) if type(record) is dict else _listed_score(record, key) for record in records
            ]
    return arrays.from_values(records)


def _listed_score(value: Any, key: str) -> Any:
    """Returns the value of a key in a Hugging Face list of labels and scores, or None."""
    by_label = _scores_as_record(value)
    return by_label.get(key) if isinstance(by_label, dict) else None
