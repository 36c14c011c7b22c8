"""Each profile, as data: its sections, its page, and how much it says."""

import sys
from typing import Literal

from msgspec import field

from reportgen.document.model.blocks import Layout
from reportgen.frozen import Frozen

UNLIMITED = sys.maxsize

# The kinds of content that only some readers want. A section tags a block, and a profile lists what it keeps.
Content = Literal[
    "details",  # tables and figures beyond a section's main one
    "table_bars",  # bars drawn inside tables
    "charts",  # the matrix as a heatmap, and the classes as bars
    "class_reports",  # each class worked out, and a table of classes for each compared model
    "optional_analyses",  # what otherwise waits for an option, such as operating points
    "run_notes",  # the byline, advice on using the program, and checks that passed
    "narrative",  # the running text of a chapter, which defines its terms and ends in its conclusion
    "theory_part",  # the teaching text, gathered after the results
    "sign_off",  # for a reviewer: an explicit verdict, lines to sign, and a line on each metric
    # No profile lists these: `Context.contents` derives them from the others and from the options.
    "workings",  # formulas and worked examples
    "elaborations",  # what a chapter leaves to `--explain full`, such as a second view of one result
    "sources",  # the names of files and columns
    "reading_aids",  # how to read a table or figure, which a chapter says only once
]


class Room(Frozen):
    """How much of a table fits."""

    paged: bool = True  # False for a spreadsheet, which takes every row and every name whole
    narrow: bool = False  # wide tables give up a column
    matrix_width: int = 82  # characters
    matrices_width: int = 90  # of several side by side
    metric_columns: int = 6
    classes: int = 100  # with more, only the weakest are shown
    weakest_classes: int = 40
    models: int = UNLIMITED
    worked_terms: int = 12  # an average over more classes is worked from their sum


SPREADSHEET = Room(paged=False, classes=UNLIMITED)


class Profile(Frozen):
    one_model: tuple[str, ...]  # section names; those that do not apply to a result are passed over
    comparison: tuple[str, ...]
    layout: Layout = field(default_factory=Layout)
    room: Room = Room()
    title: str = ""  # its key in the catalogue, if it is not the usual one
    explain: Literal["full", "brief", "none"] = "full"
    wordings: tuple[str, ...] = ()  # as `Catalogue` takes them
    citations: Literal["apa", "ieee", "none"] = "none"
    numbered_headings: bool = True
    keeps: tuple[Content, ...] = ("details", "table_bars", "run_notes")
    findings: int = UNLIMITED


def _sections(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# The sections on one model that the section "best" writes for the best model of a comparison.
BEST_MODEL = _sections("matrix metrics classes scores errors forecast")

PROFILES = {
    "standard": Profile(
        one_model=_sections("""
            summary gates findings data samples history search matrix metrics classes scores errors
            forecast calibration labels grades thresholds points groups slices periods drift folds
            mistakes card signatures methods
        """),
        comparison=_sections("""
            summary gates findings experiment leaderboard tests history search matrices classes
            curves forecast groups folds data card methods
        """),
    ),
    "audit": Profile(
        one_model=_sections("""
            summary gates findings card data samples history search matrix metrics classes scores
            errors forecast top_k gains folds calibration labels grades groups slices periods drift
            thresholds points mistakes provenance checklist signatures methods
        """),
        comparison=_sections("""
            summary gates findings card data experiment leaderboard tests history search matrices
            classes curves forecast groups folds provenance signatures methods
        """),
        layout=Layout(contents=True, font_size=9.5),
        explain="brief",
        citations="apa",
        keeps=("details", "table_bars", "run_notes", "optional_analyses", "sign_off"),
    ),
    "thesis": Profile(
        one_model=_sections("""
            data samples history search folds matrix metrics classes scores errors forecast
            calibration labels grades thresholds points groups slices periods drift mistakes gates
            findings summary methods
        """),
        comparison=_sections("""
            data experiment history search leaderboard folds matrices classes curves forecast groups
            tests best gates findings summary methods
        """),
        layout=Layout(look="thesis", margins=(4, 3, 3, 4), font_size=12, spacing=1.5),
        room=Room(narrow=True, matrix_width=64, matrices_width=76, metric_columns=4, worked_terms=30),
        title="report.thesis_title",
        explain="brief",
        wordings=("formal",),
        citations="apa",
        keeps=("details", "charts", "class_reports", "narrative", "theory_part"),
    ),
    "paper": Profile(
        one_model=_sections("""
            data samples measures history search summary folds matrix classes scores errors forecast
            calibration groups slices periods drift gates findings
        """),
        comparison=_sections("""
            data measures experiment history search leaderboard folds summary matrices curves
            forecast gates findings
        """),
        layout=Layout(look="paper", margins=(2.2, 1.7, 2.2, 1.7), font_size=10, spacing=1, columns=2),
        room=Room(
            narrow=True,
            matrix_width=44,
            matrices_width=48,
            metric_columns=4,
            classes=20,
            weakest_classes=12,
            models=20,
        ),
        title="report.thesis_title",
        explain="none",
        wordings=("paper", "formal"),
        citations="apa",
        keeps=("charts", "narrative"),
    ),
    "brief": Profile(
        one_model=_sections("""
            summary gates findings samples matrix classes calibration forecast errors slices periods
            drift
        """),
        comparison=_sections("summary gates findings leaderboard"),
        layout=Layout(look="brief", margins=(1.6, 1.8, 1.8, 1.8), font_size=9.5, spacing=1.1),
        room=Room(classes=12, weakest_classes=12, models=4),
        explain="none",
        numbered_headings=False,
        keeps=("table_bars", "run_notes"),
        findings=4,
    ),
}
