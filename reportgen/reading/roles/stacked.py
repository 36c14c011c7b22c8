"""Several runs stacked in one table, which must not be pooled."""

import re
from collections import Counter, defaultdict

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.roles import refusals
from reportgen.reading.roles.search import Search

_MOST_RUNS = 200
_FEWEST_ROWS = 10
_MOST_TRIED = 20
_RATIO = re.compile(r"[0-9]{1,2} ?[:/] ?[0-9]{1,2}")


def refuse_stacked(search: Search, truth: int, free: list[int]) -> None:
    """Columns that the user has given a role, as with --by, are the user's to judge."""
    sample = search.sample
    grouped = {sample.table.find(name.strip()) for entry in search.options.by for name in entry.split(",")}
    unused = [column for column in free if column not in grouped and sample.header[column]]
    found = _tuned(search, unused) or [column for column in unused if _parts_runs(search, column, truth)]
    if found:
        # Beside one factor, any column that parts the rows into the same truth again is another.
        found += [
            column
            for column in unused[:_MOST_TRIED]
            if column not in found and _repeats_truth(search, column, truth)
        ]
        found.sort()
        columns = [sample.name(column) for column in found]
        options = search.options
        factors = ",".join(
            filter(None, [options.scenario, *(refusals.column_argument(sample, own) for own in found)])
        )
        given = [
            word
            for name in ("truth", "fold", "id")
            if getattr(options, name)
            for word in (f"--{name}", getattr(options, name))
        ]
        command = refusals.command("compare", *sample.table.arguments, "--scenario", factors, *given)
        raise InputError(
            "reading.errors.stacked", file=sample.file, columns=columns, first=columns[0], command=command
        )


def _tuned(search: Search, unused: list[int]) -> list[int]:
    """caret and tidymodels list each row once for every candidate, beside the settings that were tried."""
    sample = search.sample
    keys = [
        column
        for column, name in enumerate(sample.header)
        if name in cells.VOCABULARY["columns"]["resampling"]
    ]
    if search.options.scenario or not any(sample.header[column] in ("rowIndex", ".row") for column in keys):
        return []
    if sample.all_distinct(keys):
        return []
    others = [column for column in unused if column not in keys and sample.header[column] != "weights"]
    return [column for column in others if _has_levels(search, column)]


def _parts_runs(search: Search, column: int, truth: int) -> bool:
    """By its name, by values such as SVM and 80:20, or by a weaker name and the same truth in each part."""
    sample, name = search.sample, search.sample.header[column]

    def names_a_run(value: str) -> bool:
        if ratio := _RATIO.fullmatch(value):
            return sum(map(int, re.findall("[0-9]+", ratio[0]))) == 100
        return len(names.words(value)) <= 4 and names.mentions(value, "algorithm")

    named = names.consists_of(name, "run", "filler") and names.mentions(name, "run")
    hinted = names.consists_of(name, "run", "setting", "filler") and names.mentions(name, "setting")
    by_values = bool(sample.first(column)) and sample.all_values(column, names_a_run)
    if not (named or hinted or by_values) or not _has_levels(search, column):
        return False
    may_predict = not named and (by_values or names.parse(name).role)
    if may_predict and sample.is_numeric(column) == sample.is_numeric(truth) and search.shares(column, truth):
        return False
    is_sure = named or (by_values and not sample.is_numeric(column))
    return _repeats_truth(search, column, truth) or (
        is_sure and sum(map(_is_sizeable, _totals(search, column, truth))) > 1
    )


def _has_levels(search: Search, column: int) -> bool:
    """Fractions are counted in full, since their values show only their range: 0.1 may hide 0.2."""
    sample = search.sample
    levels = len(sample.values(column))
    if levels == 1 and sample.is_continuous(column):
        levels = sum(map(any, sample.crossed(column)))
    return 1 < levels <= _MOST_RUNS


def _repeats_truth(search: Search, column: int, truth: int) -> bool:
    if names.mentions(search.sample.header[column], "fold") or not _has_levels(search, column):
        return False
    totals = _totals(search, column, truth)
    return all(_is_sizeable(found) and totals.count(found) > 1 for found in totals)


def _totals(search: Search, column: int, truth: int) -> list[Counter[str]]:
    """For each of the column's values, the rows that hold each true value."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (level, label), rows in search.sample.crossed(column, truth).items():
        totals[level][label] += rows
    return list(totals.values())


def _is_sizeable(totals: Counter[str]) -> bool:
    return len(totals) > 1 and totals.total() >= _FEWEST_ROWS
