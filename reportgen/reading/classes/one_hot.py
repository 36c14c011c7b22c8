"""Tables with a 0/1 column for each label."""

import re
from collections.abc import Sequence

import polars as pl

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.formats import arrays
from reportgen.reading.formats.table import Table
from reportgen.reading.values.columns import flags
from reportgen.reading.values.profiles import ColumnProfile, loaded, profiles_of
from reportgen.reading.values.scan import Scan

ByLabel = dict[str, ColumnProfile]  # the label of a lone column of lists is ""
_WORD_BREAK = re.compile(r"[\s_.:=(-]+")


def role_and_label(name: str) -> tuple[str, str]:
    """Returns the role and the label in a name such as `true_cat`, `cat_pred` or `prob(cat)`."""
    for words, label in [(name, ""), *names.halves(name, _WORD_BREAK)]:
        role = "score" if names.consists_of(words, "class_prefix") else names.parse(words).role
        if role and names.consists_of(words, "truth", "pred", "score", "weak", "filler", "class_prefix"):
            return role, label
    return "", name


def by_label(columns: Sequence[ColumnProfile]) -> ByLabel:
    """Returns the columns by the labels in their names. Unnamed ones are labelled by position."""
    if len(columns) == 1:
        return {"": columns[0]}
    labels = [role_and_label(c.heading)[1] or c.heading or f"#{place}" for place, c in enumerate(columns)]
    if len(set(labels)) < len(labels):
        raise InputError("reading.errors.same_column", file=columns[-1].scan.file, column=columns[-1].name)
    return dict(zip(labels, columns, strict=True))


def from_one_hot(table: Table) -> Table:
    """Returns a one-hot truth file as its ids and a column of classes, and any other table as it is."""
    columns = profiles_of(Scan([table]))
    hot = [column for column in columns if column.may_be_flag and not names.consists_of(column.heading, "id")]
    keys = [column for column in columns if column not in hot]
    if len(hot) < 2 or any(role_and_label(column.heading) == ("truth", "") for column in hot):
        return table
    if not all(column.is_id for column in loaded(columns) if column in keys):
        return table
    read = {label.removeprefix("#"): flags(column.stored.series) for label, column in by_label(hot).items()}
    classes = arrays.class_indices([(label, pl.Series(ones)) for label, (ones, _) in read.items()])
    if classes is None or any(unfit.any() for _, unfit in read.values()):
        return table
    kept = [(column.heading, column.stored.series) for column in keys]
    decoded = arrays.table_of(table.file, table.model, [*kept, ("truth", classes)])
    decoded.class_order = list(read) if hot[0].heading else []
    return decoded
