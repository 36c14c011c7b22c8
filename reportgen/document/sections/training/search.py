"""The parameter search: the best settings, how far ahead they are, and a chart of the rest."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from reportgen.charts.specs import Axis, Chart, Forest, Intervals, Panel, Plot, Series
from reportgen.contract.registry import METRICS, find_key
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Figure, Table
from reportgen.document.sections.training.values import Writer, writer
from reportgen.language.numbers import significant
from reportgen.language.rich import Text, joined, literal, ref
from reportgen.language.terms import DASH
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.training import Candidate, Search

_MOST_LISTED, _MOST_COLUMNS, _MOST_LINES, _MOST_TICKS = 10, 4, 5, 10
Ranked = Sequence[tuple[int, Candidate]]


@section("search", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    if (search := _ranked_search(evaluation)) is not None:
        yield from ctx.topic("search", "training.search")
        yield from _search_blocks(ctx, search)


@section("search", Comparison)
def write_compared(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    searches = {
        name: search for name, model in comparison.models.items() if (search := _ranked_search(model))
    }
    if not searches:
        return
    yield from ctx.topic("search", "training.search")
    for number, (name, search) in enumerate(searches.items(), 1):
        model = ctx.quoted(name)
        opening = ctx.t("training.compared.search", model=model)
        for block in _search_blocks(ctx, search, f"-{number}", opening, is_last=number == len(searches)):
            if isinstance(block, Table | Figure):
                yield replace(
                    block, caption=ctx.t("training.compared.of_model", caption=block.caption, model=model)
                )
            else:
                yield block


def _ranked_search(evaluation: Evaluation) -> Search | None:
    search = evaluation.search
    return search if search and len(search.ranks) == len(search.candidates) else None


def _search_blocks(
    ctx: Context, search: Search, suffix: str = "", opening: Text | None = None, *, is_last: bool = True
) -> Iterator[Block]:
    """Yields one search's text, table and chart, whose keys end in `suffix`.

    Only the last search warns that its best score is optimistic.
    """
    ranked = sorted(zip(search.ranks, search.candidates, strict=True), key=lambda entry: entry[0])
    key = find_key(search.scoring)
    score = Text(ctx.name(key)) if key else literal(search.scoring) or ctx.t("training.search.score")
    percent = bool(key and METRICS[key].percent)
    listed = ctx.at_most(ranked, _MOST_LISTED)
    written = writer(ctx, (candidate.mean for _, candidate in ranked[:_MOST_LISTED]), percent=percent)
    names = list(dict.fromkeys(name for candidate in search.candidates for name in candidate.settings))
    varied = [
        name for name in names if len({candidate.settings.get(name) for candidate in search.candidates}) > 1
    ] or names
    yield paragraph(
        opening,
        ctx.t(
            "training.search.intro_folds" if search.folds > 1 else "training.search.intro",
            count=len(ranked) + search.failed + search.eliminated,
            parameters=names,
            folds=search.folds,
        ),
        ctx.t("training.search.eliminated", count=search.eliminated) if search.eliminated else None,
        ctx.t("training.search.failed", count=search.failed) if search.failed else None,
        ctx.t("training.search.table", table=ref(f"search-results{suffix}"), score=score),
    )
    yield replace(
        _candidates_table(ctx, search, listed, varied, score, written), key=f"search-results{suffix}"
    )
    yield paragraph(
        *_outcome_sentences(ctx, search, ranked, names, score, written),
        ctx.t("training.search.optimistic") if is_last else None,
    )
    if len(ranked) > 1:
        axis = Axis(str(ctx.t("training.search.mean", score=score).capitalised()), percent=percent)
        lines = _line_chart(ctx, search.candidates, varied, axis)
        words = "training.search.lines" if lines else "training.search.forest"
        yield ctx.say(words, figure=ref(f"search-scores{suffix}"), score=score)
        chart = lines or _forest_plot(ctx, ranked[:_MOST_LISTED], varied, axis)
        yield ctx.figure(f"search-scores{suffix}", words, chart, score=score)


def _finite_number(text: str) -> float | None:
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None


def _printed_setting(ctx: Context, text: str | None) -> str:
    number = _finite_number(text or "")
    if number is None:
        return text or DASH
    return ctx.numbers.exact(float(significant(number, 4))) if abs(number) >= 1e-6 else text or ""


def _settings_in_words(ctx: Context, candidate: Candidate, names: Sequence[str]) -> list[str]:
    return [
        f"{name} = {_printed_setting(ctx, candidate.settings[name])}"
        for name in names
        if name in candidate.settings
    ]


def _candidates_table(
    ctx: Context, search: Search, listed: Ranked, names: list[str], score: Text, written: Writer
) -> Table:
    apart = len(names) <= ctx.most(_MOST_COLUMNS - 1 if ctx.room.narrow else _MOST_COLUMNS)
    spread = any(candidate.sd is not None for _, candidate in listed)
    rows = []
    for rank, candidate in listed:
        settings = (
            [_printed_setting(ctx, candidate.settings.get(name)) for name in names]
            if apart
            else ["; ".join(_settings_in_words(ctx, candidate, names))]
        )
        figures = [
            Cell(written(value))
            for value in ((candidate.mean, candidate.sd) if spread else (candidate.mean,))
        ]
        rows.append(
            [cell.bolded(rank == 1) for cell in (ctx.count_cell(rank), *map(text_cell, settings), *figures)]
        )
    heads = list(map(literal, names)) if apart else [ctx.t("training.search.settings")]
    mean = ctx.t("training.search.mean", score=score).capitalised()
    negative = not search.scoring and all(candidate.mean < 0 for candidate in search.candidates)
    return ctx.table(
        "search-results",
        "training.search.caption",
        ["training.search.rank", *heads, *([mean, "training.search.sd"] if spread else [mean])],
        rows,
        ctx.cut("training.search.cut", listed, search.candidates),
        ctx.t("training.search.note_sd") if spread else None,
        ctx.t("training.search.note_negative") if negative else None,
        align="l" * (1 + len(heads)),
    )


def _outcome_sentences(
    ctx: Context, search: Search, ranked: Ranked, names: list[str], score: Text, written: Writer
) -> Iterator[Text]:
    best, worst, tied = ranked[0][1], ranked[-1][1], search.ranks.count(1)
    chosen = _settings_in_words(ctx, best, names)
    kind = "best"
    if tied > 1:
        kind = "all_tied" if tied == len(ranked) else "tied"
    yield ctx.t(
        f"training.search.{kind}",
        score=score,
        value=written(best.mean),
        settings=joined(chosen, "; ") if len(chosen) > 2 else ctx.t.listing(chosen),
        count=tied,
    )
    if search.close:
        yield ctx.t("training.search.close", count=search.close, sd=written(best.sd))
    if written(worst.mean) != written(best.mean) and tied < len(ranked):
        yield ctx.t("training.search.worst", value=written(worst.mean))


def _line_chart(ctx: Context, candidates: Sequence[Candidate], names: list[str], axis: Axis) -> Chart | None:
    """Returns the score against a numeric parameter, with a line for each value of the only other one."""
    values = {
        name: list(dict.fromkeys(candidate.settings.get(name, "") for candidate in candidates))
        for name in names
    }
    numeric = [name for name in names if all(_finite_number(value) is not None for value in values[name])]
    if not numeric or len(names) > 2:
        return None
    along = max(numeric, key=lambda name: len(values[name]))
    others = [name for name in names if name != along]
    stops = sorted(values[along], key=float)
    steps = {round(float(later) - float(earlier), 9) for earlier, later in pairwise(stops)}
    named = len(stops) <= _MOST_TICKS
    if not named and len(steps) > 1:
        return None
    lines: dict[str, list[tuple[float, float]]] = {}
    for candidate in candidates:
        at = stops.index(candidate.settings[along]) if named else float(candidate.settings[along])
        lines.setdefault("".join(_settings_in_words(ctx, candidate, others)), []).append((at, candidate.mean))
    if not 0 < len(lines) <= _MOST_LINES:
        return None
    series = [
        Series("joined", [x for x, _ in sorted(points)], [y for _, y in sorted(points)], label, tone)
        for tone, (label, points) in enumerate(lines.items())
    ]
    return Plot(
        [
            Panel(
                Axis(along, ticks=[_printed_setting(ctx, stop) for stop in stops] if named else ()),
                axis,
                series,
            )
        ]
    )


def _forest_plot(ctx: Context, ranked: Ranked, names: list[str], axis: Axis) -> Chart:
    labels = [
        f"{rank}. " + "; ".join(_printed_setting(ctx, candidate.settings.get(name)) for name in names)
        for rank, candidate in ranked
    ]
    rows = [
        (candidate.mean, candidate.mean - (candidate.sd or 0), candidate.mean + (candidate.sd or 0))
        for _, candidate in ranked
    ]
    return Forest(labels, [Intervals(axis, rows, ranked[0][1].mean)])
