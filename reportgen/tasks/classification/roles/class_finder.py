"""Which class a column's name or an option means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from reportgen.reading import cells, names
from reportgen.reading.classes.naming import listed_labels, pair_positive, spelled
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.settings.reading import ReadOptions

NEGATIONS: list[str] = cells.VOCABULARY["labels"]["negations"]


class ClassFinder:
    """Finds the class that a column's name or an option means."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        """`spellings` maps each known way of writing a class to its name."""
        self._exact = {name: name for name in spellings.values()} | dict(spellings)
        self._lower = unambiguous((text.casefold(), name) for text, name in self._exact.items())
        self._compact: dict[str, str] | None = None
        # Each column's name is asked about many times.
        self.exactly, self.loosely = cache(self._exactly), cache(self._loosely)

    def _exactly(self, text: str) -> str | None:
        text = spelled(text)
        return self._exact.get(text) or self._lower.get(text.casefold())

    def _loosely(self, text: str) -> str | None:
        """Returns the class that a text means, also for `a_b` ("a b"), R's `X1`, `pos` or `not_spam`."""
        exact = self.exactly(text) or self.exactly(re.sub(r"^X(?=[0-9])", "", text))
        wanted = names.compact(text)
        if exact or not wanted or cells.number(text) is not None:
            return exact
        if self._compact is None:
            self._compact = unambiguous((names.compact(known), name) for known, name in self._exact.items())
        if wanted in self._compact or len(wanted) < 3 or len(self._exact) > 40:
            return self._compact.get(wanted)
        longer = {name for known, name in self._compact.items() if known.startswith(wanted)}
        return longer.pop() if len(longer) == 1 else self._by_polarity(wanted) or self._by_negation(text)

    def _by_negation(self, text: str) -> str | None:
        first, *rest = names.plain_words(text)
        denied = self.loosely(" ".join(rest)) if first in NEGATIONS and rest else None
        others = set(self._exact.values()) - {denied}
        return others.pop() if denied and len(others) == 1 else None

    def _by_polarity(self, word: str) -> str | None:
        classes = set(self._exact.values())
        positive = pair_positive(classes)
        if positive and re.fullmatch("pos(itive|itif)?", word):
            return positive
        return (classes - {positive}).pop() if positive and re.fullmatch("neg(ative|atif)?", word) else None


def unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Returns the pairs as a mapping, without the keys that have several names."""
    names_by_key = defaultdict(set)
    for key, name in pairs:
        names_by_key[key].add(name)
    return {key: meant.pop() for key, meant in names_by_key.items() if len(meant) == 1}


def class_finder(options: ReadOptions, *columns: ColumnProfile) -> ClassFinder:
    """Returns a finder of the columns' labels, and of those of `--labels`."""
    labels = frozenset(label for column in columns for label in column.labels)
    return _finder_of(labels, tuple(listed_labels(options).items()))


@lru_cache(maxsize=2)  # one search asks for the same finder many times
def _finder_of(labels: frozenset[str], listed: tuple[tuple[str, str], ...]) -> ClassFinder:
    return ClassFinder({label: label for label in sorted(labels)} | dict(listed))
