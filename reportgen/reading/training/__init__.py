"""A training history and a parameter search, from a file or from the objects that hold them."""

from reportgen.reading.training.history import read_history
from reportgen.reading.training.search import read_search

__all__ = ["read_history", "read_search"]
