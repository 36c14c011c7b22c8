"""Which columns hold multilabel data: a 0/1 column per label, or a list of labels in a cell."""

import re
from collections import defaultdict
from collections.abc import Collection

from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.reading.classes import naming
from reportgen.reading.classes.one_hot import ByLabel, by_label, role_and_label
from reportgen.reading.formats.table import Table
from reportgen.reading.roles.models import Model, Plan, Specs
from reportgen.reading.roles.search import Columns, Outputs, Search
from reportgen.reading.roles.side_columns import folds_and_samples
from reportgen.reading.values.columns import flags
from reportgen.reading.values.data import ColumnRole, ColumnSpec
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.settings.reading import ReadOptions

TRUE_SIDE = -1  # stands where a role names its model
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_WORD = re.compile(rf"""[^\s,;|'"\[\](){cells.ITEM_SEPARATOR}]+""")


def plan_of_table(search: Search) -> Plan:
    """Returns the plan for a table of multilabel data."""
    if len(search.given_predictions) > 1 and not search.compare:
        raise InputError("reading.errors.several_models", file=search.table.file, models=search.options.pred)
    named = _by_role(search)
    truth = _truth(search, named)
    scores = by_label(search.given_scores) or named["score"]
    predictions = [{"": column} for column in search.given_predictions] or [named["pred"]]
    if search.truth_columns and not (predictions[0] or scores):
        predictions = [named["weak"] or named["truth"] or named[""]]
    if not scores and any(map(_holds_scores, predictions[0].values())):
        predictions, scores = [{}], predictions[0]
    if len(predictions) > 1:
        return _plan(search, truth, [(columns[""].name, columns, {}) for columns in predictions])
    if not (predictions[0] or _score_specs(scores, 0)):
        raise _not_multilabel(search.table)
    return _plan(search, truth, [("", predictions[0], scores)])


def plan_of_arrays(search: Search, truth: Columns, outputs: Outputs) -> Plan:
    """Returns the plan for multilabel data in memory."""
    models = [(name, by_label(predicted), by_label(scores)) for name, (predicted, scores) in outputs.items()]
    return _plan(search, by_label(truth), models)


def _plan(search: Search, truth: ByLabel, models: list[tuple[str, ByLabel, ByLabel]]) -> Plan:
    """Returns the plan for models that are each a name, predictions and scores."""
    specs = _label_specs(truth, TRUE_SIDE)
    for index, (_, predictions, scores) in enumerate(models):
        specs |= _label_specs(predictions, index) | _score_specs(scores, index)
    if "" in truth:
        refuse_tag_sequences(truth[""])
        if not truth[""].filled:
            raise InputError("reading.errors.empty_truth", file=truth[""].scan.file, column=truth[""].name)
    search.take(spec.column for spec in specs.values())
    named = [Model(name, None) for name, *_ in models]
    ignored = frozenset(search.options.ignore)
    return search.plan("classification", specs, named, folds_and_samples(search), ignored)


def _truth(search: Search, named: dict[str, ByLabel]) -> ByLabel:
    """Returns the true labels' columns. `named` has the columns beside the predictions, by role."""
    options, holder = search.options, search
    if search.truth_columns:
        holder = Search(search.truth_columns, ReadOptions(id=options.id, by=options.by))
    if options.truth is not None:
        return {"": holder.column(options.truth, "truth")}
    if search.truth_columns:
        named = _by_role(holder)
        plain = named[""]
    else:
        plain = {label: c for label, c in named[""].items() if label in (named["pred"] or named["score"])}
    if truth := named["truth"] or named["weak"] or plain:
        return truth
    raise _not_multilabel(holder.table)


def _not_multilabel(table: Table) -> InputError:
    return InputError("reading.errors.no_multilabel", file=table.file, columns=table.described())


def _by_role(search: Search) -> dict[str, ByLabel]:
    """Returns the free columns by the role in their names: a column per label, or a lone one of lists."""
    grouped = search.listed(*search.options.by)
    free = [column for column in search.free if column not in grouped]
    numeric = loaded(filter(_may_be_per_label, free))
    per_label = set(filter(_is_per_label, numeric))
    named = defaultdict(list)
    for column in free:
        named[role_and_label(column.heading)[0]].append(column)
    by_role: dict[str, ByLabel] = defaultdict(dict)
    for role, columns in named.items():
        # Among a column per label, text and other numbers are not labels.
        if len(several := [column for column in columns if column in per_label]) > 1:
            by_role[role] = by_label(several)
            continue
        lone = [c for c in columns if len(columns) == 1 or not (c.may_be_unique and c.is_id)]
        if len(lone) == 1:
            by_role[role] = by_label(lone)
    return by_role


def _may_be_per_label(column: ColumnProfile) -> bool:
    """Returns whether some first cell is a number or a flag, so that one stray word hides no label."""
    values = [value.casefold() for value in column.first_values]
    return not values or any(
        value in ("true", "false") or cells.number(value) is not None for value in values
    )


def _is_per_label(column: ColumnProfile) -> bool:
    """Returns whether it holds scores, or mostly 0 and 1. Any other cell among those is refused by line."""
    if column.is_fractional:
        return True
    _, unfit = flags(column.stored.values)
    return 2 * column.stored.count(~unfit) > column.filled and not column.is_id


def _holds_scores(column: ColumnProfile) -> bool:
    if not column.list_length:
        return column.is_probability
    return any(cells.is_fractional(item) for cell in column.first_values[:1] for item in label_items(cell))


def _label_specs(columns: ByLabel, model: int) -> Specs:
    if "" in columns:
        return {ColumnRole("list", model): ColumnSpec(columns[""], "category")}
    return {
        ColumnRole("flag", model, label): ColumnSpec(column, "number") for label, column in columns.items()
    }


def _score_specs(columns: ByLabel, model: int) -> Specs:
    if "" in columns:
        return (
            {ColumnRole("score", model): ColumnSpec(columns[""], "vector")} if columns[""].list_length else {}
        )
    return {
        ColumnRole("score", model, label): ColumnSpec(column, "number") for label, column in columns.items()
    }


def refuse_tag_sequences(truth: ColumnProfile) -> None:
    """Raises for cells of BIO tags, which would mislead as long labels or as sets of labels."""
    sequences = [_WORD.findall(cell) for cell in truth.first_values]
    if any(len(tags) > 1 for tags in sequences) and naming.are_tags(set().union(*sequences)):
        raise InputError("reading.errors.tag_sequences", file=truth.scan.file, column=truth.name)


def are_spaced(lists: Collection[str]) -> bool:
    """Returns whether spaces part the labels, as on Kaggle: nothing else does, and words recur."""
    if any(re.search(rf"[,;|\[({{{cells.ITEM_SEPARATOR}]", cell) for cell in lists):
        return False
    words = [word for cell in lists for word in set(cell.split())]
    return len(set(words)) < len(words)


def label_items(cell: str, *, spaced: bool = False) -> list[str]:
    """Returns the labels in `a,b`, `a;b`, `a|b`, `['a', 'b']` or `[1 3]`; if `spaced`, in `a b`."""
    if cells.ITEM_SEPARATOR in cell:
        items = cell.split(cells.ITEM_SEPARATOR)
    elif inside := re.fullmatch(r"(?:set|array|tensor)?\(?[\[({](.*?)[\])}]\)?", cell):
        quoted = [single or double for single, double in _QUOTED.findall(inside[1])]
        items = quoted or re.split(r"[,;|]" if re.search(r"[,;|]|[^\W\d]", inside[1]) else " ", inside[1])
    else:
        items = re.split(" " if spaced or re.fullmatch(r"[0-9 ]+", cell) else r"[,;|]", cell)
    items = [item if cells.number(item) is None else item.rstrip(".") for item in items]
    return [naming.spelled(item) for item in items if item.strip()]
