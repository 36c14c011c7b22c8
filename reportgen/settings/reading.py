"""How the input is read."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from reportgen.settings.base import COMPARE_ONLY, REPORT_ONLY, Column, Group, InputFile, Values

Period = Literal["day", "week", "month", "quarter", "year"]
ScoreKind = Literal["probability", "logit", "raw", "confidence"]


class ReadingSettings(Group):
    task: Annotated[str, Meta(extra={"usual": ("classification", "regression", "text")})] | None = None
    truth: Column | None = None
    pred: tuple[Column, ...] = ()
    score: tuple[Column, ...] = ()
    positive: Values | None = None
    low_is_positive: bool = False
    threshold: float | None = None
    score_kind: ScoreKind | None = None
    truth_file: InputFile | None = None
    id: Column | None = None
    sheet: tuple[Values, ...] = ()
    encoding: str | None = None
    input_decimal: Literal["comma", "point"] | None = None
    keep_case: bool = False
    labels: Values | None = None
    matrix: Literal["truth-rows", "truth-columns"] | None = None
    cells: Values | None = None
    drop_incomplete: bool = False
    empty_is_wrong: bool = False
    extract: str | None = None
    ignore: tuple[Values, ...] = ()
    summary_rows: Literal["drop", "drop-single", "keep"] | None = None
    feature: tuple[Column, ...] = ()
    measure: tuple[Column, ...] = ()
    count: Column | None = None
    weight: Column | None = None
    by: tuple[Column, ...] = ()
    fold: Column | None = None
    cluster: Column | None = None
    sample: Column | None = None
    scenario: Annotated[Column | None, COMPARE_ONLY] = None
    date: Column | None = None
    date_order: (
        Literal["day-first", "month-first", "year-first", "month-year", "excel", "numbered"] | None
    ) = None
    period: Period | None = None
    series: Column | None = None
    origin: Column | None = None
    horizon: Values | None = None
    train: InputFile | None = None
    level: Annotated[float, Meta(gt=1, lt=100)] | None = None
    slices: Annotated[bool, REPORT_ONLY] = False
    slice_by: Annotated[tuple[Column, ...], REPORT_ONLY] = ()
    drift: Annotated[bool, REPORT_ONLY] = False
    multilabel: bool = False


class ReadOptions(ReadingSettings):
    """The settings of reading, with what the analysis needs from the reader."""

    ordered: bool = False
    keep_lines: bool = False  # each row's line in the file, for listing mistakes
    carry: tuple[str, ...] = ()  # columns for the file of mistakes
    inputs: tuple[str, ...] = ()  # the columns of a model's X, which are only searched for slices
    training_table: Any = None  # a data frame in place of the file of `train`

    @property
    def has_training(self) -> bool:
        return bool(self.train) or self.training_table is not None
