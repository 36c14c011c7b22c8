"""How labels are written: their spelling, known pairs such as yes and no, and `--labels`."""

import re
from collections.abc import Collection

from reportgen.errors import InputError
from reportgen.reading import cells
from reportgen.settings.reading import ReadOptions

PAIRS: list[list[str]] = cells.VOCABULARY["labels"]["pairs"]
_TAG = re.compile(r"O|[BIESLU]-[\w.$-]+")


def spelled(text: str) -> str:
    """Returns a label as it is compared: trimmed, and with numbers in one form."""
    return cells.canonical(cells.clean(text))


def pair_positive(classes: Collection[str]) -> str | None:
    """Returns the positive one of two classes that form a known pair."""
    by_lower = {name.casefold(): name for name in classes}
    positives = (by_lower[pair[0]] for pair in PAIRS if len(classes) == 2 and set(pair) == set(by_lower))
    return next(positives, None)


def pair_complement(name: str) -> str | None:
    """Returns the other half of a known pair, capitalised like this one."""
    pair = next((pair for pair in PAIRS if name.casefold() in pair), None)
    if pair is None:
        return None
    other = pair[1 - pair.index(name.casefold())]
    if name.isupper():
        return other.upper()
    return other.title() if name.istitle() else other


def listed_labels(options: ReadOptions) -> dict[str, str]:
    """Returns `--labels` as {value in the file: class name}, in the order given."""
    listed: dict[str, str] = {}
    for entry in options.labels.split(",") if options.labels is not None else ():
        # The = of a label such as <=50K is part of it.
        value, *renamed = (spelled(part) for part in re.split(r"(?<![<>])(?<!^)=", entry.strip(), maxsplit=1))
        if not value or renamed == [""] or value in listed:
            raise InputError("reading.errors.bad_labels", entry=entry.strip())
        listed[value] = renamed[0] if renamed else value
    return listed


def are_tags(labels: Collection[str]) -> bool:
    """Returns whether labels are those of the BIO scheme, which marks entities token by token."""
    return all(map(_TAG.fullmatch, labels)) and any(label.startswith(("B-", "I-")) for label in labels)
