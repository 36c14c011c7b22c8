"""Names cut to fit a table or a chart. A sentence or an equation never cuts one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

LONGEST_NAME = 60
_SHORTEST, _LONGEST_TRIED = 4, 80
_LEAD_IN = 3  # characters kept before the place where two names part


def shortened(name: str, length: int = LONGEST_NAME, among: Iterable[str] = ()) -> str:
    """Returns the name cut to `length` characters, unlike what any name in `among` is cut to."""
    if len(name) <= length:
        return name
    return _cut_to(tuple(dict.fromkeys([*among, name])), length)[name]


@lru_cache(maxsize=8)  # a table asks once for each of its rows
def _cut_to(names: tuple[str, ...], length: int) -> dict[str, str]:
    return _distinct_short_forms(names, lambda text: len(text) <= length, length)


def abridged(names: Sequence[str], fits: Callable[[str], bool]) -> list[str]:
    """Returns each name cut until it fits, so that names which differ still differ.

    A cut is in the middle. Names that would then be alike keep the part where they differ instead, and
    failing that they get their place in the list.
    """
    short = _distinct_short_forms(list(dict.fromkeys(names)), fits, _LONGEST_TRIED)
    return [short[name] for name in names]


def _distinct_short_forms(names: Sequence[str], fits: Callable[[str], bool], longest: int) -> dict[str, str]:
    """Returns a short form of each distinct name, no two of them alike."""

    def fitted(name: str, cut: Callable[[int], str]) -> str:
        tries = map(cut, range(min(len(name), longest), _SHORTEST, -1))
        return next(filter(fits, tries), cut(_SHORTEST))

    short = {name: name if fits(name) else fitted(name, partial(_cut_middle, name)) for name in names}
    ordered = sorted(names)
    for name in _clashing(short):
        at = bisect_left(ordered, name)
        neighbours = (*ordered[max(at - 1, 0) : at], *ordered[at + 1 : at + 2])
        shared = max(_common_prefix_length(name, other) for other in neighbours)
        short[name] = fitted(name, partial(_cut_around, name, shared))
    if _clashing(short):
        for place, name in enumerate(names, 1):
            short[name] = fitted(f"{place}. {name}", partial(_cut_numbered, place, name))
    return short


def _clashing(short: dict[str, str]) -> list[str]:
    """Returns the cut names whose short form another name shares."""
    counts = Counter(short.values())
    return [name for name, short_name in short.items() if counts[short_name] > 1 and short_name != name]


def _common_prefix_length(one: str, other: str) -> int:
    """Returns how many opening characters the two share."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _cut_numbered(place: int, name: str, size: int) -> str:
    return f"{place}. {_cut_middle(name, size - 2)}"


def _cut_middle(name: str, size: int) -> str:
    tail = max(size // 3 - 1, 1)
    return name if len(name) <= size else f"{name[: max(size - tail - 1, 1)]}…{name[-tail:]}"


def _cut_around(name: str, at: int, size: int) -> str:
    """Returns the name's opening and the part around position `at`, from its word's start if that fits."""
    room = size - size // 3 - 1
    word = max(name.rfind(mark, 0, at) for mark in " _-/") + 1
    start = word if at - word < room - 2 else at - min(_LEAD_IN, room // 3)
    rest = name[start:] if len(name) - start <= room else f"{name[start : start + room - 1]}…"
    return f"{name[: size - len(rest) - 1].rstrip()}…{rest}"
