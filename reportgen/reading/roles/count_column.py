"""The column of a table that is already counted."""

import re

from reportgen.reading import names
from reportgen.reading.formats.table import Table
from reportgen.results.base import Finding

_WIDEST_COUNTED = 6
_WHOLE = re.compile(r"[0-9]+([.,]0+|([., ][0-9]{3})*)")


def _holds_counts(table: Table, column: int) -> bool:
    """Thousands separators pass here, and are refused by line when the column is read."""
    name, values = table.header[column], table.values(column)
    if not (names.mentions(name, "count") and names.consists_of(name, "count", "filler") and values):
        return False
    whole = all(map(_WHOLE.fullmatch, values)) or (
        table.is_numeric(column) and not table.is_continuous(column)
    )
    return whole and not (column == 0 and table.is_index(column))


def count_column(table: Table, free: list[int], label_columns: set[int]) -> int | None:
    """A column such as R's Freq, in a table that has each combination of its other values once."""
    count = next((column for column in free if _holds_counts(table, column)), None)
    if count is None:
        return None
    others = {column for column, name in enumerate(table.header) if name and column != count}
    combinations = {
        tuple(cell for column, cell in enumerate(row) if column in others) for row in table.sample
    }
    if len(combinations) < len(table.sample) or len(others) > _WIDEST_COUNTED:
        return None
    if others <= label_columns:
        return count
    table.findings.append(Finding("maybe_counted", "warning", {"column": table.name(count)}))
    return None
