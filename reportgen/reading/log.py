"""The notes and findings that reading gives, for the report."""

from dataclasses import dataclass, field

from reportgen.results.base import Finding, Note, Severity

Param = str | int | float | list[str]


@dataclass
class Log:
    notes: list[Note] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def note(self, code: str, **params: Param) -> None:
        self.notes.append(Note(code, params))

    def finding(self, code: str, severity: Severity, **params: Param) -> None:
        self.findings.append(Finding(code, severity, params))

    def __add__(self, other: "Log") -> "Log":
        return Log(self.notes + other.notes, self.findings + other.findings)
