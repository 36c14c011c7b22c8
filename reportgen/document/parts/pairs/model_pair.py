"""Two models set against each other, and what the tables on them share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from math import ceil
from typing import TypeVar

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Heads, TableRows, known
from reportgen.document.model.blocks import Cell, Table
from reportgen.frozen import Frozen
from reportgen.language.names import shortened
from reportgen.language.rich import Term, Text, joined, standing_for
from reportgen.language.terms import difference
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison, Pair, Verdict
from reportgen.results.evaluation import Evaluation

Item = TypeVar("Item")
_MOST_PAIRS = 15
_LONGEST_WORD = 36


class ModelPair(Frozen):
    """`first` ranks above `second`, and every difference is `first` minus `second`."""

    first: str
    second: str
    pair: Pair
    models: tuple[Evaluation, Evaluation]

    def turned(self, differences: Mapping[str, Estimate]) -> dict[str, Estimate]:
        return {key: self.pair.turned(estimate, self.first) for key, estimate in differences.items()}

    @property
    def differences(self) -> dict[str, Estimate]:
        return self.turned(self.pair.differences)

    def tested(self, metric: str, *, reverse: bool = False) -> Estimate:
        """Returns the difference that the verdict rests on: with folds, their mean.

        It is first minus second, or with `reverse` second minus first.
        """
        across_folds = self.pair.corrected_t
        gap = across_folds.difference if across_folds else self.pair.differences[metric]
        return self.pair.turned(gap, self.second if reverse else self.first)

    @property
    def sign(self) -> int:
        """What turns the pair's statistics, which are for a minus b."""
        return 1 if self.first == self.pair.a else -1

    @property
    def shown(self) -> bool:
        return self.pair.verdict is not None and self.pair.verdict.better is not None

    def verdict(self, ctx: Context) -> Verdict | None:
        """Returns the pair's verdict, or None with `--intervals none`: it must rest on a printed test."""
        return None if ctx.intervals == "none" else self.pair.verdict

    def names(self, ctx: Context) -> dict[str, Text]:
        """Returns the two names for a sentence, and the `noun` that Indonesian sets before them."""
        return {"first": ctx.quoted(self.first), "second": ctx.quoted(self.second), "noun": self.noun(ctx)}

    def noun(self, ctx: Context) -> Term:
        """Returns "model", or in an experiment "run"."""
        return Term(ctx.t("compare.noun.run" if self.models[0].scenario else "compare.noun.model"))

    def heads(self, ctx: Context) -> tuple[Text, Text]:
        return model_name(ctx, self.first), model_name(ctx, self.second)


def model_pairs(comparison: Comparison) -> list[ModelPair]:
    """Returns every tested pair in the order of the ranking, so the two leading models come first."""
    ranking, models = comparison.ranking, comparison.models
    pairs = {frozenset((pair.a, pair.b)): pair for pair in comparison.pairs}
    return [
        ModelPair(first, second, pairs[frozenset((first, second))], (models[first], models[second]))
        for place, first in enumerate(ranking)
        for second in ranking[place + 1 :]
        if frozenset((first, second)) in pairs
    ]


def in_parts(ctx: Context, items: Sequence[Item], most: int) -> Iterator[Sequence[Item]]:
    """Returns the items in as few even runs of at most `most` as fit. A spreadsheet takes them whole."""
    size = ceil(len(items) / ceil(len(items) / ctx.most(most)))
    return (items[start : start + size] for start in range(0, len(items), size))


def model_name(ctx: Context, name: str) -> Text:
    """Returns a model's name for a table, with any word that is too long for a cell shortened."""
    words = [word for other in ctx.model_names for word in other.split(" ")]
    short = " ".join(shortened(word, ctx.most(_LONGEST_WORD), among=words) for word in name.split(" "))
    return standing_for(short, name)


def difference_cells(ctx: Context, key: str, estimate: Estimate) -> list[Cell]:
    """Returns the difference, in bold where its interval leaves out zero, and the interval."""
    return ctx.cells(difference(key), estimate, bold=is_clear(ctx, estimate))


def difference_head(ctx: Context, key: str) -> Text:
    return ctx.t("compare.heads.points" if METRICS[key].percent else "compare.heads.difference")


def is_clear(ctx: Context, estimate: Estimate) -> bool:
    """Returns whether a difference has a printed interval that leaves out zero."""
    return ctx.shows(estimate) and (known(estimate.low) > 0 or known(estimate.high) < 0)


def p_heads(ctx: Context, comparison: Comparison) -> list[Text]:
    """Returns the head of the p-value's column and, with several pairs, that of the corrected one's."""
    p = ctx.t("compare.heads.p")
    return [p, ctx.t("compare.heads.p_holm")] if comparison.family > 1 else [p]


def p_in_words(ctx: Context, comparison: Comparison, p_holm: float, test: str) -> Text:
    """Returns a p-value for the end of a sentence: the corrected one, if there are several pairs."""
    return ctx.t("compare.p_holm" if comparison.family > 1 else "compare.p", p=ctx.t.p_value(p_holm, test))


def holm_note(ctx: Context, comparison: Comparison) -> Text | None:
    words = "note_chosen" if comparison.candidates else "note_holm"
    return ctx.t(f"compare.summary.{words}", count=comparison.family) if comparison.family > 1 else None


def cut_short(ctx: Context, key: str, shown: Sized, whole: Sized) -> Text | None:
    """Returns how many were left out, and where they are."""
    cut = ctx.cut(key, shown, whole)
    return cut and joined([cut, ctx.t("compare.rest")])


def pairs_table(
    ctx: Context,
    key: str,
    caption: str | Text,
    pairs: Sequence[ModelPair],
    heads: Heads,
    cells: Callable[[ModelPair], Iterable[Cell]],
    *notes: Text | None,
) -> Table:
    """Returns a row of the two names and `cells` for each pair. Of many pairs, only the leading model's."""
    shown = [
        model_pair
        for model_pair in pairs
        if len(pairs) <= ctx.most(_MOST_PAIRS) or model_pair.first == pairs[0].first
    ]
    cut = cut_short(ctx, "compare.tests.cut", shown, pairs)
    rows: TableRows = ((*model_pair.heads(ctx), *cells(model_pair)) for model_pair in shown)
    sides = (ctx.t("compare.heads.side", noun=pairs[0].noun(ctx), letter=letter) for letter in "AB")
    return ctx.table(key, caption, (*sides, *heads), rows, *notes, cut, align="ll")
