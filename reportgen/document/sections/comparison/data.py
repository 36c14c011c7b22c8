"""What each model was tested on, how the rows were paired, and how the test sets differ."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Bullets, Cell, Prose, Table
from reportgen.document.parts.pairs.model_pair import ModelPair, model_name, model_pairs, pairs_table
from reportgen.document.parts.reading import weighting
from reportgen.document.parts.scenarios import left_to_experiment
from reportgen.document.selecting import selected, tagged
from reportgen.document.views import view_of
from reportgen.language.rich import Text, ref
from reportgen.language.terms import DASH
from reportgen.language.values import DECIMAL
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Source
from reportgen.study.shift import psi_band

_MOST_NOTES = 12
_MOST_NAMED = 8
_SAME_ROWS = ("table", "id", "position")


@section("data", Comparison)
def write(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    pairs = model_pairs(comparison)
    yield ctx.heading("data", "report.data.heading")
    sizes = sorted(model.n for model in comparison.models.values())
    designed = left_to_experiment(ctx, comparison)  # and the design says which rows are shared
    are_alike = sizes[0] == sizes[-1]
    are_paired = not comparison.candidates and all(pair.pairing in _SAME_ROWS for pair in comparison.pairs)
    if designed:
        sentence = "runs_alike" if are_alike else "runs"
    elif are_alike and are_paired and ctx.keeps("narrative"):
        sentence = "same_rows"
    else:
        sentence = "rows" if are_alike else "rows_differ"
    is_named = comparison.experiment is None and len(sizes) <= _MOST_NAMED
    named = ctx.t("compare.data.models", models=ctx.quoted_list(comparison.models)) if is_named else None
    opening = paragraph(
        tagged("narrative", named),
        ctx.t(f"compare.data.{sentence}", count=len(sizes), fewest=sizes[0], most=sizes[-1]),
        *(() if designed or sentence == "same_rows" else _pairing_sentences(ctx, comparison, pairs)),
        _folds_sentence(ctx, comparison),
        *weighting(ctx, pairs[0].models[0]),
        *_dropped_rows_sentences(ctx, comparison),
        tagged("sources", ctx.t("compare.data.intro", table=ref("sources"))),
    )
    rest = selected(
        ctx, [tagged("sources", _sources_table(ctx, comparison)), *_reading_notes(ctx, comparison)]
    )
    rest += view_of(pairs[0].models[0]).test_set_blocks(ctx, comparison)
    while rest and isinstance(following := rest[0], Prose):  # each is too short to stand alone
        opening, rest = paragraph(opening.text, following.text), rest[1:]
    yield from (opening, *rest)
    if not designed:
        yield from _shift_subsection(ctx, [model_pair for model_pair in pairs if model_pair.pair.shift])


def _folds_sentence(ctx: Context, comparison: Comparison) -> Text | None:
    """Returns that the rows are those of a cross-validation, if every model has as many folds."""
    count, *others = {len(model.folds) for model in comparison.models.values()}
    return ctx.t("report.data.folded", count=count) if count and not others else None


def _pairing_sentences(ctx: Context, comparison: Comparison, pairs: Sequence[ModelPair]) -> Iterator[Text]:
    examples: dict[str, ModelPair] = {}
    for model_pair in pairs:
        examples.setdefault(model_pair.pair.pairing, model_pair)
    several_sets = comparison.experiment and any(comparison.experiment.test_sets)
    if several_sets and "no_rows" not in examples:
        yield ctx.t("compare.pairing.runs")
    else:
        for kind, model_pair in examples.items():
            if len(examples) > 1 or several_sets:
                yield ctx.t("compare.pairing.among", **model_pair.names(ctx))
            yield ctx.t(f"compare.pairing.{kind}")


def _dropped_rows_sentences(ctx: Context, comparison: Comparison) -> Iterator[Text]:
    dropped: dict[int, list[str]] = {}
    for name, model in comparison.models.items():
        if model.source and model.source.rows_dropped:
            dropped.setdefault(model.source.rows_dropped, []).append(name)
    for count, names in dropped.items():
        yield ctx.t("compare.data.dropped", model=ctx.quoted_list(names), count=count)


def _sources_table(ctx: Context, comparison: Comparison) -> Table:
    def described(model: Evaluation) -> dict[str, Text]:
        if (source := model.source) is None:
            return {}
        files = [] if ctx.anonymous else [file.name for file in source.files]
        items = {"file": files} | {
            role: list(source.columns.get(role, ())) for role in ("truth", "pred", "score")
        }
        texts = {role: ctx.t.listing(names) for role, names in items.items() if names}
        if derived := view_of(model).derived_predictions(ctx, model):
            texts["pred"] = derived
        return texts

    task = next(iter(comparison.models.values())).task
    sources = {name: described(model) for name, model in comparison.models.items()}
    roles = [
        role
        for role in ("file", "truth", "pred", "score")
        if any(role in described_model for described_model in sources.values())
    ]
    # What is the same for every model is said once, under the table.
    shared = {
        role: text
        for role, text in next(iter(sources.values())).items()
        if all(described_model.get(role) == text for described_model in sources.values())
    }
    roles = [role for role in roles if role not in shared]
    rows = (
        (model_name(ctx, name), *(sources[name].get(role, DASH) for role in roles), ctx.count_cell(model.n))
        for name, model in comparison.models.items()
    )
    heads: list[str | Text] = [
        "compare.heads.model",
        *(ctx.worded(task, f"report.reading.{role}") for role in roles),
        "rows",
    ]
    notes = [
        ctx.t("compare.data.shared", item=ctx.worded(task, f"report.reading.{role}"), value=text)
        for role, text in shared.items()
    ]
    return ctx.table("sources", "compare.data.caption", heads, rows, *notes, align="l" * (len(heads) - 1))


def _reading_notes(ctx: Context, comparison: Comparison) -> Iterator[Block]:
    """Yields the decisions made while reading, each once."""
    notes: dict[Text, dict[str, None]] = {}
    for name, model in comparison.models.items():
        source = model.source or Source()
        # The table of sources shows which column is whose.
        shown = tuple(note for note in source.notes if note.code != "pred_by_values")
        for note in ctx.notes(replace(source, notes=shown)):
            notes.setdefault(note, {})[name] = None
    if ctx.keeps("narrative"):
        yield paragraph(*(text for text, names in notes.items() if len(names) == len(comparison.models)))
        return
    items = []
    for text, names in notes.items():
        is_of_all = len(names) == len(comparison.models)
        items.append(
            text if is_of_all else ctx.t("compare.of_model", model=ctx.t.listing(list(names)), title=text)
        )
    if items:
        yield Bullets(ctx.at_most(items, _MOST_NOTES))


def _shift_subsection(ctx: Context, pairs: Sequence[ModelPair]) -> Iterator[Block]:
    def cells(model_pair: ModelPair) -> list[Cell]:
        assert model_pair.pair.shift
        return [
            ctx.cell(DECIMAL, model_pair.pair.shift.classes),
            ctx.cell(DECIMAL, model_pair.pair.shift.scores),
        ]

    if not pairs:
        return
    widest = max(model_pair.pair.shift.classes for model_pair in pairs if model_pair.pair.shift)
    if ctx.is_chapter and psi_band(widest) == "small":
        return  # one more index to defend, with nothing to show
    yield from ctx.topic("test-set-shift", "compare.shift", 2)
    yield ctx.say(
        "compare.shift.intro", table=ref("shift"), psi=widest, size=ctx.t(f"compare.shift.{psi_band(widest)}")
    )
    heads = "compare.shift.classes", "compare.shift.scores"
    yield pairs_table(ctx, "shift", "compare.shift.caption", pairs, heads, cells, ctx.t("compare.shift.note"))
