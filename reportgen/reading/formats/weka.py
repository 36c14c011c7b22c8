"""Weka's plain-text predictions, as pasted from the Explorer with or without the rest of its output."""

import re

import polars as pl

from reportgen.errors import InputError
from reportgen.reading.formats import arrays
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.table import Table

HEADER = re.compile(
    rb"^ *inst#,? +actual,? +predicted,? +error,? +(prediction|distribution).*\n(?!\s*[0-9]+,)", re.MULTILINE
)
_LABEL = r"([0-9]+:.*?|\?)"
_ROW = re.compile(rf"\s*([0-9]+) +{_LABEL} +{_LABEL} +(?:\+ +)?([*0-9.?][-*0-9.,E]*)(?: +\(.*\))?\s*")


def weka_table(source: Input, encoding: str | None) -> Table:
    content = b"".join(source.lines(encoding, 1 << 20))
    header = HEADER.search(content)
    assert header
    section = content[header.end() :].decode(errors="replace").partition("===")[0]
    rows = []
    for line, text in enumerate(section.split("\n"), start=content.count(b"\n", 0, header.end()) + 1):
        if row := _ROW.fullmatch(text):
            rows.append([*row.groups()[:3], *row[4].split(",")])
        elif text.strip():
            raise InputError("reading.errors.weka_line", file=source.name, line=line)
    width = max(map(len, rows), default=4)
    names = ["inst#", "actual", "predicted", header[1].decode(), *[""] * (width - 4)]
    columns = [
        pl.Series([row[index] if index < len(row) else None for row in rows], dtype=pl.String)
        for index in range(width)
    ]
    columns[1:3] = _told_apart(columns[1:3])
    return arrays.table_of(source.name, source.stem, list(zip(names, columns, strict=True)))


def _told_apart(columns: list[pl.Series]) -> list[pl.Series]:
    """Weka cuts long labels short. If that makes two alike, their numbers become part of their names."""
    labels = pl.concat(columns).unique()
    if labels.str.replace(r"^[0-9]+:", "").n_unique() == len(labels):
        return columns
    return [column.str.replace(r"^([0-9]+):(.*)", "${1}:${2} (${1})") for column in columns]
