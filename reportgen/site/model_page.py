"""A model's page: its latest release, its metrics over time, changes of test set, and every run."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.document.model.blocks import Block, Callout, Heading, Widget
from reportgen.document.parts.gates import gate_measure, gate_remarks, gate_value
from reportgen.language.names import shortened
from reportgen.language.rich import Text, joined, literal
from reportgen.render.ci import badge
from reportgen.render.ci.wording import context_for
from reportgen.results.gates import GateResult
from reportgen.site import paths, trends
from reportgen.site.frame import Frame, Link, updated_line, with_language
from reportgen.site.listing import Item, Items, Tile, listing, tiles
from reportgen.site.set_changes import set_changes
from reportgen.study import standing
from reportgen.study.history.releases import Entry, Model, by_test_set, oldest_first

_MOST_SETS = 3  # of the latest release, shown in full


def model_page(frame: Frame, model: Model) -> bytes:
    """Returns the HTML of one model's page."""
    entries = model.entries
    ctx = context_for(frame.settings, [entries[-1].evaluation])
    items, page = Items(ctx, frame, entries), paths.model_page(model.name)
    keys = standing.shown_metrics(entries[-1].evaluation, ctx.metric)
    blocks = [
        *_latest_release(items, model),
        *trends.over_periods(items, entries[-1], keys),
        *trends.over_results(items, entries, keys),
        *set_changes(items, entries),
        *_run_table(items, model, keys[0]),
        *_earlier_failures(items, model),
        ctx.heading("badge", "site.badge"),
        _badge_snippet(frame, model),
    ]
    byline = [
        ctx.t.plain("site.runs", count=len(model.releases)),
        ctx.t.plain("site.test_sets", count=len(by_test_set(entries))),
        *updated_line(ctx, oldest_first(entries)[-1].run),
    ]
    document = frame.document(ctx, shortened(model.name, 120), byline, blocks)
    return frame.rendered(ctx, document, page, "model", trail=[Link(model.name, frame.file(page))])


def model_badge(frame: Frame, model: Model) -> bytes:
    """Returns an SVG of the latest release at its worst, in the model's status. One serves every language."""
    settings = with_language(next(iter(frame.languages)), frame.settings)
    worst = model.latest.worst_first(settings.metric)[0].evaluation
    gated = replace(worst, gates=tuple(gate for gate, _ in model.gates))
    return badge(gated, settings, doubted=model.status != "passed").encode()


def _badge_snippet(frame: Frame, model: Model) -> Block:
    """Returns the badge, with the Markdown that embeds it."""
    page, picture = paths.model_page(model.name), b64encode(model_badge(frame, model)).decode()
    data = {"image": f"{page}.svg", "page": frame.file(page), "alt": paths.slug(model.name)}
    return Widget("site-badge", data | {"picture": picture})


def _latest_release(items: Items, model: Model) -> Iterator[Block]:
    """Yields the latest release's verdict and gates, and its figures on each test set."""
    ctx, release = items.ctx, model.latest
    results = release.worst_first(ctx.metric)
    name = ctx.quoted(items.run_name(results[0]))
    yield ctx.heading("latest", "site.model.heading")
    verdict = [] if model.status == "ungated" else [items.model_verdict(model)]
    yield tiles([], [Item(ctx.t("site.model.latest", run=name, count=len(results))), *verdict])
    if model.gates:
        failed_first = sorted(model.gates, key=lambda pair: pair[0].passed)
        yield _gate_list(items, "gate-list", ctx.t("site.heads.gates"), failed_first)
    for entry in results[:_MOST_SETS]:
        yield from _result_blocks(items, model.entries_until(entry))
    if len(results) > _MOST_SETS:
        yield ctx.say("site.model.more", shown=_MOST_SETS, total=len(results))


def _earlier_failures(items: Items, model: Model) -> Iterator[Block]:
    """Yields the failed gates that a newer release has cleared, the latest first."""
    superseded = model.releases[: -len(model.current)]
    failures = [
        (gate, entry) for release in superseded for entry in release.entries for gate in entry.failures
    ]
    if failures:
        yield items.ctx.heading("failures", "site.model.failures")
        yield _gate_list(items, "failure-list", items.t("site.model.failures"), failures[::-1])


def _gate_list(items: Items, key: str, name: Text, gates: Sequence[tuple[GateResult, Entry]]) -> Block:
    columns = items.columns(
        gate="name", status="status", value="number", run="text", test_set="text", source="text"
    )
    return listing(key, name, columns, [_gate_row(items, *pair) for pair in gates], filtered=False)


def _gate_row(items: Items, gate: GateResult, entry: Entry) -> list[Item]:
    mark, word, tone = ("✓", "met", "good") if gate.passed else ("✗", "unmet", "bad")
    measure = gate_measure(items.ctx, gate, entry.evaluation)
    is_own_report = entry.reported and entry.gates[gate] == entry.address
    source = items.t("site.gates.source" if is_own_report else "site.gates.comparison")
    return [
        Item(literal(gate.expression), joined([measure, *gate_remarks(items.ctx, [gate])], ". ")),
        Item(joined([mark, items.t(f"site.gates.{word}")]), tone=tone, pill=True),
        Item(gate_value(items.ctx, gate)),
        Item(literal(items.short(items.run_name(entry)))),
        Item(literal(items.set_name(entry))),
        Item(source, href=items.frame.file(entry.gates[gate])),
    ]


def _result_blocks(items: Items, entries: Sequence[Entry]) -> Iterator[Block]:
    """Yields the last entry's figures and findings. The entries before it give its trend."""
    ctx, entry = items.ctx, entries[-1]
    title = ctx.t("site.ranking.set", name=items.set_name(entry), n=entry.evaluation.n)
    yield Heading(f"set-{entry.test_set}", title, 2)
    shown = [
        Tile(ctx.title(key), [items.value(entry, key), items.change(entry, key), items.trend(entries, key)])
        for key in standing.shown_metrics(entry.evaluation, ctx.metric)
    ]
    yield tiles(shown, [Item(ctx.t("site.model.report"), href=items.frame.file(entry.address))])
    for finding in entry.evaluation.findings:
        label = ctx.t(f"report.findings.{finding.severity}")
        yield Callout(finding.severity, label, *ctx.finding(finding, entry.evaluation))


def _run_table(items: Items, model: Model, key: str) -> Iterator[Block]:
    """Yields the table of the model's results, each ranked among those on its test set."""
    ctx, verdicts = items.ctx, items.verdicts([model])
    places = {}
    for test_set, members in by_test_set(model.entries).items():
        ranks = standing.ranks([entry.evaluation for entry in members], key)
        for entry, place in zip(members, ranks, strict=True):
            places[entry] = items.rank(place, len(members), test_set)
    rows = [
        [
            items.run(entry),
            verdicts[entry],
            items.value(entry, key),
            items.change(entry, key),
            places[entry],
            items.findings(entry.evaluation, entry.address),
            items.test_set(entry),
            items.time(entry.run),
        ]
        for entry in reversed(model.entries)
    ]
    columns = [*items.columns(run="name", gates="status"), items.value_column({key})]
    columns += items.columns(
        change="number", rank="number rank", findings="words", test_set="text", time="date"
    )
    note = joined(map(ctx.t, ("site.change.previous", "site.change.note", "site.model.rank_note")))
    yield ctx.heading("runs", "site.model.runs")
    yield listing("run-list", ctx.t("site.model.runs"), columns, rows, note)
