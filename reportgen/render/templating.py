"""The Jinja environment, with the user's templates ahead of the built-in ones."""

from functools import cache

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined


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
