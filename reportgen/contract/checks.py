"""A check looks at one evaluation, and gives a finding for what should worry its reader."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Literal, TypeVar, get_args

from reportgen.contract.rows import Rows
from reportgen.frozen import Frozen
from reportgen.results.base import Finding, Severity
from reportgen.results.evaluation import Evaluated
from reportgen.settings.analysis import AnalysisSettings

# Equally serious findings are told in this order.
Topic = Literal["performance", "groups", "scores", "sample size", "data", "settings"]
FEW_ROWS = 100


class Case(Frozen, Generic[Evaluated]):
    result: Evaluated
    rows: Rows[Evaluated]
    options: AnalysisSettings


Look = Callable[[Case[Any]], Iterator[Finding]]
Declared = TypeVar("Declared", bound=Look)


class Check(Frozen):
    codes: tuple[str, ...]  # of the findings that it can give
    topic: Topic
    applies: Callable[[Any], object]  # to an evaluation
    look: Look


class Checks(list[Check]):
    def declare(
        self, *codes: str, topic: Topic, applies: Callable[[Any], object] = lambda _: True
    ) -> Callable[[Declared], Declared]:
        def add(look: Declared) -> Declared:
            self.append(Check(codes, topic, applies, look))
            return look

        return add


def findings_of(case: Case[Any], checks: Iterable[Check]) -> tuple[Finding, ...]:
    """Returns the findings of the checks and those made while reading, the most serious first."""
    ordered = sorted(checks, key=lambda check: get_args(Topic).index(check.topic))
    findings = [finding for check in ordered if check.applies(case.result) for finding in check.look(case)]
    return most_serious_first([*findings, *case.rows.findings])


def most_serious_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)))
