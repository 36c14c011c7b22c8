"""Every setting, declared once for the command line, `reportgen.toml` and the Python API.

The help text of each field is in `text/locales/*/options.toml`.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Share = Annotated[float, Meta(gt=0, le=1)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
ScoreKind = Literal["probability", "logit", "raw", "confidence"]
Profile = Literal["standard", "audit", "thesis", "brief"]
Paper = Literal["a4", "letter"]


class Card(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The author's own text for a model card: the `[card]` table of `reportgen.toml`."""

    model: str = ""
    intended_use: str = ""
    data: str = ""
    limitations: str = ""
    logo: str = ""
    signatures: tuple[str, ...] = ()


class Options(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    # Reading
    truth: str | None = None
    pred: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    positive: str | None = None
    threshold: float | None = None
    score_kind: ScoreKind | None = None
    truth_file: str | None = None
    id: str | None = None
    sheet: tuple[str, ...] = ()
    encoding: str | None = None
    keep_case: bool = False
    labels: str | None = None
    matrix: Literal["truth-rows", "truth-columns"] | None = None
    cells: str | None = None
    drop_incomplete: bool = False
    count: str | None = None
    weight: str | None = None
    by: tuple[str, ...] = ()
    fold: str | None = None
    cluster: str | None = None
    multilabel: bool = False

    # Analysis
    metric: str | None = None
    require: tuple[str, ...] = ()
    beta: Annotated[float, Meta(gt=0, le=100)] | None = None
    ordered: bool = False
    cost_fp: Positive | None = None
    cost_fn: Positive | None = None
    min_recall: Share | None = None
    min_precision: Share | None = None
    prevalence: Annotated[float, Meta(gt=0, lt=1)] | None = None
    mistakes: Annotated[int, Meta(ge=0, le=10_000)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0

    # What the result records about the run
    name: tuple[str, ...] = ()
    dataset: str | None = None
    run: str | None = None
    time: str | None = None
    tag: tuple[str, ...] = ()
    card: Card = Card()

    # The document
    lang: str = "en"
    profile: Profile = "standard"
    explain: Literal["full", "brief", "none"] | None = None
    title: str | None = None
    author: str | None = None
    digits: Annotated[int, Meta(ge=0, le=8)] = 2
    decimal: Literal["comma", "point"] | None = None
    sections: str | None = None
    skip: str | None = None
    auc_scale: Literal["five-band", "hosmer-lemeshow"] | None = None
    anonymous: bool = False

    # The page
    paper: Paper = "a4"
    margins: str | None = None
    font: str | None = None
    font_size: Annotated[float, Meta(ge=7, le=16)] | None = None
    spacing: Annotated[float, Meta(ge=1, le=3)] | None = None
    chapter: Annotated[int, Meta(ge=1, le=39)] | None = None
    cover: bool = False
    lists: bool = False
    pdf_variant: Literal["pdf/a-2b", "pdf/a-2u", "pdf/a-3b", "pdf/a-3u", "pdf/ua-1"] | None = None
    templates: str | None = None
    css: str | None = None
    locales: str | None = None

    # What is written
    output: tuple[str, ...] = ()
    figures: str | None = None
    figure_format: Literal["png", "svg", "pdf"] = "png"
    tables: str | None = None
    table_format: Literal["csv", "xlsx"] = "csv"
    mistakes_file: str | None = None
    summary: str | None = None
    baseline: str | None = None
    flat_metrics: str | None = None
    badge: str | None = None
    open: bool = False
    config: str | None = None  # the settings file that the others came from


def _grouped(**starts: str) -> dict[str, tuple[str, ...]]:
    fields = Options.__struct_fields__
    places = [*map(fields.index, starts.values()), len(fields)]
    return {group: fields[places[i] : places[i + 1]] for i, group in enumerate(starts)}


GROUPS = _grouped(
    reading="truth", analysis="metric", run="name", document="lang", page="paper", output="output"
)
INPUT_PATHS = ("truth_file", "templates", "css", "locales", "baseline", "config")
OUTPUT_PATHS = ("output", "figures", "tables", "mistakes_file", "summary", "flat_metrics", "badge")


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")
