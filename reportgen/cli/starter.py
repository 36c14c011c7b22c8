"""The commented `reportgen.toml` that `reportgen init` writes."""

import json
import textwrap

from reportgen.language.catalogue import Catalogue
from reportgen.settings import GROUPS, OPTIONS
from reportgen.settings.base import Option, options_of
from reportgen.settings.run import Card


def starter_config(t: Catalogue) -> str:
    parts = [_comment(t.plain("cli.init.intro"))]
    for group, names in GROUPS.items():
        parts.append(f"## ---- {t.plain(f'options.groups.{group}')} ----")
        parts += [
            _entry(OPTIONS[name], t.plain(f"options.{name}"), t)
            for name in names
            if name not in ("card", "config")
        ]
    parts.append(f"## ---- {t.plain('options.groups.card')} ----\n[card]")
    parts += [_entry(option, t.plain(f"options.card.{name}"), t) for name, option in options_of(Card).items()]
    return "\n\n".join(parts) + "\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="## ", subsequent_indent="## ")


def _entry(option: Option, text: str, t: Catalogue) -> str:
    """Returns an option's lines in a new settings file: its help, and a value commented out."""
    if option.name == "lang":
        return f"{_comment(text)}\nlang = {json.dumps(t.lang)}"
    value = option.default
    if value is None:
        examples = {
            "threshold": 0.5,
            "min_recall": 0.9,
            "min_precision": 0.9,
            "prevalence": 0.01,
            "font_size": 12,
        }
        value = examples.get(option.name, 1) if option.is_number else next(iter(option.choices), "")
    choices = f" ({' | '.join(option.choices)})" if option.choices else ""
    return f"{_comment(text + choices)}\n# {option.name} = {json.dumps(value)}"
