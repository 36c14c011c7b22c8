"""The comparison of several models."""

from reportgen.results.audit import GateResult
from reportgen.results.base import Finding, Record
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run


class Comparison(Record):
    format: int
    models: dict[str, Evaluation]
    findings: tuple[Finding, ...]
    gates: tuple[GateResult, ...] = ()
    run: Run | None = None
