"""What the periods show that should worry the reader."""

from collections.abc import Iterator

from reportgen.contract.checks import Case, Checks
from reportgen.contract.registry import METRICS
from reportgen.results.base import Finding, Params
from reportgen.results.evaluation import Evaluation
from reportgen.study.shift import psi_band

# Without a shift, PSI over (1/n + 1/m) is chi-squared with 9 degrees of freedom: its 99.9th percentile.
_PSI_NOISE = 27.9
CHECKS = Checks()


@CHECKS.declare("worse_over_time", topic="performance", applies=lambda result: result.timeline)
def _worse_over_time(case: Case[Evaluation]) -> Iterator[Finding]:
    assert case.result.timeline is not None
    if decline := case.result.timeline.decline:
        params: Params = {"metric": decline.metric, "period": decline.since}
        params |= {
            "before": decline.before,
            "after": decline.after,
            "variant": METRICS[decline.metric].printed,
        }
        yield Finding("worse_over_time", "warning", params)


@CHECKS.declare("drifted_over_time", topic="scores", applies=lambda result: result.timeline)
def _drifted(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields a note if the answers have drifted in the latest period that has enough rows."""
    timeline, periods = case.result.timeline, case.result.periods
    assert timeline is not None
    measured = {name: span.psi for name, span in timeline.spans.items() if span.psi is not None}
    if not measured:
        return

    def rows(name: str) -> float:
        period = periods.get(name)
        return timeline.spans[name].pending + (period.effective_n or period.n if period else 0)

    name, psi = measured.popitem()
    noise = _PSI_NOISE * (1 / rows(name) + 1 / sum(map(rows, timeline.reference)))
    if psi_band(psi) == "large" and psi > noise:
        yield Finding("drifted_over_time", "info", {"period": name, "psi": psi})
