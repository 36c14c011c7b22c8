"""How the other columns moved between periods or samples."""

from collections.abc import Iterator, Sequence

from reportgen.charts.specs import Axis, Bars, BarSeries, Chart, Panel, Plot
from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Cell, Prose, Table
from reportgen.document.parts.dates import date_axis
from reportgen.document.parts.timeline import period_line, reference_in_words
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, ref
from reportgen.language.slices import condition_in_words
from reportgen.language.values import DECIMAL
from reportgen.results.drift import Drift, FeatureDrift
from reportgen.results.evaluation import Evaluation

_MOST_DESCRIBED = 4  # columns that get a sentence, and a place in the chart
_MOST_LISTED = 25
_MOST_SAMPLES_DRAWN = 8


@section("drift", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    if not evaluation.drift:
        return
    yield from ctx.topic("drift", "drift.section")
    for drift in evaluation.drift:
        yield from _between(ctx, evaluation, drift)
    if any(drift.drifted for drift in evaluation.drift):
        yield tagged("details", ctx.say("drift.section.caution"))


def _between(ctx: Context, evaluation: Evaluation, drift: Drift) -> Iterator[Block]:
    """Yields the account, table and chart of the drift between the periods, or between the samples."""
    words = f"drift.{drift.between}"
    if not drift.features:
        yield _nothing_compared(ctx, drift)
        return
    compared = drift.features[0].parts
    skipped = [name for name in drift.rows if name not in compared]
    timeline = evaluation.timeline if drift.between == "period" else None
    yield paragraph(
        ctx.t(
            f"{words}.compared",
            count=len(drift.features),
            parts=len(compared),
            names=ctx.quoted_list(compared),
            reference=reference_in_words(ctx, timeline) if timeline else ctx.quoted_list(drift.reference),
            rows=drift.reference_rows,
        ),
        ctx.t(f"{words}.skipped", count=len(skipped), names=skipped, fewest=drift.fewest_rows)
        if skipped
        else None,
        ctx.t("drift.section.passed_over", count=drift.passed_over) if drift.passed_over else None,
        ctx.t("drift.section.found" if drift.drifted else "drift.section.none", count=len(drift.drifted)),
        ctx.t("drift.section.first", count=_MOST_DESCRIBED) if len(drift.drifted) > _MOST_DESCRIBED else None,
    )
    if drift.drifted:
        yield Bullets([_sentences(ctx, evaluation, drift, one) for one in drift.drifted[:_MOST_DESCRIBED]])
    table = _table(ctx, drift)
    figure = ctx.figure(f"drift-{drift.between}-chart", f"{words}.chart", _chart(ctx, evaluation, drift))
    yield ctx.say("drift.section.shown", table=ref(table.key), figure=ref(figure.key))
    yield from tagged("details", [table, figure])


def _nothing_compared(ctx: Context, drift: Drift) -> Prose:
    """Returns the sentence that says why: too few rows, or no other columns."""
    if min(drift.reference_rows, max(drift.rows.values(), default=0)) < drift.fewest_rows:
        return ctx.say(f"drift.{drift.between}.too_few", fewest=drift.fewest_rows)
    return ctx.say("drift.section.no_columns")


def _sentences(ctx: Context, evaluation: Evaluation, drift: Drift, feature: FeatureDrift) -> Text:
    """Returns where the column drifted, what changed most, and whether it is also in a weak slice."""
    parts, peak = feature.drifted_in, feature.parts[feature.peak]
    sentences = [
        ctx.t(
            f"drift.{drift.between}.{'once' if len(parts) == 1 else 'often'}",
            column=feature.column,
            count=len(parts),
            first=parts[0],
            peak=feature.peak,
            psi=peak.psi,
        )
    ]
    if change := feature.change:
        condition = condition_in_words(ctx.t, change.condition)
        sentences.append(
            ctx.t("drift.section.change", condition=condition, before=change.before, after=change.after)
        )
    if change and peak.new_count == 1 and peak.new_categories == (change.condition.value,):
        sentences.append(ctx.t("drift.section.is_new"))
    elif peak.new_count:
        key = "new_named" if len(peak.new_categories) == peak.new_count else "new"
        names = ctx.quoted_list(peak.new_categories)
        sentences.append(
            ctx.t(f"drift.section.{key}", count=peak.new_count, names=names, share=peak.new_share)
        )
    slices = [
        str(number)
        for number, weak in enumerate(evaluation.slices, 1)
        if any(condition.column == feature.column for condition in weak.conditions)
    ]
    if slices:
        sentences.append(ctx.t("drift.section.weak", count=len(slices), slices=slices))
    return joined(sentences)


def _table(ctx: Context, drift: Drift) -> Table:
    """Returns a row for each column, with its figures in the period or sample where it moved most."""
    features, words = ctx.at_most(drift.features, _MOST_LISTED), f"drift.{drift.between}"
    peaks = [feature.parts[feature.peak] for feature in features]
    columns: dict[str, Sequence[Cell]] = {
        "drift.table.column": [text_cell(feature.column) for feature in features],
        f"{words}.head": [text_cell(feature.peak) for feature in features],
        "drift.table.psi": [ctx.cell(DECIMAL, peak.psi) for peak in peaks],
        "drift.table.drifted": [
            text_cell(ctx.t("drift.table.yes" if peak.drifted else "drift.table.no")) for peak in peaks
        ],
    }
    missing_in_reference = any(feature.missing_share for feature in features)
    if missing_in_reference or any(peak.missing_share for peak in peaks):
        columns["drift.table.missing_before"] = [ctx.share_cell(one.missing_share) for one in features]
        columns[f"{words}.missing"] = [ctx.share_cell(peak.missing_share) for peak in peaks]
    if any(peak.new_share for peak in peaks):
        columns["drift.table.new"] = [ctx.share_cell(peak.new_share) for peak in peaks]
    parts = [part for feature in features for part in feature.parts.values()]
    has_missing = missing_in_reference or any(part.missing_share for part in parts)
    notes = (
        ctx.t(f"{words}.note"),
        ctx.t("drift.table.test"),
        ctx.cut("drift.table.cut", features, drift.features),
        None if has_missing else ctx.t("drift.table.none_missing"),
        None if any(part.new_share for part in parts) else ctx.t("drift.table.none_new"),
    )
    rows = zip(*columns.values(), strict=True)
    return ctx.table(f"drift-{drift.between}", f"{words}.caption", columns, rows, *notes, align="ll")


def _chart(ctx: Context, evaluation: Evaluation, drift: Drift) -> Chart:
    """Returns the PSI of the columns that moved most: lines over several periods, and otherwise bars."""
    features, timeline = drift.features[:_MOST_DESCRIBED], evaluation.timeline
    names = list(features[0].parts)
    psi = {one.column: {name: part.psi for name, part in one.parts.items()} for one in features}
    axis = Axis("PSI", (0, max(0.3, *(1.05 * max(by_part.values()) for by_part in psi.values()))))
    if timeline and drift.between == "period" and len(names) > 1:
        lines = [period_line(ctx, timeline, psi[column].get, column, tone) for tone, column in enumerate(psi)]
        return Plot([Panel(date_axis(ctx), axis, lines)])
    names.sort(key=lambda name: all(name != one.peak for one in features))
    series = []
    for name in sorted(names[:_MOST_SAMPLES_DRAWN], key=list(drift.rows).index):
        values = [by_part[name] for by_part in psi.values()]
        series.append(BarSeries(name, values, [ctx.value(DECIMAL, value) for value in values]))
    return Bars(list(psi), series, Axis("PSI"))
