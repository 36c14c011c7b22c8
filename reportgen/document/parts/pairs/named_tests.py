"""The tests that have names, each worked out for the best pair that has it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from reportgen.contract.expression import Expression
from reportgen.document.context import Context, none_some_or_all, paragraph
from reportgen.document.model.blocks import Block, Cell
from reportgen.document.parts.pairs.model_pair import ModelPair, p_heads, p_in_words, pairs_table
from reportgen.document.parts.scenarios import in_print
from reportgen.document.parts.teaching.formulas import Derived
from reportgen.document.selecting import tagged
from reportgen.language.catalogue import Filling
from reportgen.language.rich import Text, joined, ref
from reportgen.language.values import P_VALUE, STATISTIC
from reportgen.results.comparison import Comparison, DeLong, McNemar, MeanTest
from reportgen.stats.distributions import ALPHA

Test = TypeVar("Test", McNemar, DeLong, MeanTest)

_T = Derived("corrected-t", "t", Expression("d / (s * sqrt(1 / J + r))"), STATISTIC, figures=6)


def opening_of(ctx: Context, test: str, key: str, model_pair: ModelPair, p: float) -> Iterator[Block]:
    """Yields a test's heading and teaching text and, in a full chapter, its p-value before the working."""
    yield from ctx.topic(test.replace("_", "-"), f"compare.{test}", 2)
    words = {"test": ctx.t(f"compare.test_names.{test}"), "metric": ctx.name(key), **model_pair.names(ctx)}
    opening = ctx.say("compare.tests.opens", p=ctx.t.p_value(p, test), **words)
    yield tagged("narrative", tagged("elaborations", opening))


def mean_test(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    """Yields a subsection for each kind of t-test on mean losses, worked out for its best pair."""
    tested = [(model_pair, test) for model_pair in pairs if (test := model_pair.pair.mean_test)]
    # Pairs of forecasts may need different versions of the test, and each is printed under its own name.
    for name in dict.fromkeys(test.test for _, test in tested):
        yield from _worked_mean_test(
            ctx, comparison, [(model_pair, test) for model_pair, test in tested if test.test == name]
        )


def _worked_mean_test(
    ctx: Context, comparison: Comparison, tested: Sequence[tuple[ModelPair, MeanTest]]
) -> Iterator[Block]:
    model_pair, test = tested[0]
    anchor = test.test.replace("_", "-")
    statistic = Derived(anchor, "t", Expression("d / SE"), STATISTIC, figures=6)
    loss, values = ctx.name(test.loss), {"d": model_pair.sign * test.mean, "SE": test.se}
    yield from opening_of(ctx, test.test, test.loss, model_pair, test.p)
    if comparison.metric != test.loss and comparison.metric in test.decides:
        yield ctx.say("compare.mean_test.decides", metric=ctx.name(comparison.metric), loss=loss)
    words: dict[str, Filling] = {"metric": loss, "freedom": round(test.freedom), **model_pair.names(ctx)}
    working = f"compare.{test.test}.{'worked_by_series' if test.by_series else 'worked'}"
    yield from statistic.calculation(ctx, working, values, model_pair.sign * test.t, **words)

    def cells(model_pair: ModelPair, test: MeanTest) -> list[Cell]:
        return [ctx.cell(STATISTIC, model_pair.sign * test.t)]

    yield from conclusion_of(ctx, comparison, test.test, loss, tested, ["compare.heads.t"], cells)


def corrected_t(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    """Yields the subsection on the corrected t-test across folds, worked out for the best pair."""
    tested = [(model_pair, test) for model_pair in pairs if (test := model_pair.pair.corrected_t)]
    if not tested:
        return
    model_pair, test = tested[0]
    metric = ctx.name(comparison.metric)
    yield from opening_of(ctx, "corrected_t", comparison.metric, model_pair, test.p)
    values = {
        "d": model_pair.tested(comparison.metric).value,
        "s": test.sd,
        "J": test.folds,
        "r": test.test_to_train,
    }
    words: dict[str, Filling] = {
        "metric": metric,
        "folds": test.folds,
        "freedom": test.folds - 1,
        **model_pair.names(ctx),
    }
    yield from _T.calculation(ctx, "compare.corrected_t.worked", values, model_pair.sign * test.t, **words)
    summary = model_pair.models[0].fold_summary
    yield paragraph(
        None if summary and summary.test_to_train else ctx.t("compare.corrected_t.assumed"),
        reading(ctx, comparison, metric, model_pair, "corrected_t", test.p, test.p_holm),
    )


def reading(
    ctx: Context,
    comparison: Comparison,
    metric: Text,
    model_pair: ModelPair,
    test: str,
    p: float,
    p_holm: float,
) -> Text:
    """Returns what a test shows, and how Holm's correction changed its p-value if it did."""
    changed = ctx.value(P_VALUE, p) != ctx.value(P_VALUE, p_holm)
    outcome = "shown" if p_holm < ALPHA else "not_shown"
    alone, corrected = ctx.t.p_value(p, test), ctx.t.p_value(p_holm, test)
    return joined(
        [
            ctx.t("compare.tests.corrected", p=alone, p_holm=corrected) if changed else None,
            ctx.t(
                f"compare.tests.{outcome}",
                test=ctx.t(f"compare.test_names.{test}"),
                metric=metric,
                p=ctx.t("compare.p", p=corrected) if changed else p_in_words(ctx, comparison, p_holm, test),
                **model_pair.names(ctx),
            ),
        ]
    )


def conclusion_of(
    ctx: Context,
    comparison: Comparison,
    name: str,
    metric: Text,
    tested: Sequence[tuple[ModelPair, Test]],
    heads: Sequence[str],
    cells: Callable[[ModelPair, Test], Iterable[Cell]],
) -> Iterator[Block]:
    """Yields what the worked test shows, and then the same test for the other pairs."""
    model_pair, test = tested[0]
    worked = reading(ctx, comparison, metric, model_pair, name, test.p, test.p_holm)
    if model_pair.pair.corrected_t:
        worked = joined([worked, ctx.t("compare.tests.eager")])
    elif model_pair.pair.verdict and model_pair.pair.verdict.test != name:
        aside = ctx.t("compare.tests.aside", ranking=ctx.name(comparison.metric))
        worked = joined([worked, tagged("reading_aids", aside)])
    # Where this test decides every pair, the table of all pairs has its p-values.
    decides = all(other.pair.verdict and other.pair.verdict.test == name for other, _ in tested)
    is_left_to_all_pairs = in_print(ctx) and (decides or ctx.abridged)
    if len(tested) == 1 or is_left_to_all_pairs:
        yield paragraph(worked)
        return
    differing = sum(result.p_holm < ALPHA for _, result in tested)
    key = f"{name}-pairs"
    extent = none_some_or_all(differing, len(tested))
    others = ctx.t(f"compare.tests.others_{extent}", table=ref(key), differing=differing, count=len(tested))
    yield paragraph(worked, others)
    tests: dict[tuple[str, str], Test] = {
        (model_pair.first, model_pair.second): result for model_pair, result in tested
    }

    def row(model_pair: ModelPair) -> list[Cell]:
        test: Test = tests[model_pair.first, model_pair.second]
        return [*cells(model_pair, test), ctx.p_cell(test.p, name), ctx.p_cell(test.p_holm, name)]

    caption, pairs = f"compare.{name}.pairs_caption", [model_pair for model_pair, _ in tested]
    yield pairs_table(ctx, key, caption, pairs, (*heads, *p_heads(ctx, comparison)), row)
