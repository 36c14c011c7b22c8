"""The training history: its curves, its best epoch, and what they say about overfitting."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.contract.registry import METRICS
from reportgen.document.context import Context, Line, paragraph, rising
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Table
from reportgen.document.parts.pairs.model_pair import model_name
from reportgen.document.sections.comparison.leaderboard import best_on, which_models
from reportgen.document.sections.training.values import Writer, writer
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, ref
from reportgen.language.terms import DASH
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.training import Curves, History, Moment

_MOST_MARKED = 15  # epochs that get a marker each
_MOST_DRAWN = 6  # models
_MOST_MEASURES = 2


@section("history", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    history = evaluation.history
    if history is None or history.last is None:
        return
    shown = _curves(history)
    moments = {"best": history.best, "last": history.last} if history.best else {"last": history.last}
    writers = _number_writers(ctx, shown, list(moments.values()))
    measures = ctx.t.listing([_measure_name(ctx, key) for key in shown])
    yield from ctx.topic("history", "training.history")
    yield paragraph(
        _span_sentence(ctx, shown.values(), history.last),
        ctx.t(
            "training.history.intro",
            figure=ref("training-curves"),
            table=ref("training-epochs"),
            measures=measures,
        ),
        *_irregularity_sentences(ctx, history),
    )
    plot = Plot([_curves_panel(ctx, history, key, curves) for key, curves in shown.items()])
    yield ctx.figure("training-curves", "training.history.chart", plot, measures=measures)
    yield _epochs_table(ctx, history, moments, writers)
    # A gap that opens after the best epoch shows only at the last.
    read_out = [history.best] if history.best else []
    if history.wide_gap and history.last != history.best:
        read_out.append(history.last)
    yield paragraph(*_course_sentences(ctx, history, history.last, writers, read_out))
    yield from ctx.teach("training.history.teach_overfitting", "brief")


@section("history", Comparison)
def write_compared(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    histories = {name: model.history for name, model in comparison.models.items() if model.history}
    lasts = {name: history.last for name, history in histories.items() if history.last}
    if not lasts:
        return
    bests = [history.best for history in histories.values() if history.best]
    keys = dict.fromkeys(key for history in histories.values() for key in _curves(history))
    writers = _number_writers(ctx, keys, [*bests, *lasts.values()])
    leading = ctx.at_most([name for name in comparison.ranking if name in lasts], _MOST_DRAWN)
    without = [name for name in comparison.models if name not in lasts]
    yield from ctx.topic("history", "training.history")
    yield paragraph(
        ctx.t(
            "training.compared.intro", table=ref("best-epochs"), models=which_models(ctx, comparison, lasts)
        ),
        _against_the_test(ctx, comparison, histories),
        ctx.t("training.compared.without", models=ctx.quoted_list(without)) if without else None,
        ctx.t("training.compared.cut", count=len(leading), metric=ctx.name(comparison.metric))
        if len(leading) < len(lasts)
        else None,
    )
    yield _best_epochs(ctx, histories, lasts, writers)
    for number, name in enumerate((name for name in lasts if name in leading), 1):
        history, key = histories[name], f"training-curves-{number}"
        shown = _curves(history)
        words = {
            "measures": ctx.t.listing([_measure_name(ctx, measure) for measure in shown]),
            "model": ctx.quoted(name),
        }
        yield paragraph(
            ctx.t("training.compared.chart", figure=ref(key), **words),
            *_irregularity_sentences(ctx, history),
            *_course_sentences(
                ctx,
                history,
                lasts[name],
                {measure: writers[measure] for measure in shown},
                _widest_gap(history),
            ),
        )
        plot = Plot([_curves_panel(ctx, history, measure, curves) for measure, curves in shown.items()])
        yield ctx.figure(key, "training.compared.chart", plot, **words)
    yield from ctx.teach("training.history.teach_overfitting", "brief")


def _span_sentence(ctx: Context, shown: Iterable[Curves], last: Moment) -> Text:
    """Returns how many epochs the history covers, or which, if it is that of a resumed training."""
    epochs = (epoch for curves in shown for epoch, _ in (*curves.training, *curves.validation))
    first = min(epochs, default=1)
    words = "training.history.span" if first > 1 else "training.history.length"
    return ctx.t(words, first=round(first, 2), last=round(last.epoch, 2))


def _against_the_test(ctx: Context, comparison: Comparison, histories: Mapping[str, History]) -> Text | None:
    """Returns whether the model with the best validation accuracy also leads on the test data."""
    values = {
        name: history.best.validation.get("accuracy")
        if history.best and history.held_out == "validation"
        else None
        for name, history in histories.items()
    }
    order, leaders = rising(values), best_on(comparison, comparison.metric)
    if len(order) < len(comparison.models) or values[order[-1]] == values[order[-2]] or not leaders:
        return None
    outcome = "agrees" if order[-1] in leaders else "differs"
    names = {"model": ctx.quoted(order[-1]), "leader": ctx.quoted_list(leaders)}
    return ctx.t(f"training.compared.{outcome}", metric=ctx.name(comparison.metric), **names)


def _widest_gap(history: History) -> list[Moment]:
    """Returns the best or the last epoch, whichever has the wider gap in accuracy, if either is wide."""
    moments = [moment for moment in (history.best, history.last) if moment and history.wide_gap]
    return sorted(moments, key=_accuracy_gap)[-1:]


def _accuracy_gap(moment: Moment) -> float:
    """Returns the training accuracy minus the validation accuracy, which is negative if either is missing."""
    return moment.training.get("accuracy", 0) - moment.validation.get("accuracy", 1)


def _best_epochs(
    ctx: Context, histories: Mapping[str, History], lasts: Mapping[str, Moment], writers: Mapping[str, Writer]
) -> Table:
    """Returns a row for each model: its epochs, its best one, and the values there."""
    held_out = {history.held_out for history in histories.values()}
    sides = {"training": "training", "validation": "test" if held_out == {"test"} else "validation"}
    if ctx.in_columns:
        del sides["training"]
    columns = [(key, side) for key in list(writers)[:_MOST_MEASURES] for side in sides]

    def row(name: str) -> Line:
        best = histories[name].best
        epochs = ctx.count_cell(lasts[name].epoch), ctx.count_cell(best.epoch) if best else DASH
        values = (getattr(best or lasts[name], side).get(key) for key, side in columns)
        written = (
            DASH if value is None else writers[key](value)
            for (key, _), value in zip(columns, values, strict=True)
        )
        return model_name(ctx, name), *epochs, *written

    heads = (
        ctx.t(f"training.compared.{sides[side]}", measure=_measure_name(ctx, key)).capitalised()
        for key, side in columns
    )
    has_no_best = any(histories[name].best is None for name in lasts)
    return ctx.table(
        "best-epochs",
        "training.compared.caption",
        ("compare.heads.model", "training.compared.epochs", "training.compared.best", *heads),
        map(row, lasts),
        ctx.t("training.history.best_note", data=ctx.t(f"training.history.data.{sides['validation']}")),
        ctx.t("training.compared.no_best") if has_no_best else None,
    )


def _curves(history: History) -> dict[str, Curves]:
    """Returns the loss, and the most telling metric if there is one."""
    metric = next((key for key in history.metrics if key in METRICS), None)
    return {"loss": history.loss} | ({metric: history.metrics[metric]} if metric else {})


def _number_writers(ctx: Context, keys: Iterable[str], moments: Sequence[Moment]) -> dict[str, Writer]:
    sides = [side for moment in moments for side in (moment.training, moment.validation)]
    return {
        key: writer(ctx, (side.get(key) for side in sides), percent=key != "loss" and METRICS[key].percent)
        for key in keys
    }


def _irregularity_sentences(ctx: Context, history: History) -> Iterator[Text]:
    if history.renumbered:
        yield ctx.t("training.history.renumbered")
    if history.diverged is not None:
        yield ctx.t("training.history.diverged", epoch=history.diverged)


def _measure_name(ctx: Context, key: str) -> Text:
    return ctx.t("training.history.loss") if key == "loss" else Text(ctx.name(key))


def _data_names(ctx: Context, history: History) -> dict[str, Text]:
    return {
        "training": ctx.t("training.history.data.training"),
        "validation": ctx.t(f"training.history.data.{history.held_out}"),
    }


def _curves_panel(ctx: Context, history: History, key: str, curves: Curves) -> Panel:
    series = []
    for tone, (side, label) in enumerate(_data_names(ctx, history).items()):
        if points := getattr(curves, side):
            x, y = zip(*points, strict=True)
            marked = len(points) <= _MOST_MARKED
            series.append(Series("joined" if marked else "line", x, y, str(label.capitalised()), tone))
    if best := history.best:
        name = ctx.t.plain("training.history.best_marker", epoch=round(best.epoch, 2))
        # A rising metric runs where the name would stand.
        series.append(Series("marker", [best.epoch], [], name if key == "loss" else ""))
    percent = key != "loss" and METRICS[key].percent
    title = _measure_name(ctx, key).capitalised() if key == "loss" else ctx.symbol(key)
    return Panel(
        Axis(ctx.t.plain("training.history.epoch"), whole=True), Axis(str(title), percent=percent), series
    )


def _epochs_table(
    ctx: Context, history: History, moments: dict[str, Moment], writers: dict[str, Writer]
) -> Table:
    heads = [
        ctx.t(f"training.history.{name}_head", epoch=round(shown.epoch, 2)) for name, shown in moments.items()
    ]
    if history.best == history.last:
        moments, heads = {"last": moments["last"]}, heads[1:]
    rows = []
    for (key, written), (side, data) in product(writers.items(), _data_names(ctx, history).items()):
        values = [getattr(moment, side).get(key) for moment in moments.values()]
        if any(value is not None for value in values):
            name = ctx.t("training.history.row", measure=_measure_name(ctx, key), data=data).capitalised()
            rows.append([name, *map(written, values)])
    caption = f"training.history.caption_{'both' if len(moments) > 1 else 'last'}"
    note = ctx.t("training.history.best_note", data=_data_names(ctx, history)["validation"])
    notes = [note] if len(moments) > 1 else []
    return ctx.table("training-epochs", caption, ["training.history.measure", *heads], rows, *notes)


def _course_sentences(
    ctx: Context, history: History, last: Moment, writers: dict[str, Writer], moments: Sequence[Moment]
) -> Iterator[Text]:
    """Yields what the loss did, and the metric on both sides at each of the `moments`."""
    best, loss, data = history.best, writers["loss"], _data_names(ctx, history)["validation"]
    if best is None or history.course is None:
        yield ctx.t("training.history.no_validation")
        return
    yield ctx.t(
        f"training.history.course.{history.course}",
        data=data,
        epoch=round(best.epoch, 2),
        lowest=loss(best.validation.get("loss")),
        final=loss(last.validation.get("loss")),
        before=loss(best.training.get("loss")),
        after=loss(last.training.get("loss")),
    )
    if history.course == "unclear":
        yield tagged("reading_aids", ctx.t("training.history.evidence"))
    for moment, (key, written) in product(moments, writers.items()):
        if key != "loss" and key in moment.training and key in moment.validation:
            yield ctx.t(
                "training.history.at_best",
                epoch=round(moment.epoch, 2),
                metric=ctx.name(key),
                training=written(moment.training[key]),
                validation=written(moment.validation[key]),
                data=data,
            )
    if "accuracy" in writers and (widest := _widest_gap(history)):
        # Whole points, since the rounded accuracies need not differ by the rounded gap.
        yield ctx.t("training.history.wide_gap", points=round(100 * _accuracy_gap(widest[0])))
    if history.held_out == "test":
        yield ctx.t("training.history.on_test")
