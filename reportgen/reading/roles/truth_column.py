"""Which column holds the truth."""

from collections.abc import Iterator

from reportgen.reading import names
from reportgen.reading.roles import refusals
from reportgen.reading.roles.search import Search

_MOST_RIVALS = 20
_UNRELATED = 0.2  # in Cohen's kappa


def truth_column(search: Search, asked: list[int]) -> int:
    sample = search.sample
    preds = asked or _likely_predictions(search)
    targets = {sample.tag(column) for column in preds or search.named("score")} - {()}
    by_target = [
        column
        for column in search.free
        if column not in preds and sample.tag(column) in targets
        and names.parse(sample.header[column]).role != "score"
    ]  # fmt: skip
    tiers = [search.named("truth"), by_target, search.named("weak")]
    confirmed = [
        [column for column in tier if any(search.shares(column, pred) for pred in preds)] for tier in tiers
    ]
    for tier in (*confirmed, *tiers) if any(tiers) else _truth_by_values(search, preds):
        found = search.without_twins(tier)
        if len(found) > 1:
            plain = [column for column in found if not sample.tag(column)]
            found = plain or found
        if len(found) > 1:
            per_label = all(sample.is_flag(column) and sample.tag(column) in targets for column in found)
            raise (
                refusals.unclear(sample, "many_flags")
                if per_label
                else refusals.several_truths(search, found[0], preds)
            )
        if found:
            if rivals := _rival_truths(search, found[0], preds, targets):
                raise refusals.several_truths(search, rivals[0], preds)
            _refuse_feature(search, found[0], preds, targets)
            if not any(found[0] in named for named in tiers):
                search.log.note("truth_by_values", column=sample.name(found[0]))
            return found[0]
    raise refusals.no_truth(search, preds)


def _likely_predictions(search: Search) -> list[int]:
    """Before the truth is known: by name, or as Orange's `Tree` beside its scores in `Tree (setosa)`."""
    sample = search.sample
    if named := [column for column in search.named("pred") if not sample.is_continuous(column)]:
        return named
    stems = {
        name.partition(" (")[0]
        for name in sample.header
        if " (" in name and not names.mentions(name, "truth")
    }
    return [
        column
        for column in search.free
        if (sample.header[column] in stems and names.parse(sample.header[column]).role in ("", "model"))
        or (
            names.mentions(sample.header[column], "pred")
            and any(search.predicts(column, other) for other in search.free[:200])
        )
        if not sample.is_continuous(column)
    ]


def _rival_truths(search: Search, truth: int, preds: list[int], targets: set[names.Words]) -> list[int]:
    """A 0/1 column such as `real_estate` or `manual` may be a feature, and another column the truth."""
    sample, name = search.sample, search.sample.header[truth]
    worded, everyday = bool(search.extra_words(truth)), names.mentions(name, "everyday")
    if names.parse(name).role != "truth" or sample.tag(truth) in targets or not (worded or everyday):
        return []
    # With nothing else to evaluate, a column such as `label` is the prediction.
    if not (sample.is_flag(truth) and (preds or search.named("score") or search.named("model"))):
        return []
    rivals = [column for column in search.named("weak") if not search.extra_words(column)]
    rivals += search.named("") if worded and everyday else []
    return [
        column
        for column in rivals
        if column not in preds and search.labels(column) <= search.labels(truth) | {"0", "1"}
        and search.shares(column, truth) and not sample.same(column, truth)
    ]  # fmt: skip


def _refuse_feature(search: Search, truth: int, preds: list[int], targets: set[names.Words]) -> None:
    """A name such as `class` is as often a feature's, so the values must bear it out."""
    sample, name = search.sample, search.sample.header[truth]
    is_weak = names.parse(name).role == "weak" and sample.tag(truth) not in targets
    if not (preds and is_weak and names.mentions(name, "generic")) or sample.is_continuous(truth):
        return
    own, predicted = search.labels(truth), search.labels(preds[0])
    others = [
        column
        for column in (*search.named(""), *search.named("weak"))
        if column not in (truth, *preds) and search.comparable(sample.first(column)[:1]) <= predicted
    ]
    rivals = [column for column in others[:_MOST_RIVALS] if search.labels(column) == predicted]
    # A column that never differs from the predictions is made from them.
    fits = {column: fit for column in rivals if (fit := search.agreement(column, preds[0])) < 1}
    if fits and fits[best := max(fits, key=fits.__getitem__)] > search.agreement(truth, preds[0]):
        raise refusals.several_truths(search, best, preds)
    overlapping = own & predicted and own - predicted and predicted - own
    if overlapping and search.agreement(truth, preds[0]) < _UNRELATED:
        raise refusals.unclear(sample, "no_truth")


def _truth_by_values(search: Search, preds: list[int]) -> Iterator[list[int]]:
    """The target that a score is named after; columns with the predictions' labels; or the scores'."""
    sample = search.sample
    scored = {sample.tag(column) for column in search.named("score")} - {()}
    targets = [column for column in search.named("") if sample.tag(column) in scored]
    folder = sample.table.folder
    if folder in search.free and folder is not None and preds and search.shares(folder, preds[0]):
        yield [folder]
    yield [column for column in targets if preds and search.shares(column, preds[0])]
    yield [column for column in search.only_match(preds[0]) if column not in preds] if preds else []
    continuous = [sample.header[column] for column in search.free if sample.is_continuous(column)]
    readings = [label for name in continuous for _, label in names.class_readings(name)]
    classes = search.comparable([*continuous, *readings])
    found = [column for column in search.free if column not in preds and search.labels(column)]
    yield [column for column in found if len(continuous) > 1 and search.labels(column) <= classes]
