"""What should worry the reader, the most serious first."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Callout
from reportgen.document.parts.verdict import relevant_findings
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation


@section("findings", Evaluation, Comparison, reads_body=True)
def write(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[Block]:
    yield ctx.heading("findings", "report.findings.heading")
    findings = relevant_findings(ctx, result, body)
    shown = findings[: ctx.profile.findings]
    for finding in shown:
        yield Callout(
            finding.severity, ctx.t(f"report.findings.{finding.severity}"), *ctx.finding(finding, result)
        )
    if not shown:
        failed = any(not gate.passed for gate in result.gates)
        none = "report.findings.none_shown" if result.findings else "report.findings.none"
        yield ctx.say("report.findings.only_gates" if failed else none)
    elif left := len(findings) - len(shown):
        yield ctx.say("report.findings.more", count=left)
