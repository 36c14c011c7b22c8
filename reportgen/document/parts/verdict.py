"""The opening of a summary, for any task: what was judged, and whether anything stands against it."""

from collections import Counter

from reportgen.document.context import Context
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.text.rich import Text, joined


def announced(ctx: Context, result: Evaluation | Comparison) -> bool:
    """Whether the verdict stands under the title. A chapter of a thesis opens with its data instead."""
    return bool(result.gates) and "gates" in ctx.sections and ctx.room.paged and not ctx.profile.chapter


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
            None if announced(ctx, evaluation) else ctx.t(f"audit.verdict.{outcome}", failed=failed),
            ctx.t("audit.verdict.found" if found else "audit.verdict.quiet", found=ctx.t.listing(found)),
        ]
    )


def headline_sample(ctx: Context, evaluation: Evaluation) -> Text | None:
    summary = evaluation.sample_summary
    return ctx.t("audit.samples.headline", sample=ctx.quoted(summary.headline)) if summary else None
