"""Starts the second processes that load slow libraries, before the command line is even parsed."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import PurePath

_WRITE_REPORTS = ("report", "compare", "combine")


def loading_ahead(arguments: Sequence[str]) -> ExitStack:
    """Returns the running workers that the typed outputs need. One too many or too few costs only time."""
    workers = ExitStack()
    if len(arguments) < 2 or arguments[0] not in _WRITE_REPORTS or arguments[-1].startswith(("-h", "--help")):
        return workers
    outputs = [value for flag, value in pairwise(arguments) if flag in ("-o", "--output")]
    suffixes = {PurePath(output).suffix.lower() for output in outputs} or {".html"}
    if suffixes & {".html", ".pdf"}:
        from reportgen.charts.pool import drawing_ahead

        workers.enter_context(drawing_ahead())
    if ".pdf" in suffixes:
        from reportgen.render.pdf.weasy import printing_ahead

        workers.enter_context(printing_ahead())
    return workers
