"""The site's tables and tiles, whose cells hold links, marks and sparklines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from reportgen.document.context import Context
from reportgen.document.model.blocks import Widget
from reportgen.render.ci import standing
from reportgen.results.audit import GateResult
from reportgen.results.base import Finding, Severity
from reportgen.site.frame import Frame
from reportgen.site.history import Entry
from reportgen.site.sparkline import Sparkline
from reportgen.text.rich import Text, joined
from reportgen.text.terms import DASH, shortened

_TONES: dict[Severity, str] = {"critical": "bad", "warning": "warn", "info": "quiet"}


@dataclass(frozen=True)
class Item:
    text: str | Text = ""
    detail: str | Text = ""  # smaller, on a line below
    sort: float | str | None = None  # None goes last, whichever way a table is sorted
    href: str = ""
    tone: str = ""  # good, bad, warn or quiet
    pill: bool = False
    sparkline: Sparkline | None = None
    bar: Sequence[float] = ()  # value, low and high, from 0 to 1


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

    def run(self, entry: Entry, detail: str) -> Item:
        name = self.run_name(entry)
        return Item(name, detail, name, self.frame.file(entry.page))

    def tags(self, entry: Entry) -> str:
        tags = (f"{key}={value}" if value else key for key, value in entry.run.tags.items())
        return " · ".join(shortened(tag, 80) for tag in tags)

    def time(self, time: datetime | None) -> Item:
        if time is None:
            return Item(DASH)
        return Item(time.date().isoformat(), f"{time:%H:%M} UTC", time.timestamp())

    def test_set(self, entry: Entry, *, changed: bool = False) -> Item:
        detail = self.t("site.set.changed") if changed else self.t("site.rows", n=entry.evaluation.n)
        name = self.set_name(entry)
        return Item(name, detail, name, tone="warn" if changed else "")

    def set_name(self, entry: Entry) -> str:
        return " · ".join(filter(None, (entry.test_set, shortened(entry.run.dataset, 40))))

    def value(self, entry: Entry, key: str, *, named: bool = False) -> Item:
        """`named` says which metric it is, for a column that mixes several."""
        estimate = standing.estimate_of(entry.evaluation, key)
        detail = joined([self.ctx.symbol(key) if named else "", self.ctx.interval(key, estimate)], " · ")
        return Item(self.ctx.value(key, estimate.value), detail, estimate.value)

    def change(self, entry: Entry, key: str) -> Item:
        if entry.previous is None:
            return Item(
                self.t("site.change.first" if entry.number == 1 else "site.change.new_set"), tone="quiet"
            )
        moved = standing.change(self.ctx, key, entry.previous, entry.evaluation)
        if moved is None:
            return Item(DASH)
        arrow = "▲ " if moved.value > 0 else "▼ " if moved.value < 0 else ""
        if moved.verdict == "unclear":
            return Item(arrow + moved.text, sort=moved.value)
        tone = "good" if moved.verdict == "better" else "bad"
        return Item(arrow + moved.text, self.t(f"site.change.{moved.verdict}"), moved.value, tone=tone)

    def gates(self, gates: Sequence[GateResult]) -> Item:
        if not gates:
            return Item(DASH)
        failed = sum(not gate.passed for gate in gates)
        status = standing.gates_status(self.ctx, gates)
        return Item(status, sort=failed, tone="bad" if failed else "good", pill=True)

    def findings(self, findings: Sequence[Finding], page: str, *, titled: bool = False) -> Item:
        if not findings:
            return Item(self.t("site.findings.none"), sort=0, tone="quiet")
        counts = Counter(finding.severity for finding in findings)
        kinds = [kind for kind in _TONES if kind in counts]
        worst = next(finding for finding in findings if finding.severity == kinds[0])
        return Item(
            joined((self.t(f"site.findings.{kind}", count=counts[kind]) for kind in kinds), ", "),
            self.ctx.finding(worst)[0] if titled else "",
            counts["critical"] * 10_000 + counts["warning"] * 100 + counts["info"],
            self.frame.file(page) + "#findings",
            _TONES[kinds[0]],
        )
