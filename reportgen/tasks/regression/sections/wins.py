"""On how many series each of two forecasts has the lower error."""

from collections.abc import Iterator
from typing import NamedTuple

from reportgen.document.context import Context, Heads, Line, paragraph
from reportgen.document.model.blocks import Block
from reportgen.document.parts.pairs.model_pair import model_pairs
from reportgen.language.rich import Text, ref
from reportgen.results.comparison import Comparison
from reportgen.stats.distributions import ALPHA
from reportgen.stats.significance import holm
from reportgen.tasks.regression.result import Regression

_MOST_PAIRS = 15


class _Duel(NamedTuple):
    """Two models, the better ranked first."""

    first: str
    second: str
    wins: int
    losses: int
    series: int
    p: float  # of the sign test, with Holm's correction


def _duels(comparison: Comparison[Regression]) -> list[_Duel]:
    counted = [(pair, wins) for pair in model_pairs(comparison) if (wins := pair.pair.wins)]
    duels = []
    for (pair, wins), p in zip(counted, holm([wins.p for _, wins in counted]), strict=True):
        won, lost = (wins.a, wins.b) if pair.first == pair.pair.a else (wins.b, wins.a)
        duels.append(_Duel(pair.first, pair.second, won, lost, won + lost + wins.ties, p))
    return duels


def wins_sentence(ctx: Context, comparison: Comparison[Regression]) -> Text | None:
    """Returns how many series the leader and the next model win, and what the sign test makes of that."""
    duel = next((duel for duel in _duels(comparison) if duel.first == comparison.ranking[0]), None)
    if duel is None or not duel.wins + duel.losses:
        return None
    return ctx.t(
        f"forecasts.compared.{'wins_shown' if duel.p < ALPHA else 'wins_not_shown'}",
        a=ctx.quoted(duel.first),
        b=ctx.quoted(duel.second),
        wins=duel.wins,
        losses=duel.losses,
        count=duel.series,
        p=ctx.t.p_value(duel.p, ""),
    )


def wins_table(ctx: Context, comparison: Comparison[Regression]) -> Iterator[Block]:
    """Yields the table of the series that each model of a pair wins."""
    rows: list[Line] = [
        [
            duel.first,
            duel.second,
            ctx.count_cell(duel.wins),
            ctx.count_cell(duel.losses),
            ctx.share_cell(duel.wins / max(1, duel.series)),
            ctx.p_cell(duel.p, ""),
        ]
        for duel in _duels(comparison)
    ]
    if not rows:
        return
    yield paragraph(
        ctx.t("forecasts.compared.wins", table=ref("series-wins")), wins_sentence(ctx, comparison)
    )
    shown = ctx.at_most(rows, _MOST_PAIRS)
    heads: Heads = [f"forecasts.heads.{name}" for name in ("a", "b", "a_wins", "b_wins", "win_rate", "p")]
    notes = (
        ctx.t("forecasts.compared.sign_test"),
        ctx.t("forecasts.compared.holm") if len(rows) > 1 else None,
        ctx.cut("forecasts.compared.cut", shown, rows),
    )
    yield ctx.table("series-wins", "forecasts.compared.wins_table", heads, shown, *notes, align="ll")
