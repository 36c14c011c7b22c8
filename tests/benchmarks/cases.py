"""What the speed benchmark times. A file's name says how `inputs.py` makes it."""

from typing import NamedTuple

SMALL = "binary-10000.csv"


class Race(NamedTuple):
    title: str
    file: str
    rounds: int
    goals: dict[str, float | None]  # by the peer's script: how many times quicker reportgen should be
    output: str = "out.html"


RACES = [
    Race("10,000 rows, binary with scores", SMALL, 5, {"evidently_page": 7, "sklearn_page": None}),
    Race("1 million rows", "binary-1000000.csv", 3, {"evidently_page": 15, "sklearn_page": None}),
    Race("10 million rows", "binary-10000000.csv", 2, {"sklearn_page": 12}),
    Race("1 million rows, 10 classes with probabilities", "classes-1000000-10.csv", 2, {"sklearn_page": 20}),
    Race("PDF from 10,000 rows, against HTML", SMALL, 3, {"evidently_page": 2.5}, "out.pdf"),
    Race("Regression, 10,000 rows", "regression-10000.csv", 3, {"evidently_regression": 6}),
    Race("Regression, 1 million rows", "regression-1000000.csv", 1, {"evidently_regression": 25}),
]

# The rest are reportgen's arguments, by title.
WIDE = {
    "1,000 groups with 100 classes, 100,000 rows": "report groups-100000-1000-100.csv --by site",
    "1,000 groups with 10 scored classes, 100,000 rows": "report groups-100000-1000-10-1.csv --by site",
    "20 models with 1,000 classes, 50,000 rows": "compare rivals-50000-20-1000.csv",
    "20 scored models with 100 folds, 50,000 rows": "compare models-50000-20-100.csv --fold split",
    "Lists from 10,000 labels, 50,000 rows": "report lists-50000-10000.csv --multilabel",
    "Lists from 19,000 labels, 50,000 rows": "report lists-50000-19000.csv --multilabel",
    "1,000 labels with scores, 5,000 rows": "report multilabel-5000-1000.csv --multilabel",
    "50,000 columns, 200 rows": "report wide-200-49997.csv",
    "20,000 classes, 200,000 rows": "report labels-200000-20000.csv",
    "1,000 classes with probabilities, 5,000 rows": "report classes-5000-1000.csv",
    "200 scenario runs of 1,000 rows": "compare scenarios-200000-200.csv --scenario algorithm,depth",
}
FEATURES = {
    **{
        f"1 million rows as {kind}": f"report binary-1000000.{kind}"
        for kind in ("csv", "csv.gz", "parquet", "json", "jsonl")
    },
    "200,000 rows as xlsx": "report binary-200000.xlsx",
    "20,000 rows as ods": "report binary-20000.ods",
    "1 million rows as npy, with a truth file": "report binary-1000000.npy --truth-file truth-1000000.txt",
    "10 million rows of labels, 10 classes": "report labels-10000000.csv",
    "200 unused columns, 200,000 rows": "report wide-200000.csv",
    "50 groups, 1 million rows": "report extras-1000000.csv --by site",
    "10 folds, 1 million rows": "report extras-1000000.csv --fold split",
    "Weights, 1 million rows": "report extras-1000000.csv --weight w",
    "Clusters, 1 million rows": "report extras-1000000.csv --cluster subject",
    "Three samples, 1 million rows": "report samples-1000000.csv --sample part --threshold-from validation",
    "10 labels with scores, 500,000 rows": "report multilabel-500000.csv --multilabel",
    "5 scored models, 1 million rows": "compare models-1000000.csv",
    "Regression, 10 million rows": "report regression-10000000.csv",
    "Forecast with dates, 10 million rows": "report forecast-10000000.csv",
    "Audit profile, 1 million rows": "report binary-1000000.csv --profile audit",
    **{
        f"1 million rows to {kind}": f"report binary-1000000.csv -o out.{kind}"
        for kind in ("json", "pdf", "docx", "tex", "md")
    },
}
# The plain command, what is added to it, and the goal.
OPTIONS = {
    "`--slices`, 1 million rows with ten more columns": (
        "report features-1000000.csv",
        "--slices",
        "2 s more",
    ),
    "`--date`, 10 million rows over 365 days": ("report dated-10000000.csv", "--date day", "2x"),
    "The same with `--period day`": ("report dated-10000000.csv", "--date day --period day", "2x"),
}
PARQUET = {
    f"100 million rows in 20 Parquet files, {title}": " ".join(
        ["report", *(f"{kind}-5000000.{part}.parquet" for part in range(20))]
    )
    for title, kind in (("labels only", "labels"), ("binary with scores", "binary"))
}
