"""What a combined document says of all its experiments: at its start, and in its closing summary."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportgen.contract.registry import METRICS, task_of
from reportgen.document import front
from reportgen.document.combining.parts import Part
from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Callout, Cell, Table
from reportgen.document.model.rewriting import without_columns
from reportgen.document.parts.model_names import with_printed_names
from reportgen.document.parts.pairs.model_pair import model_pairs
from reportgen.document.parts.scenarios import shared_settings
from reportgen.document.selecting import tagged
from reportgen.language.rich import Text, joined, literal, ref
from reportgen.language.terms import DASH
from reportgen.results.base import Estimate
from reportgen.results.comparison import Comparison
from reportgen.storage.stored import Stored
from reportgen.study.standing import comparable, main_metric, ranks

_TABLE = "experiments"
_MODEL_COLUMN, _FIRST_METRIC_COLUMN = 1, 3
_MOST_WITH_INTERVALS = 2  # columns, on the page of a thesis


class TestSet(NamedTuple):
    """The experiments whose results may be set against each other."""

    number: int
    parts: list[Part]

    def best(self, key: str) -> list[Part]:
        """Returns those with the best value of a metric. Empty unless two or more have a value."""
        parts = [part for part in self.parts if _leader_estimate(part, key)]
        places = ranks([part.leader for part in parts], key)
        if sum(place is not None for place in places) < 2:
            return []
        return [part for part, place in zip(parts, places, strict=True) if place == 1]


def _leader_estimate(part: Part, key: str) -> Estimate | None:
    """Returns the best model's metric, unless it has none or it means nothing for that model."""
    return part.leader.metrics.get(key) if task_of(part.leader).is_telling(part.leader, key) else None


def model_name(ctx: Context, result: Stored) -> str:
    """Returns the name of a result's one model, if it has one. A chapter names no file."""
    if ctx.keeps("narrative") or isinstance(result, Comparison) or result.run is None:
        return front.given_name(result)
    return "" if result.run.model == "model" else result.run.model


def opening(ctx: Context, parts: Sequence[Part]) -> Iterator[Block]:
    """Yields the verdict on every part's requirements, and the sentence that names the experiments."""
    if any(part.result.gates for part in parts):
        failed = any(part.failed_gates for part in parts)
        verdict = Callout(
            "critical" if failed else "info",
            ctx.t("audit.gates.fail" if failed else "audit.gates.pass"),
            ctx.t("combine.verdict.failed" if failed else "screen.verdict.passed"),
            _requirements(ctx, parts),
            verdict=True,
        )
        yield tagged("run_notes", verdict)
    names = _quoted_headings(ctx, parts)
    yield ctx.say("combine.opening", count=len(parts), names=names, table=ref(_TABLE))


def closing(ctx: Context, parts: Sequence[Part]) -> Iterator[Block]:
    """Yields the closing summary: a table of all experiments, and what may be concluded from it."""
    test_sets = _test_sets(parts)
    yield ctx.heading("closing", "combine.closing.heading")
    compared = any(isinstance(part.result, Comparison) for part in parts)
    yield paragraph(
        ctx.t("combine.closing.intro", table=ref(_TABLE)),
        ctx.t("combine.closing.leaders") if compared else None,
    )
    yield _experiments_table(ctx, parts, test_sets)
    yield paragraph(*_leads(ctx, parts), *_comparisons(ctx, test_sets))
    if reservations := joined([_requirements(ctx, parts), *_serious_findings(ctx, parts)]):
        yield paragraph(reservations)
    if ctx.attaches and any(part.ctx.record for part in parts):
        yield ctx.say("combine.closing.attached")


def _test_sets(parts: Sequence[Part]) -> list[TestSet]:
    """Returns the parts by test set. One whose test set is unknown stands alone."""
    test_sets: list[TestSet] = []
    for part in parts:
        shared = next((known for known in test_sets if comparable(known.parts[0].leader, part.leader)), None)
        if shared:
            shared.parts.append(part)
        else:
            test_sets.append(TestSet(len(test_sets) + 1, [part]))
    return test_sets


def _judged_by(parts: Sequence[Part]) -> list[str]:
    """Returns the metrics that judge these experiments."""
    return list(dict.fromkeys(main_metric(part.result) for part in parts))


def _experiments_table(ctx: Context, parts: Sequence[Part], test_sets: Sequence[TestSet]) -> Table:
    keys = _judged_by(parts)
    # Readers look for the first headline metric, such as accuracy, where every experiment has it.
    usual = [
        key for key in parts[0].leader.headline[:1] if all(_leader_estimate(part, key) for part in parts)
    ]
    # An experiment with no F1 of one class is not left with a dash alone: it has macro F1.
    lacking = [(part, METRICS[key].base) for part in parts for key in keys if key not in part.leader.metrics]
    akin = [key for part, base in lacking for key in part.leader.headline if METRICS[key].base == base]
    keys = list(dict.fromkeys([*usual, *keys, *akin]))
    test_set_of = {part.number: test_set for test_set in test_sets for part in test_set.parts}
    rows = [_experiment_row(ctx, part, test_set_of[part.number], keys) for part in parts]
    heads: list[str | Text] = [f"combine.heads.{name}" for name in ("experiment", "model", "test_set")]
    heads += map(ctx.symbol, keys)
    if any(part.result.gates for part in parts):
        heads.append("combine.heads.requirements")
        rows = [[*row, _gates_cell(ctx, part)] for row, part in zip(rows, parts, strict=True)]
    has_intervals = any(cell.beneath for row in rows for cell in row[_FIRST_METRIC_COLUMN:])
    has_gaps = not all(_leader_estimate(part, key) for part in parts for key in keys)
    has_best = any(test_set.best(key) for test_set in test_sets for key in keys)
    table = ctx.table(
        _TABLE,
        "combine.closing.caption",
        heads,
        rows,
        ctx.t("combine.notes.intervals") if has_intervals else None,
        ctx.t("combine.notes.test_sets"),
        ctx.t("combine.notes.dash") if has_gaps else None,
        ctx.t("combine.notes.bold") if has_best else None,
        ctx.t("combine.notes.folds") if any(part.leader.folds for part in parts) else None,
        align="lll",
    )
    is_named = any(_leader_name(ctx, part) not in ("", part.heading) for part in parts)
    if not is_named:
        return without_columns(table, [_MODEL_COLUMN])
    return ctx.narrowed(table) if ctx.in_columns else table


def _leader_name(ctx: Context, part: Part) -> str:
    result = with_printed_names(part.ctx, part.result)
    if not isinstance(result, Comparison):
        return model_name(ctx, result)
    best = result.ranking[0]
    return ", ".join([*(setting for setting in shared_settings(result) if setting not in best), best])


def _experiment_row(ctx: Context, part: Part, test_set: TestSet, keys: Sequence[str]) -> list[Cell]:
    cells = [
        Cell(literal(part.heading)),
        Cell(literal(_leader_name(ctx, part) or DASH)),
        Cell(literal(_letters(test_set.number)), ctx.t("combine.size", n=part.leader.n)),
    ]
    # Each part has printed its intervals. Here they must not shrink the type.
    is_crowded = ctx.in_columns or (ctx.is_chapter and len(keys) > _MOST_WITH_INTERVALS)
    for key in keys:
        is_best = any(best is part for best in test_set.best(key))
        cells.append(ctx.cell(key, _leader_estimate(part, key), interval=not is_crowded).bolded(is_best))
    return cells


def _letters(number: int) -> str:
    """Returns A for 1, Z for 26 and AA for 27."""
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def _gates_cell(ctx: Context, part: Part) -> Cell:
    if not part.result.gates:
        return Cell(literal(DASH))
    failed = part.failed_gates > 0
    return Cell(ctx.t("audit.gates.fail" if failed else "audit.gates.pass"), failed=failed)


def _leads(ctx: Context, parts: Sequence[Part]) -> Iterator[Text]:
    """Yields in which comparisons the best model is shown to beat the runner-up, and in which it is not."""
    outcomes: dict[str, list[Part]] = {"clear_lead": [], "unclear_lead": []}
    for part in parts:
        if isinstance(part.result, Comparison) and (pair := model_pairs(part.result)[0]).verdict(ctx):
            outcomes["clear_lead" if pair.shown else "unclear_lead"].append(part)
    for outcome, alike in outcomes.items():
        if alike:
            yield ctx.t(f"combine.closing.{outcome}", names=_quoted_headings(ctx, alike))


def _comparisons(ctx: Context, test_sets: Sequence[TestSet]) -> Iterator[Text]:
    """Yields which experiment does best on each shared test set, and that no others are compared."""
    shared = [test_set for test_set in test_sets if len(test_set.parts) > 1]
    for test_set in shared:
        names = _quoted_headings(ctx, test_set.parts)
        yield ctx.t("combine.closing.shared", names=names, test_set=_letters(test_set.number))
        yield from _winners(ctx, test_set)
    if shared:
        yield ctx.t("combine.closing.untested")
    if len(test_sets) > 1:
        yield ctx.t("combine.closing.others_apart" if shared else "combine.closing.all_apart")


def _winners(ctx: Context, test_set: TestSet) -> Iterator[Text]:
    """Yields which experiments on one test set are best on which metrics, or that all are level."""
    keys_won: dict[Text, list[str]] = {}
    for key in _judged_by(test_set.parts):
        if best := test_set.best(key):
            keys_won.setdefault(_quoted_headings(ctx, best), []).append(key)
    for names, keys in keys_won.items():
        sentence = "level" if names == _quoted_headings(ctx, test_set.parts) else "best"
        yield ctx.t(f"combine.closing.{sentence}", metrics=ctx.names(keys), names=names)


def _requirements(ctx: Context, parts: Sequence[Part]) -> Text:
    """Returns where requirements fail, where they are met, and where none were set. Empty if none were."""
    if not any(part.result.gates for part in parts):
        return Text()
    sentences = [
        ctx.t("combine.verdict.failed_in", name=ctx.quoted(part.heading), failed=part.failed_gates)
        for part in parts
        if part.failed_gates
    ]
    if passed := [part for part in parts if part.result.gates and not part.failed_gates]:
        sentences.append(ctx.t("combine.verdict.passed_in", names=_quoted_headings(ctx, passed)))
    if ungated := [part for part in parts if not part.result.gates]:
        sentences.append(ctx.t("combine.verdict.none_in", names=_quoted_headings(ctx, ungated)))
    concerns = sum(finding.severity != "info" for part in parts for finding in part.result.findings)
    if concerns and not any(part.failed_gates for part in parts):  # a pass must not read as "all is well"
        sentences.append(tagged("run_notes", ctx.t("report.concerns.despite_pass", count=concerns)))
    return joined(sentences)


def _serious_findings(ctx: Context, parts: Sequence[Part]) -> Iterator[Text]:
    if troubled := [part for part in parts if any(f.severity == "critical" for f in part.result.findings)]:
        yield ctx.t("combine.closing.serious", names=_quoted_headings(ctx, troubled))


def _quoted_headings(ctx: Context, parts: Sequence[Part]) -> Text:
    return ctx.t.listing([ctx.quoted(part.heading) for part in parts], whole=True)
