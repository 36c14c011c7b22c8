"""SAS names its outputs by a letter before the target's name: `I_BAD` and `P_BAD1` beside `BAD`."""

import re
from collections import Counter

from reportgen.reading import names
from reportgen.reading.roles import nominees
from reportgen.reading.values.profiles import ColumnProfile

_FIXED = {
    "_FROM_": "actual",
    "_INTO_": "predicted",
    "EM_CLASSIFICATION": "predicted",
    "EM_EVENTPROBABILITY": "probability",
    "EM_PROBABILITY": "confidence",
}


def translate_headings(columns: list[ColumnProfile]) -> None:
    """Gives SAS's columns the headings that other tools would, unless some are named plainly already."""
    header = [column.heading for column in columns]
    plain = {name: _FIXED[name] for name in header if name in _FIXED}
    if "_INTO_" in plain:
        plain |= {name: f"probability {name[3:]}" for name in header if name.startswith("IP_")}
    for target in _targets(header):
        plain |= _outputs_of(target, header)
    if plain and not any(names.mentions(name, "pred") or nominees.is_standard_truth(name) for name in header):
        for column in columns:
            column.heading = plain.get(column.heading, column.heading)


def _targets(header: list[str]) -> list[str]:
    """Returns the names that have a predicted class, a prediction and a residual, or scores of classes."""
    prefixed = {name for name in header if re.match("[IPR]_", name)}
    stems = Counter(name[2:end] for name in prefixed if name[0] == "P" for end in range(4, len(name)))

    def is_target(name: str) -> bool:
        return stems[name] > 1 or f"I_{name}" in prefixed or {f"P_{name}", f"R_{name}"} <= prefixed

    return list(filter(is_target, header)) if prefixed else []


def _outputs_of(target: str, header: list[str]) -> dict[str, str]:
    """Returns a plain heading for the target's column, and for each that SAS names after it."""
    plain = {}
    for name in header:
        if name.startswith(f"P_{target}"):
            plain[name] = f"probability {name.removeprefix(f'P_{target}')}"
    plain |= dict.fromkeys([target, f"F_{target}"], f"actual {target}")
    return plain | dict.fromkeys([f"{letter}_{target}" for letter in "IUP"], f"predicted {target}")
