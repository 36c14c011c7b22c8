"""The front page: where each model stands now."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.document.context import Context, point
from reportgen.document.model.blocks import Block, Heading
from reportgen.render.ci.wording import context_for
from reportgen.site import paths
from reportgen.site.frame import Frame, updated
from reportgen.site.listing import Column, Item, Items, Tile, listing, tiles
from reportgen.site.saved import Saved
from reportgen.site.sparkline import sparkline
from reportgen.study.history import Entry, by_model, by_test_set
from reportgen.study.standing import estimate_of, main_metric, ranks
from reportgen.text.rich import joined, literal
from reportgen.text.terms import DASH, shortened

_MOST_RANKINGS = 4
_MOST_RUNS = 15


def front_page(frame: Frame, entries: Sequence[Entry], comparisons: Sequence[Saved]) -> bytes:
    ctx = context_for(frame.settings, (entry.evaluation for entry in entries))
    items, models = Items(ctx, frame), by_model(entries)
    blocks = [
        _counts(ctx, entries, [runs[-1] for runs in models.values()]),
        *_models(items, models),
        *_rankings(items, entries),
        *_comparisons(items, comparisons),
        *_recent(items, entries),
    ]
    byline = updated(ctx, entries[-1].run)
    return frame.rendered(ctx, frame.document(ctx, frame.title(ctx), byline, blocks), paths.INDEX, "front")


def _counts(ctx: Context, entries: Sequence[Entry], latest: Sequence[Entry]) -> Block:
    counts = {"models": len(latest), "runs": len(entries), "test_sets": len(by_test_set(entries))}
    shown = {name: Item(ctx.count_cell(count).text) for name, count in counts.items()}
    if gated := [entry for entry in latest if entry.gates]:
        passing = sum(all(gate.passed for gate in entry.gates) for entry in gated)
        text = ctx.t("site.of", part=passing, whole=len(gated))
        shown["passing"] = Item(text, tone="good" if passing == len(gated) else "bad")
    return tiles([Tile(ctx.t(f"site.front.tiles.{name}"), [item]) for name, item in shown.items()])


def _model(items: Items, name: str, beneath: str = "") -> Item:
    return items.link(name, beneath, paths.model_page(name))


def _value_column(items: Items, keys: set[str]) -> Column:
    return Column(items.ctx.title(*keys) if len(keys) == 1 else items.t("site.heads.result"), "figure")


def _models(items: Items, models: Mapping[str, Sequence[Entry]]) -> Iterator[Block]:
    ctx = items.ctx
    keys = {name: main_metric(runs[-1].evaluation, ctx.metric) for name, runs in models.items()}
    distinct = set(keys.values())
    rows = []
    for name, runs in models.items():
        latest, key = runs[-1], keys[name]
        rows.append(
            [
                _model(items, name, ctx.t.plain("site.runs", count=len(runs))),
                items.value(latest, key, named=len(distinct) > 1),
                items.change(latest, key),
                Item(sparkline=sparkline(ctx, runs, key)),
                items.gates(latest.gates),
                items.findings(latest.evaluation.findings, latest.address, titled=True),
                items.test_set(latest),
                items.run(latest, dated=True),
            ]
        )
    columns = [
        *items.columns(model="name"),
        _value_column(items, distinct),
        *items.columns(change="number", trend="drawn", gates="text", findings="words"),
        *items.columns(test_set="text", latest="text"),
    ]
    notes = ["site.front.note", "site.change.previous", "site.change.note"]
    notes += ["site.front.mixed"] if len({runs[-1].test_set for runs in models.values()}) > 1 else []
    yield ctx.heading("models", "site.front.models")
    yield listing("model-list", ctx.t("site.front.models"), columns, rows, joined(map(ctx.t, notes)))


def _rankings(items: Items, entries: Sequence[Entry]) -> Iterator[Block]:
    """One for each test set that several models share, the most recently used first."""
    ctx = items.ctx
    sets = by_test_set(reversed(entries))
    fields = [[runs[0] for runs in by_model(members).values()] for members in sets.values()]
    shared = [field for field in fields if len(field) > 1]
    if shared:
        yield ctx.heading("rankings", "site.ranking.heading")
        yield ctx.say("site.ranking.intro")
    if shared[_MOST_RANKINGS:]:
        yield ctx.say("site.ranking.more", shown=_MOST_RANKINGS, total=len(shared))
    for field in shared[:_MOST_RANKINGS]:
        newest = sets[field[0].test_set][0]
        name = ctx.t("site.ranking.set", name=items.set_name(newest), n=newest.evaluation.n)
        yield Heading(f"set-{newest.test_set}", name, 2)
        key = _shared_metric(ctx, newest, field)
        columns = [*items.columns(model="name", rank="number"), _value_column(items, {key})]
        columns += items.columns(interval="drawn bar-column", run="text")
        yield listing(
            f"ranking-{newest.test_set}", name, columns, list(_ranked(items, field, key)), filtered=False
        )


def _shared_metric(ctx: Context, newest: Entry, field: Sequence[Entry]) -> str:
    """The newest run's, unless some model lacks it and another model's is common to all."""
    keys = [main_metric(entry.evaluation, ctx.metric) for entry in (newest, *field)]
    return next((key for key in keys if all(key in entry.evaluation.metrics for entry in field)), keys[0])


def _ranked(items: Items, field: Sequence[Entry], key: str) -> Iterator[list[Item]]:
    points = [point(estimate_of(entry.evaluation, key)) for entry in field]
    ends = [end for found in points for end in found or ()]
    low, width = min(ends, default=0), max(ends, default=0) - min(ends, default=0)
    places = ranks([entry.evaluation for entry in field], key)
    for place, entry, found in sorted(
        zip(places, field, points, strict=True), key=lambda row: row[0] or len(field) + 1
    ):
        bar = _scaled(found, low, width) if found and width else None
        yield [
            _model(items, entry.model),
            Item(literal(str(place or DASH)), sort=place),
            items.value(entry, key),
            Item(bar=bar),
            items.run(entry, dated=True),
        ]


def _scaled(ends: Sequence[float], start: float, width: float) -> tuple[float, float, float, None]:
    value, low, high = ((end - start) / width for end in ends)
    return value, low, high, None


def _comparisons(items: Items, comparisons: Sequence[Saved]) -> Iterator[Block]:
    rows = []
    for saved in reversed(comparisons):
        names = str(items.t.listing([shortened(name) for name in saved.models]))
        label = shortened(saved.result.run.label) if saved.result.run else ""
        rows.append(
            [
                Item(literal(names), literal(label), sort=names, href=items.frame.file(saved.page)),
                items.time(saved.result.run),
                items.gates(saved.result.gates),
                items.findings(saved.result.findings, saved.page, titled=True),
            ]
        )
    if rows:
        yield items.ctx.heading("comparisons", "site.front.comparisons")
        columns = items.columns(models="name", time="text", gates="text", findings="words")
        yield listing("comparison-list", items.t("site.front.comparisons"), columns, rows)


def _recent(items: Items, entries: Sequence[Entry]) -> Iterator[Block]:
    shown = entries[::-1][:_MOST_RUNS]
    keys = [main_metric(entry.evaluation, items.ctx.metric) for entry in shown]
    rows = [
        [
            items.run(entry),
            _model(items, entry.model),
            items.time(entry.run),
            items.test_set(entry),
            items.value(entry, key, named=len(set(keys)) > 1),
            items.change(entry, key),
            items.gates(entry.gates),
        ]
        for entry, key in zip(shown, keys, strict=True)
    ]
    columns = items.columns(run="name", model="text", time="text", test_set="text")
    columns += [_value_column(items, set(keys)), *items.columns(change="number", gates="text")]
    note = items.t("site.front.older", shown=len(shown), total=len(entries)) if entries[_MOST_RUNS:] else None
    yield items.ctx.heading("recent", "site.front.recent")
    yield listing("run-list", items.t("site.front.recent"), columns, rows, note)
