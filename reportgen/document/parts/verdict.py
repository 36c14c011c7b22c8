"""The opening of a summary, for any task: what was judged, and whether anything stands against it."""

from collections import Counter

from reportgen.document.context import Context
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import Text, joined


def verdict(ctx: Context, evaluation: Evaluation) -> Text:
    """The requirements that failed and the findings, counted."""
    gates, tally = evaluation.gates, Counter(finding.severity for finding in evaluation.findings)
    failed = sum(not gate.passed for gate in gates)
    outcome = "failed" if failed else "passed" if gates else "no_gates"
    found = [
        ctx.t(f"audit.verdict.{severity}", count=tally[severity])
        for severity in ("critical", "warning")
        if tally[severity]
    ]
    return joined(
        [
            ctx.t(f"audit.verdict.{outcome}", failed=failed),
            ctx.t("audit.verdict.found" if found else "audit.verdict.quiet", found=ctx.t.listing(found)),
        ]
    )


def headline_sample(ctx: Context, evaluation: Evaluation) -> Text | None:
    summary = evaluation.sample_summary
    return ctx.t("audit.samples.headline", sample=ctx.quoted(summary.headline)) if summary else None
