"""As in the report on one model."""

from reportgen.document.sections.signatures import section

__all__ = ["section"]
