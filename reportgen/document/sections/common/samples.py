"""The same metrics on the training, validation, test and later samples."""

from collections.abc import Iterator

from reportgen.document.context import Context, paragraph, text_cell
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Cell, Table
from reportgen.document.parts.headline import main_keys
from reportgen.document.views import view_of
from reportgen.language.rich import Text, ref
from reportgen.language.terms import difference
from reportgen.language.values import DECIMAL
from reportgen.results.evaluation import Evaluation
from reportgen.results.samples import SampleSummary

_MOST_METRICS = 5
_MOST_TOLD = 4  # changes, in a sentence


@section("samples", Evaluation)
def write(ctx: Context, evaluation: Evaluation) -> Iterator[Block]:
    summary = evaluation.sample_summary
    if summary is None or len(evaluation.samples) < 2:
        return
    yield from ctx.topic("samples", "audit.samples")
    yield paragraph(
        ctx.t(
            "audit.samples.intro",
            table=ref("sample-metrics"),
            column=ctx.quoted(summary.column),
            count=len(evaluation.samples),
            sample=ctx.quoted(summary.headline),
        ),
        _changes_sentence(ctx, summary),
    )
    yield ctx.narrowed(_samples_table(ctx, evaluation, summary))


def _changes_sentence(ctx: Context, summary: SampleSummary) -> Text | None:
    changes = [
        ctx.t(
            "audit.samples.change",
            change=ctx.estimate(difference(summary.metric), standing.change),
            sample=ctx.quoted(name),
        )
        for name, standing in summary.samples.items()
        if standing.change and standing.change.value is not None
    ]
    if not 0 < len(changes) <= _MOST_TOLD:
        return None
    words = {"reference": ctx.quoted(summary.reference), "metric": ctx.name(summary.metric)}
    return ctx.t("audit.samples.changes", changes=ctx.t.listing(changes), **words)


def _samples_table(ctx: Context, evaluation: Evaluation, summary: SampleSummary) -> Table:
    wanted = list(dict.fromkeys([summary.metric, *main_keys(ctx, evaluation)]))
    keys = ctx.at_most(wanted, min(_MOST_METRICS, ctx.room.metric_columns - 1))
    standings = summary.samples.values()
    shifts = [
        key for key in ("psi", "truth_psi") if any(getattr(sample, key) is not None for sample in standings)
    ]
    view = view_of(evaluation)
    label = view.positive(evaluation)

    def row(name: str, sample: Evaluation) -> Iterator[Cell]:
        yield text_cell(name).bolded(name == summary.headline)
        yield ctx.count_cell(sample.n)
        if label is not None:
            yield view.positives_cell(ctx, sample, label)
        yield from (ctx.cell(key, sample.metrics.get(key), interval=True) for key in keys)
        yield from (ctx.cell(DECIMAL, getattr(summary.samples[name], key)) for key in shifts)

    heads: list[str | Text] = ["audit.samples.sample", "rows"]
    if label is not None:
        heads.append("audit.selection.positives")
    heads += [*map(ctx.symbol, keys), *(f"audit.samples.{key}" for key in shifts)]
    notes = (
        ctx.t("report.metrics.others_note"),
        ctx.t("audit.samples.note", reference=ctx.quoted(summary.reference)) if shifts else None,
        ctx.t("audit.samples.note_scores") if "psi" in shifts else None,
    )
    rows = (row(name, sample) for name, sample in evaluation.samples.items())
    return ctx.table("sample-metrics", "audit.samples.caption", heads, rows, *notes)
