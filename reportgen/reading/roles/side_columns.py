"""Columns of folds, samples and dates that need no option."""

from collections.abc import Iterator

from reportgen.reading import names
from reportgen.reading.values import dates
from reportgen.reading.values.data import Part
from reportgen.reading.values.sample import Sample
from reportgen.reading.values.samples import flagged, kind_of
from reportgen.settings.reading import ReadingOrder

_MOST_FOLDS = 100


def found_options(parts: list[Part], options: ReadingOrder, *, quantities: bool) -> dict[str, str]:
    """The options that the table's unused columns imply, where every part has that column."""
    sample = parts[0].sample
    entries = (options.id, options.cluster, options.fold, options.scenario, options.sample, options.date)
    taken = {sample.table.find(name.strip()) for entry in entries if entry for name in entry.split(",")}
    taken |= {want.column for want in parts[0].wants.values()}
    taken |= {sample.table.find(name) for name in options.inputs}
    free = [column for column in range(len(sample.header)) if column not in taken]
    grouped = {sample.table.find(entry) for entry in options.by}
    candidates = {
        "fold": ([column] for column in free if column not in grouped and _holds_folds(sample, column)),
        "sample": ([column] for column in free if _holds_samples(sample, column)),
        "date": _date_columns(sample, free if quantities else []),
    }
    found = {}
    for option, choices in candidates.items():
        columns = [] if getattr(options, option) else next(choices, [])
        if columns and all(
            part.table.header[column:][:1] == [sample.header[column]] for part in parts for column in columns
        ):
            found[option] = ",".join(f"#{column + 1}" for column in columns)
    return found


def _holds_folds(sample: Sample, column: int) -> bool:
    name = sample.header[column]
    is_named = names.mentions(name, "fold") and names.consists_of(name, "fold", "filler")
    return is_named and 1 < len(sample.values(column)) <= _MOST_FOLDS


def _holds_samples(sample: Sample, column: int) -> bool:
    """Whatever its name, if training rows stand in it beside others."""
    first = sample.first(column)
    if flagged(sample.header[column], first[:1]):
        return len(set(flagged(sample.header[column], sample.values(column)))) > 1
    is_named = names.mentions(sample.header[column], "split")
    if not first or not (is_named or sample.all_values(column, lambda value: kind_of(value) != "other")):
        return False
    kinds = set(map(kind_of, sample.values(column)))
    return len(kinds - {"other"}) > 1 or {"train", "other"} <= kinds


def _date_columns(sample: Sample, free: list[int]) -> Iterator[list[int]]:
    """The best first: one column, unless it takes several to tell the rows apart; then numbered periods."""
    filled = [column for column in free if 0 < len(sample.first(column)) == len(sample.rows)]
    single = [[column] for column in filled if _holds_dates(sample, column)]
    spread = [column for column in filled if names.consists_of(sample.header[column], "date_part")]
    if len(spread) > 1 and not (single and sample.is_unique(single[0][0])):
        texts = list(map(" ".join, zip(*map(sample.first, spread), strict=True)))
        if len(set(texts)) == len(texts) and dates.are_dates(texts):
            yield spread
    yield from single
    for column in filled:
        is_named = names.mentions(sample.header[column], "date", "step") or sample.header[column] == "t"
        if is_named and dates.count_up(sample.first(column)):
            yield [column]


def _holds_dates(sample: Sample, column: int) -> bool:
    """A year or a number is a date only by its name, and if it never repeats, as a car's year does."""
    first, name = sample.first(column), sample.header[column]
    is_named = names.mentions(name, "date") or (
        names.mentions(name, "step") and not sample.is_numeric(column)
    )
    if not (is_named or dates.PLAIN.match(first[0])) or not dates.are_dates(first):
        return False
    return not sample.is_numeric(column) or sample.all_distinct([column])
