"""What the speed benchmark times. A file's name says how `inputs.py` makes it."""

from typing import NamedTuple

SMALL = "binary-10000.csv"
FORECASTS = "panel-30490.parquet --train history-30490.parquet --season 7"


class Race(NamedTuple):
    title: str
    arguments: str  # of `reportgen report`; a peer gets the files among them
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
    Race("Regression, 1 million rows", "regression-1000000.csv", 1, {"evidently_regression": 35}),
    Race("30,490 series, 28 days ahead, with a year of history", FORECASTS, 3, {"forecast_page": 3}),
    Race("Text, 20,000 sentences", "sentences-20000.csv", 2, {"text_table": 3}),
]

# The rest are reportgen's arguments, by title.
WIDE = {
    "1,000 groups with 100 classes, 100,000 rows": "report groups-100000-1000-100.csv --by site",
    "1,000 groups with 10 scored classes, 100,000 rows": "report groups-100000-1000-10-1.csv --by site",
    "20 models with 1,000 classes, 50,000 rows": "compare rivals-50000-20-1000.csv",
    "20 scored models with 100 folds, 50,000 rows": "compare models-50000-20-100.csv --fold split",
    "20 scored models with 1,000 groups, 50,000 rows": "compare sites-50000-20-1000.csv --by site",
    "500 slice columns, 50,000 rows": "report wide-50000-500.csv --slices",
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
    "`--drift`, 1 million rows with ten more columns": (
        "report drifting-1000000.csv --date day",
        "--drift",
        "2 s more",
    ),
}
# The command, and the same in Python. The saved results are made from `SAVED`.
INTERFACES = {
    "10,000 rows": (f"report {SMALL}", f"evaluate('{SMALL}')"),
    "1 million rows": ("report binary-1000000.csv", "evaluate('binary-1000000.csv')"),
    "30,490 series": (
        f"report {FORECASTS}",
        "evaluate('panel-30490.parquet', train='history-30490.parquet', season=7)",
    ),
    "20,000 sentences": ("report sentences-20000.csv", "evaluate('sentences-20000.csv')"),
    "`--drift`, 1 million rows": (
        "report drifting-1000000.csv --date day --drift",
        "evaluate('drifting-1000000.csv', date='day', drift=True)",
    ),
    "`combine`, four results, as a thesis": (
        "combine a.json b.json c.json d.json --profile thesis",
        "combine(['a.json', 'b.json', 'c.json', 'd.json'], profile='thesis')",
    ),
    **{
        f"Two of a user's metrics, {title} rows": (
            f"report {file} --plugin user_metrics.py",
            f"evaluate('{file}', plugin='user_metrics.py')",
        )
        for title, file in (("10,000", SMALL), ("1 million", "binary-1000000.csv"))
    },
}
SAVED = [
    f"report {SMALL} -o a.json",
    "report regression-10000.csv -o b.json",
    "compare models-10000.csv -o c.json",
    "report extras-10000.csv --fold split -o d.json",
]
PARQUET = {
    f"100 million rows in 20 Parquet files, {title}": " ".join(
        ["report", *(f"{kind}-5000000.{part}.parquet" for part in range(20))]
    )
    for title, kind in (("labels only", "labels"), ("binary with scores", "binary"))
}
