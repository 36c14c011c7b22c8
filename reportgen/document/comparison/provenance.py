"""As in the report on one model."""

from reportgen.document.sections.provenance import section

__all__ = ["section"]
