"""As in the report on one model."""

from reportgen.document.sections.card import section

__all__ = ["section"]
