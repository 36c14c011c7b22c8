"""What to tell the user when the columns cannot be settled: what the file seems to be, or what to run."""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.classes import matrix
from reportgen.reading.classes.naming import pair_positive
from reportgen.reading.roles.search import Search
from reportgen.reading.values.sample import Sample

# A column must go with the predictions this well to be suggested, where there are rows enough to tell.
RELATED, _ROWS_TO_TELL = 0.2, 20
_NARROW = 4  # among more columns than this, one that goes with the truth is most likely a feature
_LARGEST_MATRIX = 200
_SIDES = ("truth", "pred")
_PLAIN_WORD = re.compile(r"[\w./:-]+")


def unclear(sample: Sample, code: str, **roles: int) -> InputError:
    """Lists the columns; and, given some columns' `roles`, the command that reads them so."""
    table = sample.table
    if kind := _other_kind(sample):
        return InputError(f"reading.errors.{kind}", file=table.file)
    if not (roles and table.arguments):
        return InputError(f"reading.errors.{code}", file=table.file, columns=table.described())
    options = [
        word for role, column in roles.items() for word in (f"--{role}", column_argument(sample, column))
    ]
    return InputError(
        f"reading.errors.{code}_guess",
        file=table.file,
        columns=table.described(),
        column=table.name(next(iter(roles.values()))),
        command=command("report", *table.arguments, *options),
    )


def command(*words: str) -> str:
    """In double quotes, which every shell understands."""
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else f'"{word}"' for word in ("reportgen", *words))


def column_argument(sample: Sample, column: int) -> str:
    """Its name, unless a shell would change that or another column has it too."""
    name = sample.header[column]
    is_safe = name and not re.search(r'["$`%!\\]|^-', name) and sample.header.count(name) == 1
    return name if is_safe else f"#{column + 1}"


def no_truth(search: Search, preds: Sequence[int], code: str = "no_truth") -> InputError:
    """Suggests a column only if it alone has the predictions' labels, and it goes with them."""
    sample = search.sample
    scores = [column for column in search.named("score") if sample.is_continuous(column)]
    if len(preds) > 1 or not (preds or len(scores) == 1):
        return unclear(sample, code)
    role, model = ("pred", preds[0]) if preds else ("score", scores[0])
    found = [column for column in _unknown(search) if column != model and _fits(search, column, model)]
    if len(found) == 1 and _goes_with(search, found[0], model):
        return unclear(sample, code, truth=found[0], **{role: model})
    return unclear(sample, code)


def no_prediction(search: Search, truth: int | None) -> InputError:
    sample, unknown = search.sample, _unknown(search)
    found = [column for column in unknown if truth is not None and _fits(search, truth, column)]
    forecasts = [column for column in unknown if names.mentions(sample.header[column], "forecast")]
    if truth is not None and len(forecasts) == 1 and all(map(sample.is_numeric, (truth, *forecasts))):
        column = column_argument(sample, forecasts[0])
        return InputError("reading.errors.forecast_or_classes", file=sample.file, column=column)
    if truth is None or len(found) != 1 or len(unknown) > _NARROW or not _goes_with(search, truth, found[0]):
        return unclear(sample, "no_prediction")
    role = "score" if sample.is_continuous(found[0]) else "pred"
    return unclear(sample, "no_prediction", **{role: found[0]}, truth=truth)


def several_truths(search: Search, likeliest: int, preds: Sequence[int]) -> InputError:
    sample = search.sample
    if len(preds) == 1 and _fits(search, likeliest, preds[0]):
        return unclear(sample, "several_truths", truth=likeliest, pred=preds[0])
    return unclear(sample, "several_truths")


def _unknown(search: Search) -> list[int]:
    columns = sorted([*search.named(""), *search.named("weak")])
    return [column for column in columns if not search.sample.is_index(column)]


def _fits(search: Search, truth: int, model: int) -> bool:
    """Whether the two could be evaluated against each other."""
    sample = search.sample
    if sample.is_continuous(truth) or len(search.labels(truth)) < 2:
        return False
    if sample.is_continuous(model):
        return bool(pair_positive(search.labels(truth))) and sample.all_within(model, 0, 1)
    return search.labels(model) <= search.labels(truth)


def _goes_with(search: Search, truth: int, model: int) -> bool:
    """Neither a trait such as sex, nor unrelated to the model, nor merely the model's own answer."""
    sample = search.sample
    if any(names.mentions(sample.header[column], "trait", "never") for column in (truth, model)):
        return False
    if len(sample.rows) < _ROWS_TO_TELL:
        return True
    if not sample.is_continuous(model):
        return RELATED <= search.agreement(truth, model) < 1
    positive = pair_positive(search.labels(truth))
    rows = [
        row for row in sample.rows if len(row) > max(truth, model) and cells.number(row[model]) is not None
    ]
    is_positive = np.array(
        [search.comparable([sample.table.label(row[truth])]) == {positive} for row in rows]
    )
    scores = np.array([cells.number(row[model]) for row in rows], dtype=float)
    if is_positive.all() or not is_positive.any() or scores[is_positive].min() >= scores[~is_positive].max():
        return False
    return bool(np.corrcoef(scores, is_positive)[0, 1] >= RELATED)


def _other_kind(sample: Sample) -> str | None:
    """Tables that a model's training leaves behind, and that hold no predictions."""
    headings = [
        *sample.header[:50],
        *(cell for row in sample.table.head[:12] or sample.rows[:12] for cell in row[:1]),
    ]
    headings = [heading for heading in headings if len(heading) < 80]
    words = {word for heading in headings for word in names.words(heading)}
    if any(names.compact(heading).startswith(("meantest", "ranktest")) for heading in headings):
        return "is_search"
    if "loss" in words and words & {"epoch", "step", "val", "eval", "accuracy", "acc"}:
        return "is_history"
    if len(words & set(cells.VOCABULARY["columns"]["figures"])) > 1:
        return "is_report"
    if matrix.is_printout(sample.table):
        return "is_matrix"
    sides = (
        any(names.consists_of(one, role) for one in headings[len(sample.header[:50]) :]) for role in _SIDES
    )
    if len(sample.rows) < len(sample.header) and all(sides):
        return "is_transposed"
    size = len(sample.header)
    is_square = 1 < size <= _LARGEST_MATRIX and len(sample.table.first_rows) in (size, size + 1)
    counts = [cell for row in sample.table.first_rows[-size:] for cell in row] if is_square else []
    is_counts = bool(counts) and all(cells.canonical(cell).isdecimal() for cell in counts)
    return "is_matrix" if is_counts and not set(counts) <= {"0", "1"} else None
