"""What should worry the reader, the most serious first."""

from collections.abc import Iterator, Sequence

from reportgen.document.context import Context
from reportgen.document.declaring import section
from reportgen.document.model.blocks import Block, Callout, Heading
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation

_ONLY_ABOUT_TESTS = ("no_fold_test", "pairing_assumed", "no_rows_to_pair", "few_clusters")


@section("findings", Evaluation, Comparison, reads_body=True)
def write(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> Iterator[Block]:
    yield ctx.heading("findings", "report.findings.heading")
    found = [own for own in result.findings if ctx.intervals != "none" or own.code not in _ONLY_ABOUT_TESTS]
    # A chapter must be defended from its own pages, and a comparison's curves give no slope or O/E.
    sections = {own.key for own in body if isinstance(own, Heading) and own.level == 1}
    if ctx.profile.chapter and "calibration" not in sections:
        found = [own for own in found if own.code != "miscalibrated"]
    shown = found[: ctx.profile.findings]
    for finding in shown:
        yield Callout(
            finding.severity, ctx.t(f"report.findings.{finding.severity}"), *ctx.finding(finding, result)
        )
    if not shown:
        failed = any(not gate.passed for gate in result.gates)
        hidden = result.findings and not ctx.profile.chapter  # which is silent about checks that pass
        none = "audit.verdict.none_shown" if hidden else "report.findings.none"
        yield ctx.say("report.findings.only_gates" if failed else none)
    elif left := len(found) - len(shown):
        yield ctx.say("report.findings.more", count=left)
