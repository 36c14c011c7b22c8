"""The commented `reportgen.toml` that `reportgen init` writes."""

import json
import textwrap

from msgspec import inspect

from reportgen.api.settings import Field, fields
from reportgen.settings import GROUPS
from reportgen.settings.run import Card
from reportgen.text.catalogue import Catalogue


def starter_config(t: Catalogue) -> str:
    known = fields()
    parts = [_comment(t.plain("cli.init.intro"))]
    for group, names in GROUPS.items():
        parts.append(f"## ---- {t.plain(f'options.groups.{group}')} ----")
        parts += [
            _entry(known[name], t.plain(f"options.{name}"), t)
            for name in names
            if name not in ("card", "config")
        ]
    parts.append(f"## ---- {t.plain('options.groups.card')} ----\n[card]")
    parts += [_entry(field, t.plain(f"options.card.{name}"), t) for name, field in fields(Card).items()]
    return "\n\n".join(parts) + "\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="## ", subsequent_indent="## ")


def _entry(field: Field, text: str, t: Catalogue) -> str:
    if field.name == "lang":
        return f"{_comment(text)}\nlang = {json.dumps(t.lang)}"
    value = field.default
    if value is None:
        examples = {
            "threshold": 0.5,
            "min_recall": 0.9,
            "min_precision": 0.9,
            "prevalence": 0.01,
            "font_size": 12,
        }
        numeric = isinstance(field.kind, inspect.IntType | inspect.FloatType)
        value = examples.get(field.name, 1) if numeric else next(iter(field.choices), "")
    choices = f" ({' | '.join(field.choices)})" if field.choices else ""
    return f"{_comment(text + choices)}\n# {field.name} = {json.dumps(value)}"
