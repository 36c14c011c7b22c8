"""A result in a few lines of Markdown, for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context
from reportgen.render.ci import standing
from reportgen.render.markdown import escaped
from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison
from reportgen.results.stored import Stored, models_of
from reportgen.settings import Presentation
from reportgen.text.rich import Text, literal
from reportgen.text.terms import DASH, shortened

_MOST_FINDINGS = 6


def summary(result: Stored, baseline: Stored | None, options: Presentation) -> str:
    models = models_of(result)
    ctx = Context(options, multilabel=next(iter(models.values())).multilabel)
    earlier = _counterparts(result, baseline)
    parts = [
        *_heading(ctx, result),
        _one_model(ctx, result, next(iter(earlier.values()), None))
        if isinstance(result, Classification)
        else _models(ctx, result, earlier),
        *(_verdict(ctx, result) if isinstance(result, Comparison) else ()),
        *(_baseline_notes(ctx, result, earlier) if baseline else ()),
        *_gates(ctx, result),
        *_findings(ctx, result),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _counterparts(result: Stored, baseline: Stored | None) -> dict[str, Classification]:
    """Each model's baseline: the only one there is, or else the model of its name."""
    names = models_of(result)
    if baseline is None or isinstance(baseline, Classification):
        return dict.fromkeys(names, baseline) if baseline else {}
    return {name: baseline.models[name] for name in names if name in baseline.models}


def _heading(ctx: Context, result: Stored) -> Iterator[str]:
    run = result.run
    name = ctx.options.document.title or (run and shortened(run.model, 120)) or ctx.t("report.title")
    yield f"### {_plain(name)}"
    facts = [ctx.t("site.rows", n=result.n)] if isinstance(result, Classification) else []
    if run:
        names = {"dataset": run.dataset, "run": run.label}
        facts += [ctx.t(f"report.{key}", name=name) for key, name in names.items() if name]
        facts += [literal(f"{key}={value}" if value else key) for key, value in run.tags.items()]
    yield " · ".join(map(_plain, facts))


def _one_model(ctx: Context, evaluation: Classification, before: Classification | None) -> str:
    heads = ["report.heads.metric", "report.heads.value", "report.heads.interval"]
    same_set = before if before and standing.comparable(before, evaluation) else None
    rows = []
    for key in standing.shown_metrics(evaluation, ctx.options):
        row = [_plain(ctx.title(key)), *_estimate(ctx, key, evaluation)]
        rows.append([*row, *_change(ctx, key, same_set, evaluation)] if same_set else row)
    heads += ["site.heads.before", "site.heads.change"] if same_set else []
    return _table([ctx.t(head) for head in heads], rows)


def _models(ctx: Context, result: Stored, earlier: dict[str, Classification]) -> str:
    models = models_of(result)
    key = standing.main_metric(result, ctx.options)
    changes = any(standing.comparable(before, models[name]) for name, before in earlier.items())
    rows = []
    for name, model in models.items():
        row = [_plain(shortened(name)), *_estimate(ctx, key, model)]
        rows.append([*row, *_change(ctx, key, earlier.get(name), model)] if changes else row)
    heads = [ctx.t("site.heads.model"), ctx.title(key), ctx.t("report.heads.interval")]
    return _table(heads + ([ctx.t("site.heads.before"), ctx.t("site.heads.change")] if changes else []), rows)


def _verdict(ctx: Context, comparison: Comparison) -> Iterator[str]:
    first, second = comparison.ranking[:2]
    if verdict := comparison.pair(first, second).verdict:
        leader, other = (second, first) if verdict.better == second else (first, second)
        key = "site.summary.leads" if verdict.better else "site.summary.level"
        names = {"leader": ctx.quoted(leader), "other": ctx.quoted(other)}
        yield _plain(ctx.t(key, metric=ctx.name(comparison.metric), p=verdict.p_holm, **names))


def _estimate(ctx: Context, key: str, evaluation: Classification) -> list[str]:
    estimate = standing.estimate_of(evaluation, key)
    value = ctx.t("common.undefined") if estimate.value is None else ctx.value(key, estimate.value)
    return [f"**{_plain(value)}**", _plain(ctx.interval(key, estimate))]


def _change(ctx: Context, key: str, before: Classification | None, after: Classification) -> list[str]:
    moved = before and standing.change(ctx, key, before, after)
    if not before or not moved:
        return [DASH, DASH]
    verdict = "" if moved.verdict == "unclear" else f" **{_plain(ctx.t(f'site.change.{moved.verdict}'))}**"
    return [_plain(ctx.value(key, before.metrics[key].value)), moved.text + verdict]


def _baseline_notes(ctx: Context, result: Stored, earlier: dict[str, Classification]) -> Iterator[str]:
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
    yield f"**{_plain(ctx.t('site.heads.gates'))}:** {_plain(standing.gates_status(ctx, result.gates))}"
    yield "\n".join(
        f"- {'✓' if gate.passed else '✗'} {_plain(gate.expression)} ({standing.gate_value(ctx, gate)})"
        for gate in result.gates
    )


def _findings(ctx: Context, result: Stored) -> Iterator[str]:
    if not result.findings:
        return
    yield f"**{_plain(ctx.t('report.findings.heading'))}**"
    lines = []
    for finding in result.findings[:_MOST_FINDINGS]:
        title, text = map(_plain, ctx.finding(finding))
        lines.append(f"- {_plain(ctx.t(f'report.findings.{finding.severity}'))}: **{title}.** {text}")
    if left := len(result.findings) - len(lines):
        lines.append(f"- {_plain(ctx.t('report.findings.more', count=left))}")
    yield "\n".join(lines)


def _table(heads: Sequence[Text], rows: Sequence[Sequence[str]]) -> str:
    rule = [":--", *["--:"] * (len(heads) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (list(map(_plain, heads)), rule, *rows))


def _plain(text: str | Text) -> str:
    return escaped(str(literal(text)).strip())
