"""Takes "Tabel 4.1" apart, for the formats that count for themselves."""

import re
from typing import NamedTuple

_LABEL = re.compile(r"(\D*)(\d+\.(?=\d))?(\d*)(.*)", re.DOTALL)


class Label(NamedTuple):
    before: str
    chapter: str  # "4." or nothing
    number: str
    after: str


def split_label(label: str) -> Label:
    match = _LABEL.match(label)
    assert match
    return Label(*match.groups(""))
