"""The site's tables and tiles, whose cells hold links, marks and sparklines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.document.context import Context
from reportgen.document.model.blocks import Cell, Widget
from reportgen.render.ci.wording import gates_status, short_amount, tags_of
from reportgen.results.audit import GateResult
from reportgen.results.base import Finding, Severity
from reportgen.results.source import Run
from reportgen.site.frame import Frame
from reportgen.site.sparkline import Sparkline
from reportgen.study import standing
from reportgen.study.history import Entry
from reportgen.text.rich import Text, joined, literal
from reportgen.text.terms import DASH, difference, shortened

_TONES: dict[Severity, str] = {"critical": "bad", "warning": "warn", "info": "quiet"}


@dataclass(frozen=True)
class Item(Cell):
    """A cell with what only a web page has."""

    sort: float | str | None = None  # None goes last, whichever way a table is sorted
    href: str = ""
    tone: str = ""  # good, bad, warn or quiet
    pill: bool = False
    sparkline: Sparkline | None = None


NOTHING = Item(literal(DASH))


@dataclass(frozen=True)
class Column:
    head: Text
    kind: str = "text"  # its CSS class: name, text, figure, number or drawn


@dataclass(frozen=True)
class Tile:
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
    data = {"key": key, "name": name, "columns": columns, "rows": rows, "note": note, "filtered": filtered}
    return Widget("site-listing", data)


def tiles(shown: Sequence[Tile], intro: Sequence[Item] = ()) -> Widget:
    return Widget("site-tiles", {"tiles": shown, "intro": intro})


class Items:
    """The cells that the front page and a model's page share."""

    def __init__(self, ctx: Context, frame: Frame) -> None:
        self.ctx, self.t, self.frame = ctx, ctx.t, frame

    def columns(self, **kinds: str) -> list[Column]:
        return [Column(self.t(f"site.heads.{name}"), kind) for name, kind in kinds.items()]

    def run_name(self, entry: Entry) -> str:
        return shortened(entry.run.label) or self.t.plain("site.run", number=entry.number)

    def link(self, name: str, beneath: str | Text, page: str) -> Item:
        return Item(literal(shortened(name, 120)), literal(beneath), sort=name, href=self.frame.file(page))

    def run(self, entry: Entry, *, dated: bool = False) -> Item:
        """With its date beneath it, or else its tags."""
        tags = joined((shortened(tag, 80) for tag in tags_of(entry.run)), " · ")
        return self.link(self.run_name(entry), self.time(entry.run).text if dated else tags, entry.address)

    def time(self, run: Run | None) -> Item:
        if not run or not (time := run.moment):
            return NOTHING
        return Item(literal(time.date().isoformat()), literal(f"{time:%H:%M} UTC"), sort=time.timestamp())

    def test_set(self, entry: Entry, *, changed: bool = False) -> Item:
        beneath = self.t("site.set.changed") if changed else self.t("site.rows", n=entry.evaluation.n)
        name = self.set_name(entry)
        return Item(literal(name), beneath, sort=name, tone="warn" if changed else "")

    def set_name(self, entry: Entry) -> str:
        return " · ".join(filter(None, (entry.test_set, shortened(entry.run.dataset, 40))))

    def value(self, entry: Entry, key: str, *, named: bool = False) -> Item:
        """`named` says which metric it is, for a column that mixes several."""
        estimate = standing.estimate_of(entry.evaluation, key)
        beneath = joined([self.ctx.symbol(key) if named else "", self.ctx.interval(key, estimate)], " · ")
        return Item(self.ctx.number(key, estimate.value), beneath, sort=estimate.value)

    def change(self, entry: Entry, key: str) -> Item:
        if entry.previous is None:
            return Item(self.t(f"site.change.{'first' if entry.number == 1 else 'new_set'}"), tone="quiet")
        moved = standing.change(key, entry.previous, entry.evaluation)
        if moved is None:
            return NOTHING
        arrow = "▲" if moved.value > 0 else "▼" if moved.value < 0 else ""
        text = joined([arrow, short_amount(self.ctx, difference(key), moved.value)])
        if moved.verdict == "unclear":
            return Item(text, sort=moved.value)
        tone = "good" if moved.verdict == "better" else "bad"
        return Item(text, self.t(f"site.change.{moved.verdict}"), sort=moved.value, tone=tone)

    def gates(self, gates: Sequence[GateResult]) -> Item:
        if not gates:
            return NOTHING
        failed = sum(not gate.passed for gate in gates)
        return Item(gates_status(self.ctx, gates), sort=failed, tone="bad" if failed else "good", pill=True)

    def findings(self, findings: Sequence[Finding], page: str, *, titled: bool = False) -> Item:
        if not findings:
            return Item(self.t("site.findings.none"), sort=0, tone="quiet")
        counts = Counter(finding.severity for finding in findings)
        kinds = [kind for kind in _TONES if kind in counts]
        worst = next(finding for finding in findings if finding.severity == kinds[0])
        return Item(
            joined((self.t(f"site.findings.{kind}", count=counts[kind]) for kind in kinds), ", "),
            self.ctx.finding(worst)[0] if titled else Text(),
            sort=counts["critical"] * 10_000 + counts["warning"] * 100 + counts["info"],
            href=self.frame.file(page) + "#findings",
            tone=_TONES[kinds[0]],
        )
