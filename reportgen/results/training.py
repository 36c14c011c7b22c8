"""How a model was trained and tuned, where the user gives that beside its predictions."""

from reportgen.results.base import Record


class History(Record):
    epochs: tuple[float, ...]


class Search(Record):
    candidates: int
