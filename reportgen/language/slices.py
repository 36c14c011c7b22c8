"""A slice's conditions in words."""

from reportgen.language.catalogue import Catalogue
from reportgen.language.rich import Text
from reportgen.language.values import Unit
from reportgen.results.slices import Condition, Slice

_OPERATORS = {"<": "under", ">=": "from", "==": "is", "missing": "missing", "unnamed": "unnamed"}
_GROUPED_FROM = 100_000  # a smaller number may be a year or a postcode, whose digits are not grouped


def conditions_in_words(t: Catalogue, subset: Slice) -> Text:
    """Returns a slice's conditions as a phrase, in which two bounds on one column make one range."""
    by_column: dict[str, list[Condition]] = {}
    for condition in subset.conditions:
        by_column.setdefault(condition.column, []).append(condition)
    phrases = [_phrase(t, conditions) for conditions in by_column.values()]
    within = [] if subset.within is None else [t("slices.condition.within", label=subset.within)]
    return t.listing([*within, *phrases])


def condition_in_words(t: Catalogue, condition: Condition) -> Text:
    return _phrase(t, [condition])


def _phrase(t: Catalogue, conditions: list[Condition]) -> Text:
    first = conditions[0]
    column = t(f"slices.condition.{'length' if first.length else 'column'}", column=first.column)
    values = {_OPERATORS[bound.op]: _value_in_words(t, bound) for bound in conditions}
    key = "between" if len(values) > 1 else next(iter(values))
    return t(f"slices.condition.{key}", column=column, **values)


def _value_in_words(t: Catalogue, condition: Condition) -> str | None:
    value = condition.value
    if not isinstance(value, int | float):
        return value
    return t.numbers.written(value, Unit("exact")) if abs(value) >= _GROUPED_FROM else t.numbers.exact(value)
