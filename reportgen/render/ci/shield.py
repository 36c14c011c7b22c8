"""A result as an SVG badge."""

from unicodedata import east_asian_width

from reportgen.document.context import Context
from reportgen.render.ci.standing import estimate_of, main_metric, ranks
from reportgen.render.templating import environment, template_errors
from reportgen.results.stored import Stored, models_of
from reportgen.settings import Presentation
from reportgen.text.rich import literal
from reportgen.text.terms import shortened

_LONGEST_NAME = 24


def badge(result: Stored, options: Presentation) -> str:
    """Its colour comes from the gates alone: no value is good or bad without a requirement."""
    names, models = zip(*models_of(result).items(), strict=True)
    ctx = Context(options, multilabel=models[0].multilabel)
    key = main_metric(result, options)
    places = ranks(models, key)
    best = places.index(1) if 1 in places else 0
    label = str(ctx.symbol(key))
    if len(models) > 1:
        label = f"{literal(shortened(' '.join(names[best].split()), _LONGEST_NAME))} · {label}"
    value = estimate_of(models[best], key).value
    text = ctx.t.plain("common.undefined") if value is None else ctx.value(key, value)
    status = "failed" if not all(g.passed for g in result.gates) else "passed" if result.gates else "plain"
    text += {"failed": " ✗", "passed": " ✓", "plain": ""}[status]
    with template_errors():
        template = environment(options.page.templates).get_template("badge.svg.j2")
        return template.render(label=label, value=text, status=status, left=_width(label), right=_width(text))


def _width(text: str) -> int:
    """In pixels, roughly; the badge stretches its text to this, whatever font the viewer has."""
    narrow, wide = " .,:·iIjlft", "mMwW%"
    return round(
        sum(3.9 if c in narrow else 11 if c in wide or east_asian_width(c) in "WF" else 6.9 for c in text)
    )
