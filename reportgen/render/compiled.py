"""Keeps the built-in templates compiled, as Python keeps modules: compiling takes a tenth of a usual run."""

import sys
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from reportgen.version import __version__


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
