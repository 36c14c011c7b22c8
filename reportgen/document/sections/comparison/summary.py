"""Page one: which model leads, by how much, and whether the data can tell."""

from collections.abc import Iterator, Sequence

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Heads, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.model.rewriting import without_columns
from reportgen.document.parts.headline import positive_note
from reportgen.document.parts.pairs.model_pair import (
    ModelPair,
    difference_head,
    holm_note,
    is_clear,
    model_name,
    model_pairs,
    p_heads,
    p_in_words,
)
from reportgen.document.parts.scenarios import factor_name, left_to_experiment
from reportgen.document.sections.comparison.effects import nearly_best
from reportgen.document.sections.comparison.leaderboard import best_on
from reportgen.document.views import first_model, view_of
from reportgen.language.rich import Text, ref
from reportgen.language.terms import difference
from reportgen.language.values import P_VALUE
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.stats.distributions import ALPHA

_MOST_NAMED = 4


@section("summary", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    rivals = [
        model_pair for model_pair in model_pairs(comparison) if model_pair.first == comparison.ranking[0]
    ]
    yield ctx.heading("summary", "compare.summary.heading")
    yield paragraph(
        *_fold_sentences(ctx, comparison, rivals[0]),
        *_lead_sentences(ctx, comparison, rivals[0]),
        view_of(first_model(comparison)).beside_verdict(ctx, comparison),
        *_rivals_sentences(ctx, rivals if len(best_on(comparison, comparison.metric)) > 2 else rivals[1:]),
        lead=True,
    )
    if of_experiment := list(_best_levels_sentence(ctx, comparison)):
        yield paragraph(*of_experiment)
    # Of two models, a paper's ranking would repeat the paragraph above and the table of their metrics.
    follows_leaderboard = ctx.in_columns and "leaderboard" in ctx.sections
    repeats = follows_leaderboard and len(comparison.models) == 2
    if repeats or left_to_experiment(ctx, comparison):
        return
    yield paragraph(
        ctx.t(
            "compare.summary.table_chosen" if comparison.candidates else "compare.summary.table",
            table=ref("ranking"),
            count=len(comparison.ranking),
            rivals=len(rivals),
            metric=ctx.name(comparison.metric),
        ),
        None if follows_leaderboard else positive_note(ctx, rivals[0].models[0]),
        None if METRICS[comparison.metric].higher_is_better else ctx.t("compare.summary.lower"),
        None if all(model_pair.pair.paired for model_pair in rivals) else ctx.t("compare.summary.unpaired"),
    )
    yield _ranking_table(ctx, comparison, rivals)


def verdict(ctx: Context, comparison: Comparison) -> Block:
    """Returns a paragraph on which model leads, and whether its lead over the next is more than chance."""
    leading_pair = next(pair for pair in model_pairs(comparison) if pair.first == comparison.ranking[0])
    added = view_of(first_model(comparison)).beside_verdict(ctx, comparison)
    return paragraph(*_lead_sentences(ctx, comparison, leading_pair), added)


def _mean_and_sd(ctx: Context, model: Evaluation, key: str) -> dict[str, Text]:
    """Returns the mean and standard deviation over the folds, if there are any."""
    summary = model.fold_summary
    if summary is None or key not in summary.sd:
        return {}
    return {"mean": ctx.number(key, summary.mean[key]), "sd": ctx.number(key, summary.sd[key])}


def _fold_sentences(ctx: Context, comparison: Comparison, model_pair: ModelPair) -> Iterator[Text]:
    key, is_begun = comparison.metric, False
    for name, model in zip((model_pair.first, model_pair.second), model_pair.models, strict=True):
        if spread := _mean_and_sd(ctx, model, key):
            again = is_begun and len(model.folds) == len(model_pair.models[0].folds)
            yield ctx.t(
                "compare.folds.spread" if again else "compare.summary.folds",
                model=ctx.quoted(name),
                metric=ctx.name(key),
                count=len(model.folds),
                **spread,
            )
            is_begun = True
    if is_begun:
        yield ctx.t("compare.summary.pooled")


def _best_levels_sentence(ctx: Context, comparison: Comparison) -> Iterator[Text]:
    best = []
    for factor in comparison.experiment.factors if comparison.experiment else ():
        if (effect := factor.effect) is None or effect.settings < 2:
            continue
        if len(levels := nearly_best(ctx, comparison.metric, effect)) < len(effect.levels):
            level = ctx.t.listing([*map(ctx.quoted, levels)], "or")
            best.append(ctx.t("compare.summary.level_of", factor=factor_name(ctx, factor), level=level))
    if best:
        yield ctx.t("compare.summary.levels", levels=ctx.t.listing(best), metric=ctx.name(comparison.metric))


def _lead_sentences(ctx: Context, comparison: Comparison, model_pair: ModelPair) -> Iterator[Text]:
    key, names = comparison.metric, model_pair.names(ctx)
    size, signed = difference(key, signed=False), difference(key)
    metric, best, gap = ctx.name(key), model_pair.models[0].metrics[key], model_pair.differences[key].value
    if best.value is None:
        yield ctx.t("compare.summary.undefined", metric=metric, reason=ctx.reason(best))
        return
    tied = sorted(best_on(comparison, key), key=comparison.ranking.index)
    if len(tied) > 2:
        value, models = ctx.number(key, best.value), ctx.quoted_list(tied)
        yield ctx.t("compare.summary.level_many", models=models, metric=metric, value=value, **names)
        return
    if model_pair.pair.identical:
        yield ctx.t("compare.summary.identical", metric=metric, estimate=ctx.estimate(key, best), **names)
        return
    standing = "leads" if gap else "level"
    yield ctx.t(
        "compare.summary.alone" if gap is None else f"compare.summary.{standing}",
        metric=metric,
        estimate=ctx.estimate(key, best),
        gap=ctx.amount(size, gap and abs(gap)),
        **names,
    )
    verdict = model_pair.verdict(ctx)
    if verdict is None:
        return
    test = ctx.t(f"compare.test_names.{verdict.test}")
    p = p_in_words(ctx, comparison, verdict.p_holm, verdict.test)
    if not model_pair.shown and verdict.p_holm < ALPHA:
        yield ctx.t("compare.summary.at_odds", test=test, p=p)
        return
    yield ctx.t(f"compare.summary.{'shown' if model_pair.shown else 'not_shown'}", test=test, p=p, **names)
    tested = model_pair.tested(key)
    if verdict.test == "corrected_t" and ctx.value(signed, tested.value) != ctx.value(signed, gap):
        yield ctx.t("compare.summary.by_folds", gap=ctx.amount(signed, tested.value))
    if ctx.in_columns and ctx.shows(tested):  # a journal's reader needs no gloss on an interval
        yield ctx.t("compare.summary.interval", interval=ctx.interval(signed, tested), **names)
    elif model_pair.shown and is_clear(ctx, tested):
        low, high = sorted(abs(known(end)) for end in (tested.low, tested.high))
        yield ctx.t("compare.summary.range_shown", low=ctx.number(size, low), high=ctx.amount(size, high))
    elif not model_pair.shown and not is_clear(ctx, tested) and ctx.shows(tested):
        ends = [ctx.amount(size, abs(known(end))) for end in (tested.low, tested.high)]
        worse, better = ends if METRICS[key].higher_is_better else ends[::-1]
        yield ctx.t("compare.summary.range_open", worse=worse, better=better, **names)
    elif not model_pair.shown:
        yield ctx.t("compare.summary.not_the_same")


def _rivals_sentences(ctx: Context, others: Sequence[ModelPair]) -> Iterator[Text]:
    """Yields how the leader fares against the models below the runner-up, named unless many."""
    outcomes = {"worse": "beats", "open": "not_beaten", "identical": "alike"}
    for outcome, key in outcomes.items():
        if rivals := [model_pair.second for model_pair in others if _outcome_key(ctx, model_pair) == outcome]:
            many = len(others) > _MOST_NAMED and len(rivals) > 1
            models = (
                ctx.t("compare.summary.some", count=len(rivals), noun=others[0].noun(ctx))
                if many
                else ctx.quoted_list(rivals)
            )
            yield ctx.t(f"compare.summary.{key}", models=models, **others[0].names(ctx))


def _outcome_key(ctx: Context, model_pair: ModelPair) -> str:
    if model_pair.pair.identical:
        return "identical"
    if model_pair.verdict(ctx) is None:
        return "untested"
    return "worse" if model_pair.shown else "open"


def _ranking_table(ctx: Context, comparison: Comparison, rivals: Sequence[ModelPair]) -> Table:
    key, best = comparison.metric, best_on(comparison, comparison.metric)
    folded = any(_mean_and_sd(ctx, model, key) for model in comparison.models.values())

    def values_of(name: str) -> list[Cell]:
        model, leads = comparison.models[name], name in best
        if not folded:
            return [Cell(model_name(ctx, name)), *ctx.cells(key, model.metrics[key], bold=leads)]
        spread = _mean_and_sd(ctx, model, key)
        over_folds = Cell(ctx.t("compare.summary.spread", **spread)) if spread else ctx.cell(key, None)
        pooled = ctx.cell(key, model.metrics[key], interval=True).bolded(leads)
        return [Cell(model_name(ctx, name)), over_folds, pooled]

    rows = [[*values_of(comparison.ranking[0]), *[Cell()] * 3]]
    for model_pair in rivals:
        verdict = None if model_pair.pair.identical else model_pair.verdict(ctx)
        p = ctx.p_cell(verdict.p_holm, verdict.test) if verdict else ctx.cell(P_VALUE, None)
        rows.append(
            [
                *values_of(model_pair.second),
                ctx.cell(difference(key), model_pair.tested(key, reverse=True), interval=verdict is not None),
                p,
                Cell(ctx.t(f"compare.verdicts.{_outcome_key(ctx, model_pair)}")),
            ]
        )
    tested = difference_head(ctx, key), p_heads(ctx, comparison)[-1], "compare.heads.against_leader"
    values = ("compare.heads.spread", "folds.pooled") if folded else (ctx.symbol(key), "interval")
    heads: Heads = "compare.heads.model", *values, *tested
    judged = ctx.intervals != "none"
    notes: list[Text | None] = [ctx.t("report.summary.note")]
    if judged:
        notes += [ctx.t("compare.summary.note"), holm_note(ctx, comparison)]
    if folded:
        notes.append(ctx.t("compare.summary.note_folds"))
    if any(model_pair.pair.corrected_t for model_pair in rivals):
        notes.append(ctx.t("compare.summary.note_mean_gap"))
    words = "compare.summary.caption_chosen" if comparison.candidates else "compare.summary.caption"
    caption = ctx.t(words, metric=ctx.name(key))
    table = ctx.table("ranking", caption, heads, rows, *notes, align="lrrrrl")
    if not judged:
        return without_columns(table, (4, 5))
    # One column of a paper has no room for the verdict in words.
    return without_columns(table, (5,)) if ctx.in_columns else table
