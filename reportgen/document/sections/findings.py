"""What should worry the reader, the most serious first."""

from collections.abc import Iterator

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Callout
from reportgen.results.stored import Stored

_MOST_IN_BRIEF = 4


def section(ctx: Context, result: Stored) -> Iterator[Block]:
    yield ctx.heading("findings", "report.findings.heading")
    shown = result.findings[:_MOST_IN_BRIEF] if ctx.brief else result.findings
    for finding in shown:
        yield Callout(finding.severity, ctx.t(f"report.findings.{finding.severity}"), *ctx.finding(finding))
    if not shown:
        yield ctx.say("report.findings.none")
    elif left := len(result.findings) - len(shown):
        yield ctx.say("report.findings.more", count=left)
