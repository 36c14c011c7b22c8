"""The front page: where each model stands now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reportgen.document.context import Context, point
from reportgen.document.model.blocks import Block, Heading
from reportgen.language.names import shortened
from reportgen.language.rich import joined, literal
from reportgen.render.ci.wording import context_for, tags_of
from reportgen.site import paths
from reportgen.site.frame import Frame, updated_line
from reportgen.site.listing import NOTHING, Item, Items, Tile, listing, tiles
from reportgen.site.saved import Saved
from reportgen.storage.stored import models_of
from reportgen.study.history.rankings import Ranking, in_rank_order, rankings
from reportgen.study.history.releases import Entry, Model, by_test_set, oldest_first
from reportgen.study.standing import estimate_of, main_metric

_MOST_RANKINGS = 4
_MOST_SETS = 3  # of one release


def front_page(frame: Frame, models: Sequence[Model], comparisons: Sequence[Saved]) -> bytes:
    """Returns the HTML of the counts, and of the tables of models, rankings, comparisons and runs."""
    entries = oldest_first(entry for model in models for entry in model.entries)
    ctx = context_for(frame.settings, (entry.evaluation for entry in entries))
    items, ranked = Items(ctx, frame, entries), rankings(models, ctx.metric)
    verdicts = items.verdicts(models)
    blocks = [
        _count_tiles(ctx, models, entries),
        *_model_table(items, models, ranked),
        *_ranking_tables(items, ranked, verdicts),
        *_comparison_table(items, comparisons, entries),
        *_run_table(items, entries[::-1], verdicts),
    ]
    byline = updated_line(ctx, entries[-1].run)
    return frame.rendered(ctx, frame.document(ctx, frame.title(ctx), byline, blocks), paths.INDEX, "front")


def _count_tiles(ctx: Context, models: Sequence[Model], entries: Sequence[Entry]) -> Block:
    """Returns the tiles that count models, runs, test sets, and models that pass."""
    runs = sum(len(model.releases) for model in models)
    counts = {"models": len(models), "runs": runs, "test_sets": len(by_test_set(entries))}
    shown = {name: Item(ctx.count_cell(count).text) for name, count in counts.items()}
    # Only a report can pass a model, so one with no more than a comparison's passes is not counted.
    gated = [model for model in models if model.status == "failed" or model.latest.status == "passed"]
    if gated:
        statuses = {model.status for model in models}
        passing = sum(model.status != "failed" for model in gated)
        tone = "warn" if "skipped" in statuses else "good"
        if "failed" in statuses:
            tone = "bad"
        shown["passing"] = Item(ctx.t("site.of", part=passing, whole=len(gated)), tone=tone)
    return tiles([Tile(ctx.t(f"site.front.tiles.{name}"), [item]) for name, item in shown.items()])


def _model_table(items: Items, models: Sequence[Model], ranked: Sequence[Ranking]) -> Iterator[Block]:
    """Yields the table of the models by rank, with a row for each test set of a latest release."""
    ctx = items.ctx
    shown = {model: model.latest.worst_first(ctx.metric)[:_MOST_SETS] for model in models}
    keys = {entry: main_metric(entry.evaluation, ctx.metric) for some in shown.values() for entry in some}
    ranks = dict.fromkeys(keys, NOTHING)
    for ranking in ranked:
        for entry, place in ranking.places.items():
            if entry in keys and place:
                keys[entry] = ranking.metric
                ranks[entry] = items.rank(place, len(ranking.places), entry.test_set, leads=True)
    distinct = set(keys.values())
    rows = [
        [
            items.model(model.name, _run_count_text(ctx, model)),
            items.model_verdict(model),
            items.value(entry, keys[entry], named=len(distinct) > 1),
            items.change(entry, keys[entry]),
            *([ranks[entry]] if ranked else []),
            items.trend(model.entries_until(entry), keys[entry]),
            items.findings(entry.evaluation, entry.address, titled=True),
            items.test_set(entry),
            items.run(entry, dated=True),
        ]
        for model in in_rank_order(models, ranked)
        for entry in shown[model]
    ]
    columns = [
        *items.columns(model="name", gates="status"),
        items.value_column(distinct),
        *items.columns(change="number"),
        *(items.columns(rank="number rank") if ranked else []),
        *items.columns(trend="drawn", findings="words", test_set="text", latest="text"),
    ]
    notes = ["site.front.note", "site.change.previous", "site.change.note"]
    if len(by_test_set(keys)) > 1:
        notes.append("site.front.mixed")
    yield ctx.heading("models", "site.front.models")
    yield listing("model-list", ctx.t("site.front.models"), columns, rows, joined(map(ctx.t, notes)))


def _run_count_text(ctx: Context, model: Model) -> str:
    """Returns how many runs a model has, and on how many test sets the latest was tried."""
    runs, sets = ctx.t.plain("site.runs", count=len(model.releases)), len(by_test_set(model.latest.entries))
    return ctx.t.plain("site.front.on_sets", runs=runs, count=sets) if sets > 1 else runs


def _ranking_tables(
    items: Items, ranked: Sequence[Ranking], verdicts: Mapping[Entry, Item]
) -> Iterator[Block]:
    """Yields a table of the models in rank order for each test set that several share."""
    ctx = items.ctx
    if ranked:
        yield ctx.heading("rankings", "site.ranking.heading")
        yield ctx.say("site.ranking.intro")
    if len(ranked) > _MOST_RANKINGS:
        yield ctx.say("site.ranking.more", shown=_MOST_RANKINGS, total=len(ranked))
    for newest, key, places in ranked[:_MOST_RANKINGS]:
        name = ctx.t("site.ranking.set", name=items.set_name(newest), n=newest.evaluation.n)
        yield Heading(f"set-{newest.test_set}", name, 2)
        columns = [*items.columns(model="name", rank="number rank"), items.value_column({key})]
        columns += items.columns(interval="drawn bar-column", gates="status", run="text")
        rows = [
            [
                items.model(entry.model),
                items.rank(place, len(places), entry.test_set, leads=True),
                items.value(entry, key),
                bar,
                verdicts[entry],
                items.run(entry, dated=True),
            ]
            for (entry, place), bar in zip(places.items(), _interval_bars(list(places), key), strict=True)
        ]
        yield listing(f"ranking-{newest.test_set}", name, columns, rows, filtered=False)


def _interval_bars(entries: Sequence[Entry], key: str) -> Iterator[Item]:
    """Yields each result's value and interval as a bar, all on one scale."""
    points = [point(estimate_of(entry.evaluation, key)) for entry in entries]
    ends = [end for span in points for end in span or ()]
    start, width = min(ends, default=0), max(ends, default=0) - min(ends, default=0)
    for span in points:
        if not span or not width:
            yield Item()
            continue
        value, low, high = ((end - start) / width for end in span)
        yield Item(bar=(value, low, high, None))


def _comparison_table(
    items: Items, comparisons: Sequence[Saved], entries: Sequence[Entry]
) -> Iterator[Block]:
    """Yields the table of saved comparisons, the latest first."""
    rows, entries_by_page = [], defaultdict(list)
    for entry in entries:
        for address in entry.addresses:
            entries_by_page[address].append(entry)
    for saved in reversed(comparisons):
        names, run = _compared_names(items, saved, entries_by_page[saved.page]), saved.result.run
        label, text = run.label if run else "", items.name_list(names)
        terms = [*names, *models_of(saved.result), label, *(tags_of(run) if run else ())]
        href = items.frame.file(saved.page)
        link = Item(text, literal(shortened(label)), sort=str(text), terms=terms, href=href)
        findings = items.findings(saved.result, saved.page, titled=True)
        rows.append([link, items.gates(saved.result.gates), items.time(run), findings])
    if rows:
        yield items.ctx.heading("comparisons", "site.front.comparisons")
        columns = items.columns(models="name wider", gates="status", time="date", findings="words")
        yield listing("comparison-list", items.t("site.front.comparisons"), columns, rows)


def _compared_names(items: Items, saved: Saved, entries: Sequence[Entry]) -> list[str]:
    """Returns the names of a comparison's models: by model and run, if the site knows them from elsewhere."""
    given = list(models_of(saved.result))
    if len(entries) != len(given) or all(entry.address == saved.page for entry in entries):
        return given
    return [f"{entry.model} ({items.run_name(entry)})" for entry in entries]


def _run_table(items: Items, entries: Sequence[Entry], verdicts: Mapping[Entry, Item]) -> Iterator[Block]:
    """Yields the table of every model's results."""
    keys = [main_metric(entry.evaluation, items.ctx.metric) for entry in entries]
    distinct = set(keys)
    rows = [
        [
            items.run(entry),
            items.model(entry.model),
            verdicts[entry],
            items.value(entry, key, named=len(distinct) > 1),
            items.change(entry, key),
            items.test_set(entry),
            items.time(entry.run),
        ]
        for entry, key in zip(entries, keys, strict=True)
    ]
    columns = [*items.columns(run="name", model="text", gates="status"), items.value_column(distinct)]
    columns += items.columns(change="number", test_set="text", time="date")
    yield items.ctx.heading("recent", "site.model.runs")
    yield listing("run-list", items.t("site.model.runs"), columns, rows)
