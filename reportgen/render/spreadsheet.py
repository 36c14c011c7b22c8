"""Rows as a CSV file or a workbook, in which text is never run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from io import BytesIO, StringIO
from typing import Any, NamedTuple

Value = str | float | None

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# The usual labels +, - and -1 are harmless as they are.
_HARMLESS = re.compile(r"[+-]|-\d+(\.\d+)?")
_WIDEST_COLUMN = 60  # characters
_NO_TIME = datetime(1980, 1, 1)


class Entry(NamedTuple):
    value: Value = None
    pattern: str = ""  # how a workbook shows the number, such as 0.00%


def csv_bytes(rows: Iterable[Sequence[Value]]) -> bytes:
    """Returns the rows as CSV in UTF-8, with the byte order mark that Excel needs."""
    file = StringIO()
    csv.writer(file).writerows(map(_csv_value, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", "replace")


def _csv_value(value: Value) -> Value:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) and not _HARMLESS.fullmatch(value) else value
    return None if value != value else value


def xlsx_bytes(rows: Sequence[Sequence[Entry]], name: str, title: str, time: datetime | None) -> bytes:
    """Returns a workbook of one sheet, whose first row is its header."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"title": title, "created": time or _NO_TIME})
        sheet = book.add_worksheet(name[:31])
        head = book.add_format({"bold": True, "bottom": 1})

        @cache
        def shown_as(pattern: str) -> Any:
            return book.add_format({"num_format": pattern or "General"})

        for i, row in enumerate(rows):
            for j, (value, pattern) in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(i, j, value, None if i else head)
                elif value is not None:
                    sheet.write_number(i, j, value, shown_as(pattern))
        for j, column in enumerate(zip(*rows, strict=True)):
            longest = max((len(value) for value, _ in column if isinstance(value, str)), default=0)
            sheet.set_column(j, j, min(max(longest, 9) + 2, _WIDEST_COLUMN))
        sheet.freeze_panes(1, 1)
    return file.getvalue()
