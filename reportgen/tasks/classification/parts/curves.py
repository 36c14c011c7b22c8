"""Panels of ROC and precision-recall curves."""

from collections.abc import Iterable, Sequence

from reportgen.charts.specs import Axis, Panel, Series
from reportgen.document.context import Context
from reportgen.language.rich import Text
from reportgen.tasks.classification.results.evaluation import Ranking


def unit_panel(across: str | Text, up: str | Text, series: Sequence[Series]) -> Panel:
    """Returns a panel whose axes both run from 0 to 1."""
    return Panel(Axis(str(across), (0, 1)), Axis(str(up), (0, 1)), series)


def curve_legend(ctx: Context, name: str | Text, key: str, area: float | None) -> str:
    return ctx.t.plain("report.scores.curve", label=name, symbol=ctx.symbol(key), value=ctx.value(key, area))


def curve_panel(
    ctx: Context,
    key: str,
    curves: Iterable[tuple[int, str, Ranking]],
    share: float | None,
    marks: Sequence[Series] = (),
) -> Panel:
    """Returns a panel of ROC curves for `roc_auc`, and else of precision against recall.

    A curve comes with its tone and legend. `share` is that of the positive rows, which is the precision of
    guessing.
    """
    chance = ctx.t.plain("report.scores.chance")
    if key == "roc_auc":
        lines = [
            Series("line", ranking.roc.x, ranking.roc.y, legend, tone) for tone, legend, ranking in curves
        ]
        lines += [*marks, Series("guide", (0, 1), (0, 1), chance)]
        return unit_panel(ctx.t("report.scores.fpr_axis"), ctx.t("report.scores.tpr_axis"), lines)
    steps = ((tone, legend, ranking.precision_recall) for tone, legend, ranking in curves)
    lines = [*(Series("steps", curve.x, curve.y, legend, tone) for tone, legend, curve in steps), *marks]
    lines += [] if share is None else [Series("guide", (0, 1), (share, share), chance)]
    return unit_panel(ctx.title("recall"), ctx.title("precision"), lines)
