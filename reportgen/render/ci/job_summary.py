"""A result in a few lines of Markdown, for a job summary or a pull request."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell
from reportgen.document.parts.gates import gate_outcome, gate_remarks, gate_remedies, gate_subject
from reportgen.document.parts.headline import headline_cells, headline_table
from reportgen.language.names import shortened
from reportgen.language.rich import Text, joined, literal
from reportgen.language.terms import DASH, difference
from reportgen.render.ci.wording import context_for, gates_status, short_amount, tags_of
from reportgen.render.markdown import escaped, rich
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.settings import Presentation
from reportgen.storage.stored import Stored, models_of
from reportgen.study import standing

_MOST_FINDINGS = 6
_MOST_MODELS = 20


def summary(result: Stored, baseline: Stored | None, settings: Presentation) -> str:
    """Returns a result's figures, gates and findings as Markdown, with its change since any `baseline`."""
    ctx = context_for(settings, models_of(result).values())
    earlier = _baselines_by_model(result, baseline)
    if isinstance(result, Comparison):
        figures = [*_comparison_table(ctx, result, earlier), *_verdict(ctx, result)]
    else:
        figures = [_metrics_table(ctx, result, next(iter(earlier.values()), None))]
    parts = [
        *_heading(ctx, result, settings.document.title),
        *figures,
        *(_baseline_notes(ctx, result, earlier) if baseline else ()),
        *_gates(ctx, result),
        *_findings(ctx, result),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _baselines_by_model(result: Stored, baseline: Stored | None) -> Mapping[str, Evaluation]:
    """Returns each model's baseline: the only one there is, or else the model of its name."""
    names = models_of(result)
    if baseline is None or isinstance(baseline, Evaluation):
        return dict.fromkeys(names, baseline) if baseline else {}
    return {name: baseline.models[name] for name in names if name in baseline.models}


def _heading(ctx: Context, result: Stored, title: str | None) -> Iterator[str]:
    run = result.run
    name = title or (run and shortened(run.model, 120)) or ctx.t("report.title")
    yield f"### {_plain(name)}"
    facts = [ctx.t("site.rows", n=result.n)] if isinstance(result, Evaluation) else []
    if run:
        names = {"dataset": run.dataset, "run": run.label}
        facts += [ctx.t(f"report.{key}", name=name) for key, name in names.items() if name]
        facts += map(literal, tags_of(run))
    yield " · ".join(map(_plain, facts))


def _metrics_table(ctx: Context, evaluation: Evaluation, before: Evaluation | None) -> str:
    keys = standing.shown_metrics(evaluation, ctx.metric)
    table = headline_table(ctx, evaluation, keys)
    # Here "baseline" is an earlier result, so the column of the naive baseline is left out.
    heads = [cell.text for cell in table.header[0][:3]]
    rows = [[_plain(row[0].text), *_markdown_cells(row[1:3])] for row in table.rows]
    if before and standing.comparable(before, evaluation):
        heads += [ctx.t("site.heads.before"), ctx.t("site.heads.change")]
        rows = [
            row + _change_cells(ctx, key, before, evaluation) for key, row in zip(keys, rows, strict=True)
        ]
    return _table(heads, rows)


def _comparison_table(ctx: Context, result: Comparison, earlier: Mapping[str, Evaluation]) -> Iterator[str]:
    """Yields the table of models, in the order given; of very many, the best and the gated one."""
    models = result.models
    if len(models) > _MOST_MODELS:
        judged = [standing.on_trial(result)] if result.gates else []
        models = {name: models[name] for name in (*result.ranking[: _MOST_MODELS // 2], *judged)}
    key = standing.main_metric(result, ctx.metric)
    changes = any(standing.comparable(before, result.models[name]) for name, before in earlier.items())
    rows = []
    for name, model in models.items():
        row = [
            _plain(shortened(name, among=models)),
            *_markdown_cells(headline_cells(ctx, key, standing.estimate_of(model, key))),
        ]
        rows.append([*row, *_change_cells(ctx, key, earlier.get(name), model)] if changes else row)
    heads = [ctx.t("site.heads.model"), ctx.title(key), ctx.t("report.heads.interval")]
    yield _table(heads + ([ctx.t("site.heads.before"), ctx.t("site.heads.change")] if changes else []), rows)
    if len(models) < len(result.models):
        yield _plain(ctx.t("site.summary.cut", shown=len(models), total=len(result.models)))


def _verdict(ctx: Context, comparison: Comparison) -> Iterator[str]:
    """Yields the sentence that says whether the leader beats the runner-up."""
    first, second = comparison.ranking[:2]
    if verdict := comparison.pair(first, second).verdict:
        leader, other = (second, first) if verdict.better == second else (first, second)
        key = "site.summary.leads" if verdict.better else "site.summary.level"
        names = {"leader": ctx.quoted(leader), "other": ctx.quoted(other)}
        yield _plain(ctx.t(key, metric=ctx.name(comparison.metric), p=verdict.p_holm, **names))


def _markdown_cells(cells: Sequence[Cell]) -> list[str]:
    return [rich(cell.text) for cell in cells]


def _change_cells(ctx: Context, key: str, before: Evaluation | None, after: Evaluation) -> list[str]:
    """Returns two cells: the baseline's value, and the change since."""
    if not before or not (moved := standing.change(key, before, after)):
        return [DASH, DASH]
    amount = str(short_amount(ctx, difference(key), moved.value))
    verdict = "" if moved.verdict == "unclear" else f" **{_plain(ctx.t(f'site.change.{moved.verdict}'))}**"
    return [_plain(ctx.value(key, before.metrics[key].value)), amount + verdict]


def _baseline_notes(ctx: Context, result: Stored, earlier: Mapping[str, Evaluation]) -> Iterator[str]:
    models = models_of(result)
    same = [standing.comparable(before, models[name]) for name, before in earlier.items()]
    if not earlier:
        yield _plain(ctx.t("site.summary.no_counterpart"))
    if not all(same):
        yield _plain(ctx.t("site.summary.other_test_set"))
    if any(same):
        yield f"<sub>{_plain(ctx.t('site.change.note'))}</sub>"


def _gates(ctx: Context, result: Stored) -> Iterator[str]:
    if not result.gates:
        return
    yield f"**{_plain(ctx.t('site.heads.gates'))}:** {_plain(gates_status(ctx, result.gates))}"
    lines = []
    for gate in result.gates:
        value = gate_outcome(ctx, gate, result)
        lines.append(f"- {'✓' if gate.passed else '✗'} {_plain(gate.expression)} ({_plain(value)})")
    yield "\n".join(lines)
    remarks = gate_remarks(ctx, result.gates) + gate_remedies(ctx, result.gates)
    yield rich(joined([*remarks, gate_subject(ctx, result)]))


def _findings(ctx: Context, result: Stored) -> Iterator[str]:
    if not result.findings:
        return
    yield f"**{_plain(ctx.t('report.findings.heading'))}**"
    lines = []
    for finding in result.findings[:_MOST_FINDINGS]:
        title, text = map(_plain, ctx.finding(finding, result))
        lines.append(f"- {_plain(ctx.t(f'report.findings.{finding.severity}'))}: **{title}.** {text}")
    if left := len(result.findings) - len(lines):
        lines.append(f"- {_plain(ctx.t('report.findings.more', count=left))}")
    yield "\n".join(lines)


def _table(heads: Sequence[Text], rows: Sequence[Sequence[str]]) -> str:
    rule = [":--", *["--:"] * (len(heads) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (list(map(_plain, heads)), rule, *rows))


def _plain(text: str | Text) -> str:
    return escaped(str(literal(text)).strip())
