"""The scores of multilabel data, one label at a time: calibration, losses and thresholds."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.charts.specs import Axis, Panel, Plot, Series
from reportgen.document.context import Context, Heads, TableRows, known, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Figure
from reportgen.language.names import shortened
from reportgen.language.rich import Text, ref
from reportgen.language.values import THRESHOLD
from reportgen.stats.intervals import effective_n_of
from reportgen.tasks.classification.parts.classes import REPORTED, by_class
from reportgen.tasks.classification.results.calibration import CalibrationBin
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.multilabel import LabelCalibration, LabelThresholds

_MEANS = ("brier", "log_loss", "ece")
_MOST_LINES = 6
_FEWEST_IN_A_BIN = 5


@section("labels", Classification)
def write(ctx: Context, evaluation: Classification) -> Iterator[Block]:
    unasked = ctx.unasked or not ctx.abridged
    if evaluation.label_calibration and unasked:
        yield from _calibration_section(ctx, evaluation, evaluation.label_calibration)
    asked = [tuning for tuning in evaluation.label_thresholds if tuning.rule != "best_f1"]
    if wanted := asked or (evaluation.label_thresholds if unasked else ()):
        yield from ctx.topic("label-thresholds", "labels.thresholds")
        for tuning in wanted:
            yield from _thresholds_table(ctx, evaluation, tuning)
        yield from ctx.teach("labels.thresholds.misleads")


def _labels_shown(
    ctx: Context, evaluation: Classification, labels: Sequence[str], first: Sequence[str] = ()
) -> Sequence[str]:
    """Returns all the labels if they fit, or else those in `first` and the commonest."""
    if len(labels) <= ctx.room.classes:
        return labels
    commonest = sorted(labels, key=lambda label: (label not in first, -evaluation.per_class[label].support))
    return commonest[: ctx.room.weakest_classes]


def _calibration_section(
    ctx: Context, evaluation: Classification, calibration: LabelCalibration
) -> Iterator[Block]:
    metrics, results = evaluation.metrics, evaluation.per_class
    faults = {
        "too_high": calibration.too_high,
        "too_low": calibration.too_low,
        "off_slope": calibration.off_slope,
    }
    off = [label for labels in faults.values() for label in labels]
    floor = evaluation.baseline.metrics if evaluation.baseline else {}
    yield from ctx.topic("label-probabilities", "labels.calibration")
    yield paragraph(
        ctx.t("labels.calibration.intro", table=ref("label-calibration")),
        ctx.t("labels.calibration.means", **{key: ctx.estimate(key, metrics[key]) for key in _MEANS}),
        ctx.t("labels.calibration.baseline", **{key: ctx.number(key, floor.get(key)) for key in _MEANS[:2]}),
    )
    keys = ["observed_expected", "calibration_slope", *_MEANS]
    if ctx.room.narrow:
        keys.remove("calibration_slope")
    labels = _labels_shown(ctx, evaluation, list(calibration.expected), off)
    rows: TableRows = (
        (
            label,
            ctx.count_cell(results[label].support),
            ctx.count_cell(calibration.expected[label]),
            *(ctx.cell(key, results[label].metrics.get(key), interval=key not in _MEANS) for key in keys),
        )
        for label in labels
    )
    heads: Heads = (
        "label",
        "labels.calibration.observed",
        "labels.calibration.expected",
        *map(ctx.symbol, keys),
    )
    means = [ctx.cell(key, metrics[key]) if key in _MEANS else Text() for key in keys]
    yield ctx.table(
        "label-calibration",
        "labels.calibration.caption",
        heads,
        rows,
        ctx.t("labels.calibration.note"),
        ctx.cut(
            "labels.calibration.cut_off" if off else "labels.calibration.cut", labels, calibration.expected
        ),
        footer=[[ctx.t("labels.calibration.mean"), Text(), Text(), *means]],
    )
    verdicts = [
        ctx.t(f"labels.calibration.{fault}", labels=ctx.quoted_list(faulty), count=len(faulty))
        for fault, faulty in faults.items()
        if faulty
    ]
    rest = "others" if off else "none_off"
    yield paragraph(*verdicts, ctx.t(f"labels.calibration.{rest}") if len(off) < len(results) else None)
    if drawn := _drawable_bins(evaluation, calibration):
        yield paragraph(
            ctx.t("labels.calibration.chart", figure=ref("label-reliability"), fewest=_FEWEST_IN_A_BIN),
            ctx.cut("labels.calibration.chart_cut", drawn, results),
        )
        yield _reliability_diagram(ctx, drawn)
    yield from ctx.teach("labels.calibration.misleads")


def _drawable_bins(
    evaluation: Classification, calibration: LabelCalibration
) -> dict[str, list[CalibrationBin]]:
    """Returns the commonest labels that have a line to draw."""
    commonest = sorted(calibration.bins, key=lambda label: -evaluation.per_class[label].support)
    lines = (
        (
            label,
            [part for part in calibration.bins[label] if effective_n_of(part.observed) >= _FEWEST_IN_A_BIN],
        )
        for label in commonest
    )
    return dict([(label, bins) for label, bins in lines if len(bins) > 1][:_MOST_LINES])


def _reliability_diagram(ctx: Context, labels: Mapping[str, Sequence[CalibrationBin]]) -> Figure:
    series = [
        Series(
            "joined",
            [part.expected for part in bins],
            [known(part.observed.value) for part in bins],
            shortened(label),
            tone,
        )
        for tone, (label, bins) in enumerate(labels.items())
    ]
    series.append(Series("guide", (0, 1), (0, 1), ctx.t.plain("audit.calibration.perfect")))
    x, y = (Axis(ctx.t.plain(f"labels.calibration.{name}"), (0, 1)) for name in ("stated", "share"))
    chart = Plot([Panel(x, y, series)], square=True)
    return ctx.figure("label-reliability", "labels.calibration.chart", chart, labels=ctx.quoted_list(labels))


def _thresholds_table(ctx: Context, evaluation: Classification, tuning: LabelThresholds) -> Iterator[Block]:
    name = f"label-thresholds-{tuning.rule.replace('_', '-')}"
    rule = ctx.t(
        f"labels.thresholds.rules.{tuning.rule}",
        target=tuning.target,
        cost_fp=tuning.cost_fp,
        cost_fn=tuning.cost_fn,
    )
    if not tuning.cuts:
        yield ctx.say("labels.thresholds.none", rule=rule)
        return
    lacking = [label for label in evaluation.per_class if label not in tuning.cuts]
    now = evaluation.metrics.get("f1_macro")
    yield paragraph(
        ctx.t("labels.thresholds.intro", table=ref(name), rule=rule),
        ctx.t(
            "labels.thresholds.macro",
            tuned=ctx.number("f1_macro", tuning.f1_macro),
            now=ctx.number("f1_macro", now.value),
        )
        if now
        else None,
        ctx.t("labels.thresholds.lacking", labels=ctx.quoted_list(lacking), count=len(lacking))
        if lacking
        else None,
        ctx.t("labels.thresholds.optimistic"),
    )
    labels, as_evaluated = _labels_shown(ctx, evaluation, list(tuning.cuts)), by_class(evaluation, "f1")
    rows: TableRows = (
        (
            label,
            ctx.count_cell(evaluation.per_class[label].support),
            ctx.cell(THRESHOLD, tuning.cuts[label].threshold),
            *(ctx.cell(key, tuning.cuts[label].metrics.get(key)) for key in REPORTED),
            ctx.cell("f1", as_evaluated[label]),
        )
        for label in labels
    )
    heads: Heads = (
        *("label", "labels.calibration.observed", "audit.thresholds.threshold"),
        *map(ctx.title, REPORTED),
        "labels.thresholds.as_evaluated",
    )
    notes = ctx.t("labels.thresholds.note"), ctx.cut("labels.calibration.cut", labels, tuning.cuts)
    yield ctx.table(name, ctx.t("labels.thresholds.caption", rule=rule), heads, rows, *notes)
