"""As in the report on one model."""

from reportgen.document.sections.findings import section

__all__ = ["section"]
