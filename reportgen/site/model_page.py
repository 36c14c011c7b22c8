"""A model's page: its latest run, its metrics over time, changes of test set, and every run."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Callout
from reportgen.document.parts.gates import gate_value
from reportgen.render.ci.wording import context_for
from reportgen.results.audit import GateResult
from reportgen.site import paths, trends
from reportgen.site.frame import Frame, Link, updated
from reportgen.site.listing import Column, Item, Items, Tile, listing, tiles
from reportgen.site.set_changes import set_changes
from reportgen.site.sparkline import sparkline
from reportgen.study import standing
from reportgen.study.history import Entry, by_test_set
from reportgen.text.rich import joined, literal
from reportgen.text.terms import DASH, shortened


def model_page(frame: Frame, runs: Sequence[Entry]) -> bytes:
    latest = runs[-1]
    ctx = context_for(frame.settings, [latest.evaluation])
    items = Items(ctx, frame)
    keys = standing.shown_metrics(latest.evaluation, frame.settings.metric)
    blocks = [
        *_latest(items, runs, keys),
        *trends.overall(ctx, runs, keys),
        *trends.per_class(ctx, runs),
        *trends.per_group(ctx, runs, keys),
        *set_changes(items, runs),
        *_runs(items, runs, keys[0]),
    ]
    byline = [
        ctx.t.plain("site.runs", count=len(runs)),
        ctx.t.plain("site.test_sets", count=len(by_test_set(runs))),
        *updated(ctx, latest.run),
    ]
    page = paths.model_page(latest.model)
    return frame.rendered(
        ctx,
        frame.document(ctx, shortened(latest.model, 120), byline, blocks),
        page,
        "model",
        trail=[Link(str(literal(shortened(latest.model))), frame.file(page))],
        downloads=[Link(ctx.t.plain("site.badge"), f"{page}.svg")],
    )


def _latest(items: Items, runs: Sequence[Entry], keys: Sequence[str]) -> Iterator[Block]:
    ctx, latest = items.ctx, runs[-1]
    yield ctx.heading("latest", "site.model.heading")
    name, n = ctx.quoted(items.run_name(latest)), latest.evaluation.n
    link = Item(ctx.t("site.model.report"), href=items.frame.file(latest.address))
    yield tiles(
        [
            Tile(
                ctx.title(key),
                [
                    items.value(latest, key),
                    items.change(latest, key),
                    Item(sparkline=sparkline(ctx, runs, key)),
                ],
            )
            for key in keys
        ],
        [Item(ctx.t("site.model.latest", run=name, test_set=items.set_name(latest), n=n)), link],
    )
    if latest.gates:
        columns = items.columns(gate="text", value="number", status="number")
        rows = [_gate(ctx, gate) for gate in latest.gates]
        yield listing("gate-list", ctx.t("site.heads.gates"), columns, rows, filtered=False)
    for finding in latest.evaluation.findings:
        yield Callout(
            finding.severity,
            ctx.t(f"report.findings.{finding.severity}"),
            *ctx.finding(finding, latest.evaluation),
        )


def _gate(ctx: Context, gate: GateResult) -> list[Item]:
    mark, word, tone = ("✓", "met", "good") if gate.passed else ("✗", "unmet", "bad")
    status = Item(joined([mark, ctx.t(f"site.gates.{word}")]), tone=tone, pill=True)
    return [Item(literal(gate.expression)), Item(gate_value(ctx, gate)), status]


def _runs(items: Items, runs: Sequence[Entry], key: str) -> Iterator[Block]:
    ctx = items.ctx
    changed = {after.number for before, after in pairwise(runs) if before.test_set != after.test_set}
    places = {}
    for test_set, members in by_test_set(runs).items():
        for run, place in zip(members, standing.ranks([run.evaluation for run in members], key), strict=True):
            text = ctx.t("site.of", part=place, whole=len(members)) if place else literal(DASH)
            # Sorting by rank keeps each test set's runs together.
            places[run.number] = Item(
                text, ctx.t("site.set.on", name=test_set), sort=place and f"{test_set} {place}"
            )
    rows = [
        [
            items.run(run),
            Item(ctx.count_cell(run.number).text, sort=run.number, tone="quiet"),
            items.time(run.run),
            items.test_set(run, changed=run.number in changed),
            items.value(run, key),
            items.change(run, key),
            places[run.number],
            items.gates(run.gates),
            items.findings(run.evaluation.findings, run.address),
        ]
        for run in reversed(runs)
    ]
    columns = items.columns(run="name", number="number", time="text", test_set="text")
    columns += [Column(ctx.title(key), "figure")]
    columns += items.columns(change="number", rank="number", gates="text", findings="words")
    note = joined(map(ctx.t, ("site.change.previous", "site.change.note", "site.model.rank_note")))
    yield ctx.heading("runs", "site.model.runs")
    yield listing("run-list", ctx.t("site.model.runs"), columns, rows, note)
