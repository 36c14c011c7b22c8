"""Which files are written."""

from typing import Literal

from reportgen.settings.base import Group


class OutputSettings(Group):
    output: tuple[str, ...] = ()
    figures: str | None = None
    figure_format: Literal["png", "svg", "pdf"] = "png"
    tables: str | None = None
    table_format: Literal["csv", "xlsx"] = "csv"
    mistakes_file: str | None = None
    carry: tuple[str, ...] = ()
    all_mistakes: bool = False
    bibliography: str | None = None
    summary: str | None = None
    baseline: str | None = None
    flat_metrics: str | None = None
    badge: str | None = None
    open: bool = False
    config: str | None = None  # the settings file that the others came from
