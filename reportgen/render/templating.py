"""The Jinja environment, with the user's templates ahead of the built-in ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined
from jinja2.exceptions import TemplateError

from reportgen.errors import InputError


@cache
def environment(overrides: str | None = None) -> Environment:
    """Templates named `*.html.j2` or `*.svg.j2` are escaped; others escape for their own format."""
    loaders: list[BaseLoader] = [FileSystemLoader(overrides)] if overrides else []
    return Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("reportgen.templates", "")]),
        autoescape=lambda name: name is None or name.endswith((".html.j2", ".svg.j2")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@contextmanager
def template_errors() -> Iterator[None]:
    """A mistake in a user's template is bad input, like any other."""
    try:
        yield
    except (TemplateError, UnicodeDecodeError) as error:
        place = ":".join(str(part) for name in ("name", "lineno") if (part := getattr(error, name, None)))
        raise InputError("errors.bad_template", detail=f"{place} {error}".strip()) from None
