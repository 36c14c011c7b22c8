"""The keywords of the Python functions, for type checkers. docs/cli.md explains them.

Written by docs/generate.py from `reportgen.settings`: change that, not this file.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from reportgen.contract.metric import Metric

AnyPath = str | PathLike[str]


class SaveOptions(TypedDict, total=False):
    lang: str | None
    profile: Literal["audit", "brief", "paper", "standard", "thesis"] | None
    explain: Literal["brief", "full", "none"] | None
    intervals: Literal["all", "none"] | None
    citations: Literal["apa", "ieee", "none"] | None
    title: str | None
    author: str | None
    digits: int | None
    decimal: Literal["comma", "point"] | None
    sections: Any
    skip: Any
    auc_scale: Literal["five-band", "hosmer-lemeshow"] | None
    tripod: bool | None
    anonymous: bool | None
    locales: AnyPath | None
    paper: Literal["a4", "letter"] | None
    margins: Any
    font: str | None
    font_size: float | None
    spacing: float | None
    chapter: int | None
    cover: bool | None
    lists: bool | None
    pdf_variant: Literal["pdf/a-2b", "pdf/a-2u", "pdf/a-3b", "pdf/a-3u", "pdf/ua-1"] | None
    templates: AnyPath | None
    css: AnyPath | None
    output: AnyPath | Sequence[AnyPath] | None
    figures: AnyPath | None
    figure_format: Literal["pdf", "png", "svg"] | None
    tables: AnyPath | None
    table_format: Literal["csv", "xlsx"] | None
    mistakes_file: AnyPath | None
    bibliography: AnyPath | None
    summary: AnyPath | None
    baseline: AnyPath | None
    flat_metrics: AnyPath | None
    badge: AnyPath | None
    open: bool | None
    config: AnyPath | None


class _SharedOptions(SaveOptions, total=False):
    extra_metrics: "Sequence[Metric] | None"
    truth: Any
    pred: Any
    score: Any
    positive: Any
    low_is_positive: bool | None
    threshold: float | None
    score_kind: Literal["confidence", "logit", "probability", "raw"] | None
    truth_file: AnyPath | None
    id: Any
    sheet: Any
    encoding: str | None
    input_decimal: Literal["comma", "point"] | None
    keep_case: bool | None
    labels: Any
    matrix: Literal["truth-columns", "truth-rows"] | None
    cells: Any
    drop_incomplete: bool | None
    empty_is_wrong: bool | None
    extract: str | None
    ignore: Any
    summary_rows: Literal["drop", "drop-single", "keep"] | None
    feature: Any
    measure: Any
    count: Any
    weight: Any
    by: Any
    fold: Any
    cluster: Any
    sample: Any
    date: Any
    date_order: Literal["day-first", "excel", "month-first", "month-year", "numbered", "year-first"] | None
    period: Literal["day", "month", "quarter", "week", "year"] | None
    series: Any
    origin: Any
    horizon: Any
    train: AnyPath | None
    level: float | None
    multilabel: bool | None
    metric: str | None
    require: str | Sequence[str] | None
    beta: float | None
    ordered: bool | None
    cost_fp: float | None
    cost_fn: float | None
    min_recall: float | None
    min_precision: float | None
    threshold_from: Any
    prevalence: float | None
    favourable: Any
    reference: Any
    min_group: int | None
    mistakes: int | None
    season: int | None
    keep_points: bool | None
    seed: int | None
    name: str | Sequence[str] | None
    dataset: str | None
    run: Any
    time: Any
    tag: Any
    history: Any
    search: Any
    plugin: AnyPath | Sequence[AnyPath] | None
    card: Mapping[str, Any] | None
    carry: Any
    all_mistakes: bool | None


class EvaluateOptions(_SharedOptions, total=False):
    slices: bool | None
    slice_by: Any
    drift: bool | None


class CompareOptions(_SharedOptions, total=False):
    scenario: Any
