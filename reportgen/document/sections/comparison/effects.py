"""What one factor of an experiment did, in words, as a table of means and as a line."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Heads, Line, paragraph
from reportgen.document.model.blocks import Block, Figure, Table
from reportgen.document.parts.scenarios import crossed, factor_name, metric_axis, setting_name
from reportgen.document.selecting import tagged
from reportgen.language.catalogue import Filling
from reportgen.language.rich import Text, ref
from reportgen.language.terms import difference
from reportgen.language.values import PERCENT
from reportgen.results.comparison import Comparison
from reportgen.results.experiment import Effect, Factor

_MOST_LINES = 6
_MOST_CLASS_COLUMNS = 3


def effect_of(ctx: Context, comparison: Comparison, factor: Factor, key: str) -> Iterator[Block]:
    """Yields what one factor did: a paragraph, a table of means and a line. `key` starts their keys."""
    name, effect = factor_name(ctx, factor), factor.effect
    yield tagged("details", ctx.heading(key, "experiment.effect.heading", 2, factor=name))
    if effect is None:
        yield ctx.say("experiment.effect.confounded", factor=name)
        return
    words: dict[str, Filling] = {
        "factor": name,
        "metric": ctx.name(comparison.metric),
        "settings": effect.settings,
    }
    averaged = effect.settings > 1
    is_drawn = factor.ordered and len(effect.levels) > 2
    line_sentence, line = (
        _line_chart(ctx, comparison, factor, effect, f"{key}-line", words) if is_drawn else (None, None)
    )
    opening = "table" if ctx.keeps("details") else "means"
    is_partial = effect.levels != factor.levels
    yield paragraph(
        ctx.t(f"experiment.effect.{opening}", table=ref(f"{key}-means"), **words) if averaged else None,
        ctx.t("experiment.effect.partial", levels=ctx.quoted_list(effect.levels)) if is_partial else None,
        line_sentence,
        *_effect_sentences(ctx, comparison, factor, effect, words),
        *_dissent_sentences(ctx, comparison.metric, factor, effect),
        *_recall_sentences(ctx, factor, effect),
        None if effect.same_rows else ctx.t("experiment.effect.other_rows", **words),
    )
    if averaged:
        yield tagged("details", _means_table(ctx, comparison.metric, effect, f"{key}-means", words))
    if line:
        yield tagged("details", line) if averaged else line


def _effect_sentences(
    ctx: Context, comparison: Comparison, factor: Factor, effect: Effect, words: dict[str, Filling]
) -> Iterator[Text]:
    key = comparison.metric
    mean = "_mean" if effect.settings > 1 else ""
    means = dict(zip(effect.levels, effect.means, strict=True))
    high, low = (ctx.number(key, means[levels[0]]) for levels in (effect.best, effect.worst))
    if effect.best == effect.worst:
        yield ctx.t(f"experiment.effect.level{mean}", value=high, **words)
        return
    leaders = _leaders(ctx, key, effect)
    best, worst = _levels_in_words(ctx, factor, *leaders), _levels_in_words(ctx, factor, *effect.worst)
    gap = ctx.amount(difference(key, signed=False), effect.gap)
    if len(effect.levels) == 2:
        yield from _two_level_sentences(ctx, key, effect, words | {"gap": gap})
        return
    # In a sweep over numbers, the best and the worst run have said it already.
    if len(effect.levels) < len(comparison.models) or not factor.ordered:
        yield ctx.t(
            f"experiment.effect.many{mean}", best=best, worst=worst, high=high, low=low, gap=gap, **words
        )
    elif close := [level for level in leaders if level not in effect.best]:
        yield ctx.t("experiment.effect.close", levels=_levels_in_words(ctx, factor, *close))
    if mean and len(leaders) == 1:
        wins = effect.wins[effect.levels.index(effect.best[0])]
        yield ctx.t(f"experiment.effect.{_how_often(wins, effect.settings)}", best=best, wins=wins, **words)
    if factor.ordered:
        yield ctx.t(f"experiment.effect.{effect.trend}{mean}", **words)


def _how_often(wins: int, settings: int) -> str:
    if wins in (0, settings):
        return "always" if wins else "never"
    return "mostly" if wins > settings / 2 else "sometimes"


def _dissent_sentences(ctx: Context, metric: str, factor: Factor, effect: Effect) -> Iterator[Text]:
    """Yields the metrics that favour another level, and why accuracy and an average over classes can."""
    for dissent in effect.dissents:
        yield ctx.t(
            "experiment.effect.dissent",
            other=ctx.name(dissent.metric),
            level=_levels_in_words(ctx, factor, effect.levels[dissent.place]),
            best=_levels_in_words(ctx, factor, effect.best[0]),
            mean=ctx.number(dissent.metric, dissent.mean),
            mean_of_best=ctx.number(dissent.metric, dissent.mean_of_best),
            wins=dissent.wins,
            settings=effect.settings,
        )
        if {metric, dissent.metric} == {"accuracy", "f1_macro"}:
            yield ctx.t("experiment.effect.dissent_classes", other=ctx.name("f1_macro"))


def _levels_in_words(ctx: Context, factor: Factor, *levels: str) -> Text:
    """Returns the levels for a sentence: k = 7, 80:20 or “SVM”."""
    if not factor.ordered:
        return ctx.quoted_list(levels)
    return ctx.t.listing([setting_name((level,), [factor]).replace("=", "\u00a0=\u00a0") for level in levels])


def nearly_best(ctx: Context, key: str, effect: Effect) -> list[str]:
    """Returns the levels whose mean is printed as the best one's is."""
    printed = {level: ctx.value(key, mean) for level, mean in zip(effect.levels, effect.means, strict=True)}
    return [level for level in printed if printed[level] == printed[effect.best[0]]]


def _leaders(ctx: Context, key: str, effect: Effect) -> list[str]:
    """Returns the levels in first place, which those whose means print alike share. Empty if all tie."""
    return [level for level in nearly_best(ctx, key, effect) if level not in effect.worst]


def _two_level_sentences(ctx: Context, key: str, effect: Effect, words: dict[str, Filling]) -> Iterator[Text]:
    """Yields whether going from the first of two levels to the second helped."""
    old, new = map(ctx.quoted, effect.levels)
    before, after = (ctx.number(key, mean) for mean in effect.means)
    outcome = "helps" if effect.best[0] == effect.levels[1] else "harms"
    if effect.settings > 1:
        outcome += "_mean"
    yield ctx.t(f"experiment.effect.{outcome}", old=old, new=new, before=before, after=after, **words)
    if effect.settings > 1 and effect.settings in effect.wins:
        yield ctx.t("experiment.effect.throughout")
    elif effect.settings > 1:
        worse, better = effect.wins
        counts = {"better": better, "worse": worse, "same": effect.settings - better - worse}
        outcomes = [
            ctx.t(f"experiment.effect.{kind}", count=count) for kind, count in counts.items() if count
        ]
        yield ctx.t("experiment.effect.split", outcomes=ctx.t.listing(outcomes), **words)


def _recall_sentences(ctx: Context, factor: Factor, effect: Effect) -> Iterator[Text]:
    """Yields the class that gains the most, and the one that loses the most."""
    old, new = effect.step
    if old == new or not effect.recall:
        return
    has_other_classes = len(effect.recall) > 2 or None in (effect.helped, effect.hurt)
    most = "_most" if has_other_classes else ""
    changes = []
    for words, label in (("raised", effect.helped), ("lowered", effect.hurt)):
        if label is not None:
            before, after = (effect.recall[label][effect.levels.index(level)] for level in effect.step)
            changes.append(
                ctx.t(f"experiment.effect.{words}{most}", label=ctx.quoted(label), before=before, after=after)
            )
    kind = ("no_class", "one_way", "both_ways")[len(changes)]
    # Of two levels, the sentences before have named the step, unless they went on to another metric.
    is_named = tuple(effect.step) == tuple(effect.levels) and effect.best != effect.worst
    step = ctx.t(
        "experiment.effect.same_step" if is_named and not effect.dissents else "experiment.effect.step",
        factor=factor_name(ctx, factor),
        old=old if factor.ordered else ctx.quoted(old),
        new=new if factor.ordered else ctx.quoted(new),
    )
    yield ctx.t(
        f"experiment.effect.{kind}",
        step=step,
        recall=ctx.t(f"experiment.effect.{'mean_recall' if effect.settings > 1 else 'recall'}"),
        **dict(zip(("change", "other"), changes, strict=False)),
    )


def _means_table(ctx: Context, metric: str, effect: Effect, key: str, words: dict[str, Filling]) -> Table:
    few = len(effect.recall) <= ctx.most(_MOST_CLASS_COLUMNS)
    labels = [label for label in effect.recall if few or label in (effect.helped, effect.hurt)]
    leaders = _leaders(ctx, metric, effect)
    rows: list[Line] = [
        (
            level,
            ctx.cell(metric, effect.means[place]).bolded(level in leaders),
            *(ctx.cell(PERCENT, effect.recall[label][place]) for label in labels),
            ctx.t("experiment.effect.wins", wins=effect.wins[place], settings=effect.settings),
        )
        for place, level in enumerate(effect.levels)
    ]
    recalls = (ctx.t("experiment.effect.recall_head", label=label) for label in labels)
    heads: Heads = (
        ctx.t("experiment.effect.head", **words),
        ctx.symbol(metric),
        *recalls,
        "experiment.effect.wins_head",
    )
    caption, note = (ctx.t(f"experiment.effect.{part}", **words) for part in ("caption", "note"))
    return ctx.table(key, caption, heads, rows, note, ctx.t("compare.tests.note_rounding"))


def _line_chart(
    ctx: Context, comparison: Comparison, factor: Factor, effect: Effect, key: str, words: dict[str, Filling]
) -> tuple[Text, Figure]:
    """Returns a sentence and its chart: a line for each setting of the other factors, or their mean."""
    assert comparison.experiment
    metric, levels = comparison.metric, effect.levels
    others = [other for other in comparison.experiment.factors if other is not factor]
    runs = crossed(comparison, factor, others)

    def line(label: str, values: Sequence[float | None], tone: int) -> Series:
        shown = {place: value for place, value in enumerate(values) if value is not None}
        return Series("joined", list(shown), list(shown.values()), label, tone)

    def along(names: dict[str, str]) -> list[float | None]:
        return [comparison.models[names[at]].metrics[metric].value if at in names else None for at in levels]

    each = 1 < len(runs) <= _MOST_LINES
    series = [line("", effect.means, 0)]
    if each:
        series = [
            line(setting_name(setting, others), along(runs[setting]), tone)
            for tone, setting in enumerate(runs)
        ]
    elif len(effect.best) == 1:
        label = ctx.t.plain("experiment.effect.best", level=effect.best[0])
        series.append(Series("marker", [levels.index(effect.best[0])], [], label))
    # Room above the line, for the marker's label.
    values = [value for drawn in series for value in drawn.y]
    low, high = min(values), max(values)
    top = high + 0.12 * (high - low)
    up = metric_axis(ctx, metric)
    up = Axis(up.label, (low, min(top, METRICS[metric].range[1])), up.percent)
    plot = Plot([Panel(Axis(str(factor_name(ctx, factor)), ticks=levels), up, series)])
    one_line = "line_mean" if effect.settings > 1 else "line"
    kind = "lines" if each else one_line
    sentence = ctx.t(f"experiment.effect.{kind}", figure=ref(key), **words)
    return sentence, ctx.figure(key, "experiment.effect.line", plot, **words)
