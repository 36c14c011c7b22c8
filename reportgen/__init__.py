"""Evaluation reports for classifiers that explain every metric, in Indonesian or English."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportgen.api.result import ComparisonResult, Result
    from reportgen.api.run import compare, evaluate, load
    from reportgen.errors import InputError

__version__ = "0.1.0"
__all__ = ["ComparisonResult", "InputError", "Result", "compare", "evaluate", "load"]

_HOMES = {"Result": "api.result", "ComparisonResult": "api.result", "InputError": "errors"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(import_module(f"reportgen.{_HOMES.get(name, 'api.run')}"), name)


def __dir__() -> list[str]:
    return __all__
