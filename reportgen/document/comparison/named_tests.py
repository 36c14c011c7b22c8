"""McNemar's, DeLong's and the corrected t-test, each worked out for the best pair that has it."""

from collections.abc import Callable, Iterator, Sequence

from reportgen.document.comparison.duel import (
    Duel,
    model_cells,
    model_name,
    on_page,
    p_cell,
    p_heads,
    p_in_words,
    statistic_cell,
)
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Cell, Formula, Table
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Row, Script
from reportgen.document.parts.formulas import EQUALS, typeset
from reportgen.results.base import Count
from reportgen.results.comparison import Comparison, DeLong, McNemar
from reportgen.stats.distributions import ALPHA
from reportgen.tasks.expression import Expression
from reportgen.text.rich import Text, joined, ref

_Z = Expression("d / SE")
_T = Expression("d / (s * sqrt(1 / J + r))")


def mcnemar(ctx: Context, comparison: Comparison, found: Sequence[Duel]) -> Iterator[Block]:
    tested = [(duel, test) for duel in found if (test := duel.pair.mcnemar)]
    if not tested:
        return
    duel, test = tested[0]
    names, (fixed, broken) = duel.names(ctx), _discordant(duel, test)
    b, c = test.effective[:: duel.sign] if test.effective else (round(fixed), round(broken))
    yield ctx.heading("mcnemar", "compare.mcnemar.heading", 2)
    yield from ctx.teach("compare.mcnemar.teach", "brief")
    yield paragraph(
        ctx.t("compare.mcnemar.intro", table=ref("mcnemar-table"), fixed=fixed, broken=broken, **names),
        ctx.t("compare.mcnemar.multilabel") if duel.models[0].multilabel else None,
        ctx.t("report.data.weighted") if duel.models[0].total_weight else None,
    )
    yield _two_by_two(ctx, duel, test)
    if b + c:
        yield paragraph(
            ctx.t("compare.mcnemar.effective", b=b, c=c) if test.effective else None,
            ctx.t("compare.mcnemar.worked", formula=ref("formula-mcnemar"), n=b + c, m=min(b, c)),
        )
        yield Formula([_mid_p(Atom("variable", "n"), Atom("variable", "m"))], "formula-mcnemar")
        n, m = (Atom("number", str(number)) for number in (b + c, min(b, c)))
        relation, number = ctx.numbers.p_value(test.p).split()
        yield Formula([Row((*_mid_p(n, m).items, Atom("operator", relation), Atom("number", number)))])
    yield from _conclusion(
        ctx,
        comparison,
        "mcnemar",
        ctx.name("accuracy"),
        tested,
        ("compare.heads.only_a", "compare.heads.only_b"),
        lambda duel: [ctx.count_cell(count) for count in _discordant(duel, duel.pair.mcnemar or test)],
    )


def _discordant(duel: Duel, test: McNemar) -> tuple[Count, Count]:
    """The rows that only the first gets right, and only the second."""
    return (test.only_a, test.only_b) if duel.sign > 0 else (test.only_b, test.only_a)


def _two_by_two(ctx: Context, duel: Duel, test: McNemar) -> Table:
    fixed, broken = _discordant(duel, test)

    def head(name: str, outcome: str) -> Cell:
        return Cell(ctx.t(f"compare.mcnemar.{outcome}", model=model_name(ctx, name)))

    def row(first: Cell, right: Count, wrong: Count, bold: int | None = None) -> list[Cell]:
        cells = [ctx.count_cell(count) for count in (right, wrong, right + wrong)]
        return [first, *(c.bolded(i == bold) for i, c in enumerate(cells))]

    header = [Cell(Text()), head(duel.second, "right"), head(duel.second, "wrong"), *ctx.heads("total")]
    rows = [
        row(head(duel.first, "right"), test.both_right, fixed, 1),
        row(head(duel.first, "wrong"), broken, test.both_wrong, 0),
    ]
    footer = [row(header[-1], test.both_right + broken, fixed + test.both_wrong)]
    caption, note = ctx.t("compare.mcnemar.caption", **duel.names(ctx)), ctx.t("compare.mcnemar.note")
    return Table("mcnemar-table", caption, [header], rows, "lrrr", footer, note)


def _mid_p(n: Math, m: Math) -> Row:
    def ways(chosen: Math) -> Math:
        return Row((Atom("name", "C"), Brackets(Row((n, Atom("sign", ",\u2009"), chosen)))))

    k, two = Atom("variable", "k"), Atom("number", "2")
    below = Script(Atom("sign", "Σ"), Row((k, Atom("sign", "<"), m)))
    top = (two, Atom("operator", "×"), below, Atom("sign", "\u2009"), ways(k), Atom("operator", "+"), ways(m))
    return Row((Atom("variable", "p"), EQUALS, Fraction(Row(top), Script(two, n, raised=True))))


def delong(ctx: Context, comparison: Comparison, found: Sequence[Duel]) -> Iterator[Block]:
    tested = [(duel, test) for duel in found if (test := duel.pair.delong)]
    if not tested:
        return
    duel, test = tested[0]
    key = test.metric
    one, other = (ctx.value(key, model.metrics[key].value) for model in duel.models)
    yield ctx.heading("delong", "compare.delong.heading", 2)
    yield from ctx.teach("compare.delong.teach", "brief")
    yield ctx.say(
        "compare.delong.worked",
        formula=ref("formula-delong"),
        metric=ctx.name(key),
        one=one,
        other=other,
        **duel.names(ctx),
    )
    values = {"d": duel.differences[key].value or 0.0, "SE": test.se}
    yield from _worked(ctx, "formula-delong", "z", _Z, values, duel.sign * test.z)
    yield from _conclusion(
        ctx,
        comparison,
        "delong",
        ctx.name(key),
        tested,
        ("compare.heads.z",),
        lambda duel: [statistic_cell(ctx, duel.sign * (duel.pair.delong or test).z)],
    )


def corrected_t(ctx: Context, comparison: Comparison, found: Sequence[Duel]) -> Iterator[Block]:
    tested = [(duel, test) for duel in found if (test := duel.pair.corrected_t)]
    if not tested:
        return
    duel, test = tested[0]
    metric = ctx.name(comparison.metric)
    yield ctx.heading("corrected-t", "compare.corrected_t.heading", 2)
    yield from ctx.teach("compare.corrected_t.teach", "brief")
    yield ctx.say(
        "compare.corrected_t.worked",
        formula=ref("formula-corrected-t"),
        metric=metric,
        folds=test.folds,
        freedom=test.folds - 1,
        **duel.names(ctx),
    )
    values = {
        "d": duel.tested(comparison.metric).value or 0.0,
        "s": test.sd,
        "J": test.folds,
        "r": test.test_to_train,
    }
    yield from _worked(ctx, "formula-corrected-t", "t", _T, values, duel.sign * test.t)
    yield paragraph(reading(ctx, comparison, metric, duel, test.p_holm))


def _worked(
    ctx: Context, key: str, name: str, expression: Expression, values: dict[str, float], result: float
) -> Iterator[Formula]:
    def line(leaf: Callable[[str], Math], *rest: Math) -> Row:
        return Row((Atom("variable", name), EQUALS, typeset(expression.tree, leaf), *rest))

    answer = Atom("number", ctx.numbers.fixed(result, 2))
    yield Formula([line(lambda part: Atom("variable" if len(part) == 1 else "name", part))], key)
    yield Formula([line(lambda part: Atom("number", ctx.numbers.general(values[part])), EQUALS, answer)])


def reading(ctx: Context, comparison: Comparison, metric: Text, duel: Duel, p_holm: float) -> Text:
    outcome = "shown" if p_holm < ALPHA else "not_shown"
    p = p_in_words(ctx, comparison, p_holm)
    return ctx.t(f"compare.tests.{outcome}", metric=metric, p=p, **duel.names(ctx))


def _conclusion(
    ctx: Context,
    comparison: Comparison,
    name: str,
    metric: Text,
    tested: Sequence[tuple[Duel, McNemar | DeLong]],
    heads: Sequence[str],
    cells: Callable[[Duel], list[Cell]],
) -> Iterator[Block]:
    """What the worked test shows, and then the same test for the other pairs."""
    worked = reading(ctx, comparison, metric, tested[0][0], tested[0][1].p_holm)
    if tested[0][0].models[0].folds:
        worked = joined([worked, ctx.t("compare.tests.eager")])
    if len(tested) == 1:
        yield paragraph(worked)
        return
    differing = sum(test.p_holm < ALPHA for _, test in tested)
    key = f"{name}-pairs"
    yield paragraph(
        worked, ctx.t("compare.tests.others", table=ref(key), differing=differing, count=len(tested))
    )
    shown, cut = on_page(ctx, [duel for duel, _ in tested])
    rows = [
        [
            *model_cells(ctx, duel.first, duel.second),
            *cells(duel),
            p_cell(ctx, test.p),
            p_cell(ctx, test.p_holm),
        ]
        for duel, test in tested[: len(shown)]
    ]
    header = ctx.heads("compare.heads.a", "compare.heads.b", *heads, *p_heads(ctx, comparison))
    align = "ll" + "r" * (len(header) - 2)
    yield Table(key, ctx.t(f"compare.{name}.pairs_caption"), [header], rows, align, note=cut)
