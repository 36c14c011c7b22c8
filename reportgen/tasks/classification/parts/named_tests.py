"""McNemar's and DeLong's tests, each worked out for the best pair of classifiers that has it."""

from collections.abc import Iterator, Sequence

from reportgen.contract.expression import Expression
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Cell, Formula, Table
from reportgen.document.model.math import Atom, Brackets, Fraction, Math, Row, Script
from reportgen.document.parts.pairs.model_pair import ModelPair, model_name
from reportgen.document.parts.pairs.named_tests import conclusion_of, opening_of
from reportgen.document.parts.teaching.formulas import Derived, equation
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.values import STATISTIC
from reportgen.results.base import Count
from reportgen.results.comparison import Comparison, DeLong, McNemar

_Z = Derived("delong", "z", Expression("d / SE"), STATISTIC, figures=6)
# By whether any rows are fixed, and whether any are broken.
_CHANGES = {(True, True): "both", (True, False): "fixes", (False, True): "breaks", (False, False): "neither"}


def mcnemar(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    """Yields the subsection on McNemar's test, if any pair has it."""
    tested = [(model_pair, test) for model_pair in pairs if (test := model_pair.pair.mcnemar)]
    if not tested:
        return
    model_pair, test = tested[0]
    names, (fixed, broken) = model_pair.names(ctx), _discordant(model_pair, test)

    yield from opening_of(ctx, "mcnemar", "accuracy", model_pair, test.p)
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
    yield from conclusion_of(ctx, comparison, "mcnemar", ctx.name("accuracy"), tested, heads, cells)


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
    """Returns the rows that only the first gets right, and only the second."""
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


def delong(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    """Yields the subsection on DeLong's test, if any pair has it."""
    tested = [(model_pair, test) for model_pair in pairs if (test := model_pair.pair.delong)]
    if not tested:
        return
    model_pair, test = tested[0]
    key = test.metric
    one, other = (ctx.value(key, model.metrics[key].value) for model in model_pair.models)
    yield from opening_of(ctx, "delong", key, model_pair, test.p)
    values = {"d": model_pair.differences[key].value, "SE": test.se}
    words = {"metric": ctx.name(key), **model_pair.names(ctx)}
    z = model_pair.sign * test.z
    if ctx.abridged:
        yield ctx.say("compare.delong.stated", one=one, other=other, z=ctx.number(STATISTIC, z), **words)
    else:
        yield from _Z.calculation(ctx, "compare.delong.worked", values, z, one=one, other=other, **words)

    def cells(model_pair: ModelPair, test: DeLong) -> list[Cell]:
        return [ctx.cell(STATISTIC, model_pair.sign * test.z)]

    yield from conclusion_of(ctx, comparison, "delong", ctx.name(key), tested, ["compare.heads.z"], cells)
