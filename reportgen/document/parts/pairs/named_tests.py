"""The tests that have names, each worked out for the best pair that has it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from reportgen.contract.expression import Expression
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Cell, Formula, Table
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Row, Script
from reportgen.document.parts.pairs.model_pair import ModelPair, model_name, p_heads, p_in_words, pairs_table
from reportgen.document.parts.scenarios import in_print
from reportgen.document.parts.teaching.formulas import Derived, equation
from reportgen.document.selecting import tagged
from reportgen.language.catalogue import Filling
from reportgen.language.rich import Text, joined, ref
from reportgen.language.values import P_VALUE, STATISTIC
from reportgen.results.base import Count
from reportgen.results.comparison import Comparison, DeLong, McNemar, MeanTest
from reportgen.stats.distributions import ALPHA

Test = TypeVar("Test", McNemar, DeLong, MeanTest)

_Z = Derived("delong", "z", Expression("d / SE"), STATISTIC, figures=6)
_T = Derived("corrected-t", "t", Expression("d / (s * sqrt(1 / J + r))"), STATISTIC, figures=6)
# By whether any rows are fixed, and whether any are broken.
_CHANGES = {(True, True): "both", (True, False): "fixes", (False, True): "breaks", (False, False): "neither"}


def _topic(
    ctx: Context, anchor: str, test: str, key: str, model_pair: ModelPair, p: float
) -> Iterator[Block]:
    """A chapter defines a test where its p-value first stands, which must be before the working."""
    yield from ctx.topic(anchor, f"compare.{test}", 2)
    words = {"test": ctx.t(f"compare.test_names.{test}"), "metric": ctx.name(key), **model_pair.names(ctx)}
    opening = ctx.say("compare.tests.opens", p=ctx.t.p_value(p, test), **words)
    yield tagged("narrative", tagged("elaborations", opening))


def mcnemar(ctx: Context, comparison: Comparison, found: Sequence[ModelPair]) -> Iterator[Block]:
    tested = [(model_pair, test) for model_pair in found if (test := model_pair.pair.mcnemar)]
    if not tested:
        return
    model_pair, test = tested[0]
    names, (fixed, broken) = model_pair.names(ctx), _discordant(model_pair, test)

    yield from _topic(ctx, "mcnemar", "mcnemar", "accuracy", model_pair, test.p)
    yield paragraph(
        ctx.t("compare.mcnemar.intro", table=ref("mcnemar-table")),
        ctx.t(f"compare.mcnemar.{_CHANGES[bool(fixed), bool(broken)]}", fixed=fixed, broken=broken, **names),
        ctx.t("compare.mcnemar.multilabel") if comparison.models[model_pair.first].multilabel else None,
        ctx.t("report.data.weighted") if model_pair.models[0].total_weight else None,
    )
    yield _two_by_two(ctx, model_pair, test)
    yield from tagged("elaborations", _mcnemar_worked(ctx, model_pair, test))

    def cells(model_pair: ModelPair, test: McNemar) -> Iterator[Cell]:
        return map(ctx.count_cell, _discordant(model_pair, test))

    heads = "compare.heads.only_a", "compare.heads.only_b"
    yield from _conclusion(ctx, comparison, "mcnemar", ctx.name("accuracy"), tested, heads, cells)


def _mcnemar_worked(ctx: Context, model_pair: ModelPair, test: McNemar) -> Iterator[Block]:
    """Yields the mid-p formula, and the same with the counts of the rows on which the two differ."""
    b, c = test.effective[:: model_pair.sign] if test.effective else map(round, _discordant(model_pair, test))
    if not b + c:
        return
    yield paragraph(
        ctx.t("compare.mcnemar.effective", b=b, c=c) if test.effective else None,
        ctx.t("compare.mcnemar.worked", formula=ref("formula-mcnemar"), n=b + c, m=min(b, c)),
    )
    yield Formula([_mid_p(Atom("variable", "n"), Atom("variable", "m"))], "formula-mcnemar")
    substituted = _mid_p(Atom("number", str(b + c)), Atom("number", str(min(b, c))))
    bound, p = ctx.numbers.rounding(test.p, "p")
    answer = Atom("operator", bound or "="), Atom("number", ctx.numbers.figures(p))
    yield Formula([Row((*substituted.items, *answer))])


def _discordant(model_pair: ModelPair, test: McNemar) -> tuple[Count, Count]:
    """The rows that only the first gets right, and only the second."""
    return (test.only_a, test.only_b) if model_pair.sign > 0 else (test.only_b, test.only_a)


def _two_by_two(ctx: Context, model_pair: ModelPair, test: McNemar) -> Table:
    fixed, broken = _discordant(model_pair, test)

    def head(name: str, outcome: str) -> Text:
        return ctx.t(f"compare.mcnemar.{outcome}", model=model_name(ctx, name))

    def row(name: Text, right: Count, wrong: Count, bold: int | None = None) -> list[Cell]:
        counts = enumerate((right, wrong, right + wrong))
        return [Cell(name), *(ctx.count_cell(count).bolded(at == bold) for at, count in counts)]

    heads = Text(), head(model_pair.second, "right"), head(model_pair.second, "wrong"), "total"
    rows = [
        row(head(model_pair.first, "right"), test.both_right, fixed, 1),
        row(head(model_pair.first, "wrong"), broken, test.both_wrong, 0),
    ]
    footer = [row(ctx.t("report.heads.total"), test.both_right + broken, fixed + test.both_wrong)]
    caption, note = ctx.t("compare.mcnemar.caption", **model_pair.names(ctx)), ctx.t("compare.mcnemar.note")
    return ctx.table("mcnemar-table", caption, heads, rows, note, footer=footer)


def _mid_p(n: Math, m: Math) -> Row:
    def ways(chosen: Math) -> Math:
        return Row((Atom("name", "C"), Brackets(Row((n, Atom("sign", ",\u2009"), chosen)))))

    i, two = Atom("variable", "i"), Atom("number", "2")
    below = Script(Atom("sign", "Σ"), Row((i, Atom("sign", "<"), m)))
    top = (two, Atom("operator", "×"), below, Atom("sign", "\u2009"), ways(i), Atom("operator", "+"), ways(m))
    return equation(Atom("variable", "p"), Fraction(Row(top), Script(two, n, raised=True)))


def delong(ctx: Context, comparison: Comparison, found: Sequence[ModelPair]) -> Iterator[Block]:
    tested = [(model_pair, test) for model_pair in found if (test := model_pair.pair.delong)]
    if not tested:
        return
    model_pair, test = tested[0]
    key = test.metric
    one, other = (ctx.value(key, model.metrics[key].value) for model in model_pair.models)
    yield from _topic(ctx, "delong", "delong", key, model_pair, test.p)
    values = {"d": model_pair.differences[key].value, "SE": test.se}
    words = {"metric": ctx.name(key), **model_pair.names(ctx)}
    z = model_pair.sign * test.z
    if ctx.abridged:
        yield ctx.say("compare.delong.stated", one=one, other=other, z=ctx.number(STATISTIC, z), **words)
    else:
        yield from _Z.calculation(ctx, "compare.delong.worked", values, z, one=one, other=other, **words)

    def cells(model_pair: ModelPair, test: DeLong) -> list[Cell]:
        return [ctx.cell(STATISTIC, model_pair.sign * test.z)]

    yield from _conclusion(ctx, comparison, "delong", ctx.name(key), tested, ["compare.heads.z"], cells)


def mean_test(ctx: Context, comparison: Comparison, found: Sequence[ModelPair]) -> Iterator[Block]:
    tested = [(model_pair, test) for model_pair in found if (test := model_pair.pair.mean_test)]
    # Pairs of forecasts may need different versions of the test, and each is printed under its own name.
    for name in dict.fromkeys(test.test for _, test in tested):
        yield from _mean_test(
            ctx, comparison, [(model_pair, test) for model_pair, test in tested if test.test == name]
        )


def _mean_test(
    ctx: Context, comparison: Comparison, tested: Sequence[tuple[ModelPair, MeanTest]]
) -> Iterator[Block]:
    model_pair, test = tested[0]
    anchor = test.test.replace("_", "-")
    statistic = Derived(anchor, "t", Expression("d / SE"), STATISTIC, figures=6)
    loss, values = ctx.name(test.loss), {"d": model_pair.sign * test.mean, "SE": test.se}
    yield from _topic(ctx, anchor, test.test, test.loss, model_pair, test.p)
    if comparison.metric != test.loss and comparison.metric in test.decides:
        yield ctx.say("compare.mean_test.decides", metric=ctx.name(comparison.metric), loss=loss)
    words: dict[str, Filling] = {"metric": loss, "freedom": round(test.freedom), **model_pair.names(ctx)}
    yield from statistic.calculation(
        ctx, f"compare.{test.test}.worked", values, model_pair.sign * test.t, **words
    )

    def cells(model_pair: ModelPair, test: MeanTest) -> list[Cell]:
        return [ctx.cell(STATISTIC, model_pair.sign * test.t)]

    yield from _conclusion(ctx, comparison, test.test, loss, tested, ["compare.heads.t"], cells)


def corrected_t(ctx: Context, comparison: Comparison, found: Sequence[ModelPair]) -> Iterator[Block]:
    tested = [(model_pair, test) for model_pair in found if (test := model_pair.pair.corrected_t)]
    if not tested:
        return
    model_pair, test = tested[0]
    metric = ctx.name(comparison.metric)
    yield from _topic(ctx, "corrected-t", "corrected_t", comparison.metric, model_pair, test.p)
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
    """Where the correction changes a p-value, it is said how the one became the other."""
    changed = ctx.value(P_VALUE, p) != ctx.value(P_VALUE, p_holm)
    outcome = "shown" if p_holm < ALPHA else "not_shown"
    alone, corrected = ctx.t.p_value(p, test), ctx.t.p_value(p_holm, test)
    return joined(
        [
            ctx.t("compare.tests.corrected", p=alone, p_holm=corrected) if changed else None,
            ctx.t(
                f"compare.tests.{outcome}",
                metric=metric,
                p=ctx.t("compare.p", p=corrected) if changed else p_in_words(ctx, comparison, p_holm, test),
                **model_pair.names(ctx),
            ),
        ]
    )


def _conclusion(
    ctx: Context,
    comparison: Comparison,
    name: str,
    metric: Text,
    tested: Sequence[tuple[ModelPair, Test]],
    heads: Sequence[str],
    cells: Callable[[ModelPair, Test], Iterable[Cell]],
) -> Iterator[Block]:
    """What the worked test shows, and then the same test for the other pairs."""
    model_pair, test = tested[0]
    worked = reading(ctx, comparison, metric, model_pair, name, test.p, test.p_holm)
    if model_pair.pair.corrected_t:
        worked = joined([worked, ctx.t("compare.tests.eager")])
    elif model_pair.pair.verdict and model_pair.pair.verdict.test != name:
        aside = ctx.t("compare.tests.aside", metric=metric, ranking=ctx.name(comparison.metric))
        worked = joined([worked, aside])
    # Where this test decides every pair, the table of all pairs has its p-values.
    decides = all(own.pair.verdict and own.pair.verdict.test == name for own, _ in tested)
    if len(tested) == 1 or (in_print(ctx) and (decides or ctx.abridged)):
        yield paragraph(worked)
        return
    differing = sum(own.p_holm < ALPHA for _, own in tested)
    key = f"{name}-pairs"
    found_in = "none" if not differing else "all" if differing == len(tested) else "some"
    others = ctx.t(f"compare.tests.others_{found_in}", table=ref(key), differing=differing, count=len(tested))
    yield paragraph(worked, others)
    tests: dict[tuple[str, str], Test] = {
        (model_pair.first, model_pair.second): own for model_pair, own in tested
    }

    def row(model_pair: ModelPair) -> list[Cell]:
        test: Test = tests[model_pair.first, model_pair.second]
        return [*cells(model_pair, test), ctx.p_cell(test.p, name), ctx.p_cell(test.p_holm, name)]

    caption, found = f"compare.{name}.pairs_caption", [model_pair for model_pair, _ in tested]
    yield pairs_table(ctx, key, caption, found, (*heads, *p_heads(ctx, comparison)), row)
