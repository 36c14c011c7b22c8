"""The sandboxed Jinja environment, with the user's templates ahead of the built-in ones."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import jinja2
from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.exceptions import TemplateError
from jinja2.sandbox import SandboxedEnvironment

from reportgen.charts.fonts import package_folder
from reportgen.errors import InputError
from reportgen.settings.untrusted import UntrustedPath, confined
from reportgen.version import __version__

_HARMLESS_PACKAGES = {"builtins", "collections", "datetime", "jinja2", "markupsafe", "reportgen"}
# Whether an attribute is safe depends on its name and the type alone, and a page asks thousands of times.
_safe_attributes: dict[tuple[type, str], bool] = {}


class _Sandbox(SandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Whether a template may use it. Jinja would allow the methods of a path, which write files."""
        key = (type(obj), attr)
        if (safe := _safe_attributes.get(key)) is None:
            package = type(obj).__module__.partition(".")[0]
            safe = package in _HARMLESS_PACKAGES and super().is_safe_attribute(obj, attr, value)
            _safe_attributes[key] = safe
        return safe


class _ConfinedLoader(FileSystemLoader):
    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        confined(Path(self.searchpath[0], *template.split("/")))
        return super().get_source(environment, template)


def environment(overrides: str | None = None) -> Environment:
    """Templates named `*.html.j2` or `*.svg.j2` are escaped; others escape for their own format."""
    # One for each thread, since each format sets its own filters before it renders.
    return _environment(overrides, Path.cwd() if overrides else None, threading.get_ident())


@lru_cache(maxsize=32, typed=True)
def _environment(overrides: str | None, cwd: Path | None, thread: int) -> Environment:
    loader = _ConfinedLoader if isinstance(overrides, UntrustedPath) else FileSystemLoader
    loaders: list[BaseLoader] = [loader(overrides)] if overrides else []
    return _Sandbox(
        loader=ChoiceLoader([*loaders, PackageLoader("reportgen.templates", "")]),
        autoescape=lambda name: name is None or name.endswith((".html.j2", ".svg.j2")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@contextmanager
def template_errors() -> Iterator[None]:
    """Turns a mistake in a user's template into an InputError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        place = _users_line(error)
        if not place and not isinstance(error, TemplateError | UnicodeDecodeError):
            raise
        raise InputError("errors.bad_template", detail=f"{place} {error}".strip()) from None


def _users_line(error: Exception) -> str:
    """Returns the last file and line of a user's template on the way to the error, if there is one."""
    built_in = package_folder("reportgen.templates")
    lines = [
        f"{Path(frame.f_code.co_filename).name}:{number}"
        for frame, number in traceback.walk_tb(error.__traceback__)
        if "__jinja_exception__" in frame.f_globals and built_in not in Path(frame.f_code.co_filename).parents
    ]
    return lines[-1] if lines else ""


class CompiledTemplates(FileSystemBytecodeCache):
    """Jinja compiles a template again when its text changes. Without a folder to write to, it always does."""

    def __init__(self, templates: Path) -> None:
        self._folder = templates / "__pycache__"
        tag = f"{sys.implementation.cache_tag}-{jinja2.__version__}-{__version__}"
        super().__init__(str(self._folder), f"%s.{tag}.jinja")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                super().dump_bytecode(bucket)
