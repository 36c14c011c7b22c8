"""Weka's predictions or confusion matrix as plain text, with or without the rest of its output."""

import re
from itertools import takewhile, zip_longest

import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells
from reportgen.reading.formats import arrays
from reportgen.reading.formats.inputs import Input
from reportgen.reading.formats.table import FrameTable, Row, Table
from reportgen.settings.reading import ReadOptions

_PREDICTIONS = re.compile(r"\s*inst#,?\s*actual,?\s*predicted,?\s*error,?\s*(prediction|distribution)")
_LABEL = r"([0-9]+:.*?|\?)"
_PREDICTION = re.compile(rf"\s*([0-9]+) +{_LABEL} +{_LABEL} +(?:\+ +)?([*0-9.?][-*0-9.,E]*)(?: +\(.*\))?\s*")
_MATRIX = "<-- classified as"
_MATRIX_ROW = re.compile(r"([^|]+)\|\s*([a-z]+)\s+=\s+(.+)")
_TEST_HEADING = re.compile(r"=== (.*(?:training|test|cross-validation).*) ===")
_MARKERS = (b"inst#", b"<-- classified as", b"=== Run information ===", b"=== Classifier model")


class WekaMatrix(FrameTable):
    """Counts with the true classes in rows."""

    def __init__(self, source: Input, labels: list[str], counts: list[Row], first_line: int) -> None:
        super().__init__(source.name, source.stem, labels, pl.DataFrame(counts, orient="row"))
        self.counts, self.first_line = counts, first_line


def weka_table(source: Input, options: ReadOptions) -> Table | None:
    """Returns Weka's predictions, or else its matrix. Returns None for other text, and for its CSV."""
    start = next(source.lines(options.encoding, 1 << 18), b"")
    if not any(sign in start for sign in _MARKERS):
        return None
    lines = b"".join(source.lines(options.encoding, 1 << 20)).decode(errors="replace").split("\n")
    predictions = [index for index, line in enumerate(lines[:-1]) if _PREDICTIONS.match(line)]
    matrices = [index for index, line in enumerate(lines) if line.rstrip().endswith(_MATRIX)]
    if matrices and (options.matrix or not predictions):
        return _matrix(source, lines, _chosen_header(matrices, lines, source, options))
    if not predictions or re.match(r"\s*[0-9]+,", lines[predictions[0] + 1]):
        return None
    return _predictions(source, lines, _chosen_header(predictions, lines, source, options))


def _chosen_header(headers: list[int], lines: list[str], source: Input, options: ReadOptions) -> int:
    """Returns the header line of the result to read; of several, `sheet` picks one or the user is asked."""
    if len(headers) == 1:
        return headers[0]
    by_number = {str(number): header for number, header in enumerate(headers, 1)}
    if len(options.sheet) == 1 and options.sheet[0] in by_number:
        return by_number[options.sheet[0]]
    readings = []
    for number, header in by_number.items():
        headings = _TEST_HEADING.findall("\n".join(lines[:header]))
        rows = [cells.clean(line) for line in lines[header + 1 : header + 3]]
        readings.append(Reading({"sheet": [number]}, {headings[-1] if headings else number: rows}))
    raise Question("matrix.errors.several", readings, file=source.name, count=len(headers))


def _matrix(source: Input, lines: list[str], header: int) -> WekaMatrix:
    """Returns the matrix below `a b <-- classified as`: a line such as `50 5 | a = yes` for each letter."""
    letters = lines[header].rstrip().removesuffix(_MATRIX).split()
    filled = (index for index in range(header + 1, len(lines)) if lines[index].strip())
    labels, counts = [], []
    for letter in letters or [""]:
        index = next(filled, len(lines) - 1)
        row = _MATRIX_ROW.fullmatch(cells.clean(lines[index]))
        if not row or row[2] != letter or len(row[1].split()) != len(letters):
            raise InputError("matrix.errors.weka_row", file=source.name, line=index + 1, count=len(letters))
        labels.append(row[3])
        counts.append(row[1].split())
    return WekaMatrix(source, labels, counts, header + 2)


def _predictions(source: Input, lines: list[str], header: int) -> Table:
    """Returns the table below the line `inst# actual predicted error prediction`."""
    rows = []
    section = takewhile(lambda line: not line.lstrip().startswith("==="), lines[header + 1 :])
    for number, line in enumerate(section, header + 2):
        if row := _PREDICTION.fullmatch(line):
            rows.append([*row.groups()[:3], *row[4].split(",")])
        elif line.strip():
            raise InputError("reading.errors.weka_line", file=source.name, line=number)
    if not rows:
        raise InputError("reading.errors.empty", file=source.name)
    columns = [pl.Series(column, dtype=pl.String) for column in zip_longest(*rows)]
    columns[1:3] = _with_distinct_labels(columns[1:3])
    names = ["inst#", "actual", "predicted", *_PREDICTIONS.findall(lines[header])]
    names += [""] * (len(columns) - len(names))
    return arrays.table_of(source.name, source.stem, list(zip(names, columns, strict=True)))


def _with_distinct_labels(columns: list[pl.Series]) -> list[pl.Series]:
    """Returns the columns with class numbers added to the labels, if Weka cut two to look alike."""
    labels = pl.concat(columns).unique()
    if labels.str.replace(r"^[0-9]+:", "").n_unique() == len(labels):
        return columns
    return [column.str.replace(r"^([0-9]+):(.*)", "${1}:${2} (${1})") for column in columns]
