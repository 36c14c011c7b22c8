"""As in the report on one model."""

from reportgen.document.sections.gates import section

__all__ = ["section"]
