"""Which columns hold predicted labels."""

import re

from reportgen.reading import cells, names
from reportgen.reading.roles.refusals import RELATED
from reportgen.reading.roles.search import Search
from reportgen.results.base import Finding, Note

_RUN = re.compile(r"(?i)k[ _-]?[0-9]+|(?:[a-z]+[ _])?[0-9]{2} ?[:/_-] ?[0-9]{2}")


def prediction_columns(
    search: Search, truth: int | None, tags: set[names.Words], *, scored: bool
) -> list[int]:
    sample = search.sample
    tagged = [column for column in search.free if sample.tag(column) in tags and search.shares(column, truth)]
    tagged += [column for column in search.free if search.predicts(column, truth)]
    named = sorted({column for column in (*search.named("pred"), *tagged) if not sample.width(column)})
    weaker = [
        *search.named("weak"),
        *search.named("model"),
        *(search.named("truth") if truth is None else ()),
    ]
    fitting = [column for column in weaker if search.shares(column, truth)]
    if sharing := [column for column in named if search.shares(column, truth)]:
        # A 0/1 column such as `prediction_flagged` has no better claim than a plain `label`.
        if (
            truth is not None
            and not tagged
            and all(sample.is_flag(one) and search.extra_words(one) for one in sharing)
        ):
            sharing += [
                column for column in fitting if not (sample.tag(column) or _copies(search, column, truth))
            ]
        return _with_peers(search, search.without_twins(sharing), truth)
    if discrete := [column for column in named if not sample.is_continuous(column)]:
        return search.without_twins(discrete)
    if fitting := [column for column in fitting if not _copies(search, column, truth)]:
        return _with_peers(search, search.without_twins(fitting), truth)
    if scored or search.named("score"):
        # A confidence belongs to a prediction, even one whose labels are not the truth's.
        confident = not scored and all(search.is_high(column) for column in search.named("score"))
        others = [
            column
            for column in search.named("weak")
            if not (sample.tag(column) or search.shares(column, truth))
        ]
        return others[:1] if confident else []
    if by_value := search.only_match(truth):
        search.log.notes += [Note("pred_by_values", {"column": sample.name(column)}) for column in by_value]
        return by_value
    if truth is not None:
        return named or _sweep(search, truth)
    usable = [column for column in search.free if not sample.is_index(column)]
    sharing = [
        column for column in usable if search.shares(column, None) and not sample.is_continuous(column)
    ]
    if len(usable) == 1:
        return [
            column
            for column in usable
            if sharing or not (sample.is_continuous(column) or sample.width(column))
        ]
    return sharing if len(sharing) == 1 and sample.header[sharing[0]] else []


def _sweep(search: Search, truth: int) -> list[int]:
    """`K3`, `K5` or `70:30`, `80:20`. Features are numbered so too, so each must go with the truth."""
    sample = search.sample
    runs = [column for column in search.free if _RUN.fullmatch(sample.header[column])]
    fitting = (search.shares(run, truth) and search.agreement(run, truth) >= RELATED for run in runs)
    if len(runs) < 2 or not all(fitting):
        return []
    search.log.notes += [Note("pred_by_values", {"column": sample.name(run)}) for run in runs]
    return runs


def _is_algorithm(search: Search, column: int) -> bool:
    return names.is_algorithm(search.sample.header[column])


def _copies(search: Search, column: int, truth: int | None) -> bool:
    """Whether a column is the truth again, as opposed to a model without mistakes."""
    return truth is not None and not _is_algorithm(search, column) and search.sample.same(column, truth)


def _with_peers(search: Search, preds: list[int], truth: int | None) -> list[int]:
    """Beside columns that are named after models, others with the same labels are models too."""
    sample = search.sample
    side_by_side = all(
        map(sample.tag, preds) if search.compare else (_is_algorithm(search, one) for one in preds)
    )
    if not (side_by_side or search.compare):
        return preds
    taken = {sample.tag(column) for column in preds}
    alike = [
        column
        for column in (*search.named("model"), *search.named(""))
        if sample.tag(column) not in taken and not names.mentions(sample.header[column], "never", "verdict")
        and search.shares(column, truth) and not sample.is_index(column)
    ]  # fmt: skip
    peers = [column for column in alike if _is_algorithm(search, column)]
    if side_by_side:
        particular = search.only_match(truth)
        unnamed = [
            column
            for column in alike
            if column not in peers and (search.compare or not _copies(search, column, truth))
        ]
        by_value = [column for column in unnamed if column in particular]
        search.log.notes += [Note("pred_by_values", {"column": sample.name(column)}) for column in by_value]
        peers += by_value
        left = [
            sample.name(one)
            for one in unnamed
            if one not in by_value and search.labels(one) <= search.labels(truth)
        ]
        if left and search.compare and len(preds) + len(peers) > 1:
            search.log.findings.append(Finding("not_compared", "info", {"columns": cells.some(left)}))
    return sorted([*preds, *peers])
