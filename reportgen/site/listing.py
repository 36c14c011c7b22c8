"""The site's tables and tiles, whose cells hold links, marks and sparklines."""

from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from math import isfinite
from typing import Any

from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell, Widget
from reportgen.frozen import Frozen
from reportgen.language.names import LONGEST_NAME, abridged, shortened
from reportgen.language.rich import Text, joined, literal
from reportgen.language.terms import DASH, difference
from reportgen.render.ci.wording import gates_status, short_amount, tags_of
from reportgen.results.base import Severity
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.gates import GateResult
from reportgen.results.source import Run
from reportgen.site import paths
from reportgen.site.drawing import Sparkline, sparkline
from reportgen.site.frame import Frame
from reportgen.study import standing
from reportgen.study.history.releases import Entry, Model, Release, Status, by_test_set

_TONES: dict[Severity, str] = {"critical": "bad", "warning": "warn", "info": "quiet"}
_MOST_NAMES = 3


class Item(Cell):
    """A cell with what only a web page has."""

    sort: float | str | None = None  # None goes last, whichever way a table is sorted
    among: str = ""  # sorting keeps apart the cells that differ in this
    terms: Sequence[str] = ()  # what the filter finds it by, beside the text shown
    href: str = ""
    tone: str = ""  # good, bad, warn, quiet or leader
    pill: bool = False
    sparkline: Sparkline | None = None


NOTHING = Item(literal(DASH))


class Column(Frozen):
    head: Text
    kind: str = "text"  # its CSS class: name, text, words, status, date, figure, number or drawn


class Tile(Frozen):
    label: Text
    items: Sequence[Item]


def listing(
    key: str,
    name: Text,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Item]],
    note: Text | None = None,
    *,
    filtered: bool = True,
) -> Widget:
    """Returns a sortable table, with a filter box if `filtered`."""
    data = {"key": key, "name": name, "columns": columns, "rows": rows, "note": note, "filtered": filtered}
    return Widget("site-listing", data)


def tiles(shown: Sequence[Tile], intro: Sequence[Item] = ()) -> Widget:
    """Returns a row of tiles, under a line of `intro`."""
    return Widget("site-tiles", {"tiles": shown, "intro": intro})


def shown_of(ctx: Context, key: str, shown: Sized, whole: Sized) -> Text | None:
    """Returns the sentence that says how many of the whole are shown, unless all are."""
    return ctx.t(key, shown=len(shown), total=len(whole)) if len(shown) < len(whole) else None


class Items:
    """The cells that the front page and a model's page share."""

    def __init__(self, ctx: Context, frame: Frame, entries: Sequence[Entry]) -> None:
        self.ctx, self.t, self.frame = ctx, ctx.t, frame
        # Runs of a search often differ only in the middle of their names, so all are cut together.
        names = (name for entry in entries for name in (entry.run.label, *tags_of(entry.run)))
        long = sorted({name for name in names if len(name) > LONGEST_NAME})
        self._short = dict(zip(long, abridged(long, lambda text: len(text) <= LONGEST_NAME), strict=True))
        # A filter typed in one language must still match after the switch to another.
        self._languages = frame.in_every_language()

    def columns(self, **kinds: str) -> list[Column]:
        """Returns a column for each keyword, which names its heading and gives its CSS class."""
        return [Column(self.t(f"site.heads.{name}"), kind) for name, kind in kinds.items()]

    def value_column(self, keys: set[str]) -> Column:
        return Column(self.ctx.title(*keys) if len(keys) == 1 else self.t("site.heads.result"), "figure")

    def name_list(self, names: Sequence[str]) -> Text:
        """Returns the first few names, and how many more there are."""
        rest = len(names) - _MOST_NAMES
        shown = [*names[:_MOST_NAMES], self.t.plain("site.others", count=rest)] if rest > 1 else names
        return self.t.listing([shortened(name, among=shown) for name in shown])

    def run_name(self, entry: Entry) -> str:
        return entry.run.label or self.t.plain("site.run", number=entry.release)

    def short(self, name: str) -> str:
        """Returns a run's name or tag, cut to fit a cell."""
        return self._short.get(name, name)

    def model(self, name: str, beneath: str = "") -> Item:
        """Returns a link to a model's page."""
        href = self.frame.file(paths.model_page(name))
        return Item(literal(shortened(name, 120)), literal(beneath), sort=name, terms=[name], href=href)

    def run(self, entry: Entry, *, dated: bool = False) -> Item:
        """Returns a link to a run, over its tags; or if `dated`, over its date and sorted by that."""
        name, tags, time = self.run_name(entry), tags_of(entry.run), self.time(entry.run)
        numbered = [other.t.plain("site.run", number=entry.release) for other in self._languages]
        return Item(
            literal(self.short(name)),
            time.text if dated else joined(map(self.short, tags), " · "),
            sort=time.sort if dated else name,
            terms=[*([entry.run.label] if entry.run.label else numbered), *tags],
            href=self.frame.file(entry.address),
        )

    def time(self, run: Run | None) -> Item:
        """Returns a run's date over its time of day."""
        if not run or not (time := run.moment):
            return NOTHING
        return Item(literal(time.date().isoformat()), literal(f"{time:%H:%M} UTC"), sort=time.timestamp())

    def test_set(self, entry: Entry) -> Item:
        """Returns a test set's name over its number of rows."""
        name, rows = self.set_name(entry), self.t("site.rows", n=entry.evaluation.n)
        if samples := entry.evaluation.sample_summary:
            rows = self.t("site.samples.rows", rows=rows, sample=self.ctx.quoted(samples.headline))
        return Item(literal(name), rows, sort=name, terms=[entry.run.dataset])

    def set_name(self, entry: Entry) -> str:
        """Returns a test set's letter, and its --dataset if it has one."""
        return " · ".join(filter(None, (entry.test_set, shortened(entry.run.dataset, 40))))

    def value(self, entry: Entry, key: str, *, named: bool = False) -> Item:
        """Returns a metric's value over its interval. `named` adds the metric's symbol."""
        estimate = standing.estimate_of(entry.evaluation, key)
        beneath = joined([self.ctx.symbol(key) if named else "", self.ctx.interval(key, estimate)], " · ")
        return Item(
            self.ctx.number(key, estimate.value), beneath, sort=estimate.value, among=_sort_group(entry, key)
        )

    def change(self, entry: Entry, key: str) -> Item:
        """Returns a metric's change since the previous release, with an arrow and a verdict."""
        if entry.previous is None:
            return Item(self.t("site.change.first"), tone="quiet")
        if (change := entry.change(key)) is None:
            return Item(self.t("site.change.new_set"), tone="quiet") if entry.across_sets else NOTHING
        arrow = "▲" if change.value > 0 else "▼"
        words = [] if change.verdict == "unclear" else [f"site.change.{change.verdict}"]
        if entry.across_sets:
            words.append("site.change.across")
        # Another test set may be easier or harder, so the model gets neither the credit nor all the blame.
        tones = {"worse": "warn"} if entry.across_sets else {"better": "good", "worse": "bad"}
        return Item(
            joined([arrow if change.value else "", short_amount(self.ctx, difference(key), change.value)]),
            joined(map(self.t, words), ", "),
            sort=change.value,
            among=_sort_group(entry, key),
            terms=[other.t.plain(word) for other in self._languages for word in words],
            tone=tones.get(change.verdict, ""),
        )

    def trend(self, entries: Sequence[Entry], key: str) -> Item:
        """Returns a sparkline. Across test sets its ends are written too, to show a slow fall."""
        spark = sparkline(self.ctx, entries, key)
        if not spark or not spark.across_sets:
            return Item(sparkline=spark)
        ends = {"first": self.ctx.value(key, spark.first), "last": self.ctx.value(key, spark.last)}
        return Item(beneath=self.t("site.change.ends", **ends), sparkline=spark)

    def rank(self, place: int | None, total: int, test_set: str, *, leads: bool = False) -> Item:
        """Returns a cell such as "2 of 5". With `leads`, first place is marked as the leader."""
        if place is None:
            return NOTHING
        text, where = self.t("site.of", part=place, whole=total), self.t("site.set.on", name=test_set)
        if leads and place == 1:
            return Item(
                self.t("site.ranking.leader"), joined([text, where]), sort=1, among=test_set, tone="leader"
            )
        return Item(text, where, sort=place, among=test_set)

    def gates(self, gates: Sequence[GateResult]) -> Item:
        """Returns a pill that says how many gates passed or failed."""
        if not gates:
            return NOTHING
        failed = sum(not gate.passed for gate in gates)
        return Item(
            gates_status(self.ctx, gates),
            sort=failed,
            terms=[str(gates_status(other, gates)) for other in self._languages],
            tone="bad" if failed else "good",
            pill=True,
        )

    def release_verdict(self, release: Release) -> Item:
        """Returns the gates of a whole release, so that its good results never stand beside a green mark."""
        item = self._verdict(release.gates, release.status, release.entries)
        if release.failed_on and len(by_test_set(release.entries)) > 1:
            return replace(item, beneath=self.t("site.set.on", name=self.name_list(release.failed_on)))
        return item

    def model_verdict(self, model: Model) -> Item:
        """Returns the verdict on the latest release, with any earlier failure that still counts."""
        if model.status == "skipped":
            reason = self.t("site.gates.left", sets=self.name_list(model.skipped_failures))
            return replace(self.gates(model.latest.gates), beneath=reason, tone="warn")
        if model.status == model.latest.status:
            return self.release_verdict(model.latest)
        gates, entries = zip(*model.gates, strict=True)
        runs = list(dict.fromkeys(self.run_name(entry) for entry in entries if entry.failures))
        reason = self.t("site.gates.uncleared", runs=self.name_list(runs))
        return replace(self._verdict(gates, model.status, entries), beneath=reason)

    def _verdict(self, gates: Sequence[GateResult], status: Status, entries: Sequence[Entry]) -> Item:
        """Returns the pill for a status. A failure links to the report that recorded it."""
        item = self.gates(gates)
        if status == "unconfirmed":
            text = self.t("site.gates.passed", total=len(gates))
            return replace(item, text=text, beneath=self.t("site.gates.unconfirmed"), tone="quiet")
        addresses = [address for entry in entries for address in entry.failures.values()]
        return replace(item, href=self.frame.file(addresses[-1])) if addresses else item

    def verdicts(self, models: Sequence[Model]) -> Mapping[Entry, Item]:
        """Returns the verdict that stands beside each result."""
        items = {release: self.release_verdict(release) for model in models for release in model.releases}
        items |= {model.latest: self.model_verdict(model) for model in models}
        return {entry: item for release, item in items.items() for entry in release.entries}

    def findings(self, result: Evaluation | Comparison[Any], page: str, *, titled: bool = False) -> Item:
        """Returns a result's findings, counted by severity. `titled` adds the title of the most serious."""
        if not result.findings:
            return Item(self.t("site.findings.none"), sort=0, tone="quiet")
        counts = Counter(finding.severity for finding in result.findings)
        kinds = [kind for kind in _TONES if kind in counts]
        worst = next(finding for finding in result.findings if finding.severity == kinds[0])
        return Item(
            joined((self.t(f"site.findings.{kind}", count=counts[kind]) for kind in kinds), ", "),
            self.ctx.finding(worst, result)[0] if titled else Text(),
            sort=counts["critical"] * 10_000 + counts["warning"] * 100 + counts["info"],
            href=self.frame.file(page) + "#findings",
            tone=_TONES[kinds[0]],
        )


def _sort_group(entry: Entry, key: str) -> str:
    """Returns the cells that sort together: one metric, and one test set if it may be in the truth's unit."""
    return key if all(map(isfinite, METRICS[key].range)) else f"{key} {entry.test_set}"
