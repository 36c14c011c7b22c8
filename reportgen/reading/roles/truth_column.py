"""Which column holds the truth."""

from collections.abc import Iterator

from reportgen.reading import names
from reportgen.reading.roles.search import Search, unclear
from reportgen.results.base import Note


def truth_column(search: Search, asked: list[int]) -> int:
    table = search.table
    preds = asked or _likely_predictions(search)
    targets = {table.tag(column) for column in preds or search.named("score")} - {()}
    by_target = [
        column
        for column in search.free
        if column not in preds and table.tag(column) in targets
        and names.parse(table.header[column]).role != "score"
    ]  # fmt: skip
    tiers = [search.named("truth"), by_target, search.named("weak")]
    confirmed = [
        [column for column in tier if any(search.shares(column, pred) for pred in preds)] for tier in tiers
    ]
    for tier in (*confirmed, *tiers) if any(tiers) else _truth_by_values(search, preds):
        found = search.without_twins(tier)
        if len(found) > 1:
            plain = [column for column in found if not table.tag(column)]
            found = plain or found
        if len(found) > 1:
            per_label = all(table.is_flag(column) and table.tag(column) in targets for column in found)
            code = "many_flags" if per_label else "several_truths"
            raise unclear(table, code, found[0], preds[0] if preds else None)
        if found:
            if rivals := _rival_truths(search, found[0], preds, targets):
                raise unclear(table, "several_truths", rivals[0], preds[0] if preds else None)
            if not any(found[0] in named for named in tiers):
                search.notes.append(Note("truth_by_values", {"column": table.name(found[0])}))
            return found[0]
    raise unclear(table, "no_truth", pred=preds[0] if preds else None)


def _likely_predictions(search: Search) -> list[int]:
    """Before the truth is known: by name, or as Orange's `Tree` beside its scores in `Tree (setosa)`."""
    table = search.table
    if named := [column for column in search.named("pred") if not table.is_continuous(column)]:
        return named
    stems = {
        name.partition(" (")[0] for name in table.header if " (" in name and not names.mentions(name, "truth")
    }
    return [
        column
        for column in search.free
        if (table.header[column] in stems and names.parse(table.header[column]).role in ("", "model"))
        or (
            names.mentions(table.header[column], "pred")
            and any(search.predicts(column, other) for other in search.free[:200])
        )
        if not table.is_continuous(column)
    ]


def _rival_truths(search: Search, truth: int, preds: list[int], targets: set[names.Words]) -> list[int]:
    """A 0/1 column such as `real_estate` or `manual` may be a feature, and another column the truth."""
    table, name = search.table, search.table.header[truth]
    worded, everyday = bool(search.extra_words(truth)), names.mentions(name, "everyday")
    if names.parse(name).role != "truth" or table.tag(truth) in targets or not (worded or everyday):
        return []
    # With nothing else to evaluate, a column such as `label` is the prediction.
    if not (table.is_flag(truth) and (preds or search.named("score") or search.named("model"))):
        return []
    rivals = [column for column in search.named("weak") if not search.extra_words(column)]
    rivals += search.named("") if worded and everyday else []
    return [
        column
        for column in rivals
        if column not in preds and search.labels(column) <= search.labels(truth) | {"0", "1"}
        and search.shares(column, truth) and table.values(column) != table.values(truth)
    ]  # fmt: skip


def _truth_by_values(search: Search, preds: list[int]) -> Iterator[list[int]]:
    """The target that a score is named after; columns with the predictions' labels; or the scores'."""
    table = search.table
    scored = {table.tag(column) for column in search.named("score")} - {()}
    targets = [column for column in search.named("") if table.tag(column) in scored]
    yield [column for column in targets if preds and search.shares(column, preds[0])]
    yield [column for column in search.only_match(preds[0]) if column not in preds] if preds else []
    continuous = [table.header[column] for column in search.free if table.is_continuous(column)]
    readings = [label for name in continuous for _, label in names.class_readings(name)]
    classes = search.comparable([*continuous, *readings])
    found = [column for column in search.free if column not in preds and search.labels(column)]
    yield [column for column in found if len(continuous) > 1 and search.labels(column) <= classes]
