"""Reads a requirement as it is written. It needs no data."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from reportgen.contract.registry import METRICS, find_key, nearest_key
from reportgen.errors import InputError
from reportgen.results.gates import GateResult

_GATE = r"""(?x)
    (?:(?P<scope>{scopes})\.)? (?P<metric>[\w-]+) (?:\[(?P<label>.*)\])? (?:\.(?P<bound>value|low|high))?
    \s* (?P<operator>[<>]=?) \s* (?P<limit>[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?) \s* (?P<percent>%)?
"""
# The = of a class such as <=50K is part of it.
_PLACE = re.compile(r"(?:(?P<label>.*)\]\[)?(?P<column>[^=]*[^=<>])=(?P<part>.*)")
EVERY = "*"


def parse_gates(texts: Iterable[str], scopes: Sequence[str] = ()) -> tuple[GateResult, ...]:
    """Returns the gates, which fail until checked. `scopes` are the prefixes allowed, such as "diff"."""
    pattern = re.compile(_GATE.format(scopes="|".join(map(re.escape, scopes)) or "(?!)"))
    return tuple(_parse(text.strip(), pattern) for text in texts)


def _parse(text: str, pattern: re.Pattern[str]) -> GateResult:
    """Returns one gate. Raises for an unknown metric, or a limit outside its range."""
    match = pattern.fullmatch(text)
    if match is None:
        raise InputError("analysis.errors.gate_syntax", gate=text)
    key, label, scope = find_key(match["metric"]), match["label"], match["scope"] or ""
    if key is None:
        suggestion = nearest_key(match["metric"])
        raise InputError(
            "analysis.errors.gate_metric", gate=text, name=match["metric"], suggestion=suggestion
        )
    label, column, part = _parse_brackets(label, key)
    if label is not None and not METRICS[key].per_class:
        raise InputError("analysis.errors.gate_not_per_class", gate=text, name=key)
    limit = float(match["limit"].replace(",", ".")) / (100 if match["percent"] else 1)
    low, high = METRICS[key].range
    # An error of 10 is likelier to mean 10% than 1,000%.
    lacks_percent = METRICS[key].percent and abs(limit) > 1 and not match["percent"]
    is_in_range = abs(limit) <= high - low if scope else low <= limit <= high
    if lacks_percent or not is_in_range:
        raise InputError("analysis.errors.gate_limit", gate=text, name=key)
    parts: dict[str, Any] = match.groupdict("value")
    has_no_interval = key == "psi" or METRICS[key].family == "drift"
    if has_no_interval and parts["bound"] != "value":
        raise InputError("analysis.errors.gate_no_interval", gate=text, name=key)
    return GateResult(
        text, key, label, parts["bound"], parts["operator"], limit, None, False, scope, column, part
    )


def _parse_brackets(inside: str | None, key: str) -> tuple[str | None, str | None, str | None]:
    """Returns the class, column and part in [CLASS], [COLUMN=PART] or [CLASS][COLUMN=PART].

    A column of "" stands for whichever column has that part.
    """
    is_contrast = METRICS[key].family == "contrast"
    if inside is None:
        return (None, "", EVERY) if key == "impact_ratio" else (None, None, None)
    if place := _PLACE.fullmatch(inside):
        return place["label"], place["column"].strip(), place["part"].strip()
    return (None, "", inside.strip()) if is_contrast else (inside.strip(), None, None)
