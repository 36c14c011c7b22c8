"""How often --slices and --date raise a false alarm, and how often they find what was planted.

Run `python -m tests.benchmarks.where_and_when [RUNS]`. All data is synthetic.
"""

import sys

import numpy as np
import polars as pl

import reportgen

FIRST_SEED = 10_000  # past those that the tests use


def features(rng, rows):
    """Ten mixed columns."""
    return pl.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "income": rng.lognormal(8, 1, rows).round(2),
            "tenure": rng.exponential(5, rows).round(1),
            "visits": rng.poisson(3, rows),
            "balance": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(0, 1, rows).round(3)),
            "region": rng.choice(["east", "west", "north", "south"], rows),
            "channel": rng.choice(["web", "app", "store"], rows, p=[0.6, 0.3, 0.1]),
            "product": rng.choice([f"p{number}" for number in range(30)], rows),
            "member": rng.random(rows) < 0.3,
            "plan": rng.choice(list("abcde"), rows),
        }
    )


def planted_rows(frame):
    """About 6% of the rows."""
    return ((frame["age"] < 33) & (frame["region"] == "east")).to_numpy()


def classified(frame, rng, error_rate, truth=None):
    truth = rng.integers(0, 2, len(frame)) if truth is None else truth
    wrong = rng.random(len(frame)) < error_rate
    return frame.with_columns(y_true=truth, y_pred=np.where(wrong, 1 - truth, truth))


def noise(rng, rows):
    return classified(features(rng, rows), rng, 0.1), {}


def hard_class(rng, rows):
    """The young are mostly of a class that the model finds hard, and that is all."""
    frame = features(rng, rows)
    truth = (rng.random(rows) < np.where(frame["age"] < 33, 0.7, 0.15)).astype(int)
    return classified(frame, rng, np.where(truth, 0.35, 0.05), truth), {}


def clusters(rng, rows):
    """Three rows a person, who share their errors and all columns but one."""
    people = noise(rng, rows // 3)[0].with_row_index("person")
    frame = pl.concat([people] * 3)
    return frame.with_columns(visits=rng.poisson(3, len(frame))), {"cluster": "person"}


def copies(rng, rows):
    return pl.concat([noise(rng, rows // 3)[0]] * 3), {}


def leaks(rng, rows):
    """Columns that follow from the error, under names that do not say so."""
    frame = noise(rng, rows)[0]
    wrong = (frame["y_true"] != frame["y_pred"]).to_numpy()
    return frame.with_columns(
        flag=~wrong,
        twin=pl.col("y_pred").replace_strict({0: "low", 1: "high"}),
        cost=rng.exponential(0.1, rows) + wrong,
        confidence=np.where(wrong, rng.uniform(0.5, 0.9, rows), rng.uniform(0.6, 1, rows)),
    ), {"truth": "y_true", "pred": "y_pred"}


def growing_errors(rng, rows):
    """A regression whose errors only grow with the size of the prediction."""
    frame = features(rng, rows)
    predicted = 20 + frame["age"].to_numpy() + rng.normal(0, 15, rows).clip(-30, 30)
    return frame.with_columns(y_true=predicted * rng.normal(1, 0.1, rows), y_pred=predicted), {}


def planted(rng, rows):
    frame = features(rng, rows)
    return classified(frame, rng, np.where(planted_rows(frame), 0.4, 0.1)), {}


def planted_regression(rng, rows):
    frame = features(rng, rows)
    predicted = rng.normal(100, 20, rows)
    errors = rng.normal(0, np.where(planted_rows(frame), 15, 5))
    return frame.with_columns(y_true=predicted + errors, y_pred=predicted), {}


WITHOUT_SLICES = (noise, hard_class, clusters, copies, leaks, growing_errors)


def searched(make, seed, rows=2000):
    frame, options = make(np.random.default_rng(seed), rows)
    return frame, reportgen.evaluate(frame, slices=True, **options).data


def rows_of(frame, found):
    """The rows that meet a slice's conditions."""
    inside = pl.lit(True) if found.within is None else pl.col("y_true").cast(pl.String) == found.within
    for own in found.conditions:
        column = pl.col(own.column)
        if frame[own.column].dtype.is_float():
            column = column.fill_nan(None)
        if own.op == "==":
            inside &= column.cast(pl.String).str.to_lowercase() == own.value.lower()
        elif own.op == "missing":
            inside &= column.is_null()
        else:
            inside &= column < own.value if own.op == "<" else column >= own.value
    return frame.select(inside.fill_null(False)).to_series().to_numpy()


def is_hit(frame, result):
    """The first slice and the planted one have a Jaccard index of 0.7 or more."""
    if not result.slices:
        return False
    found, wanted = rows_of(frame, result.slices[0]), planted_rows(frame)
    return (found & wanted).sum() >= 0.7 * (found | wanted).sum()


def log(kind, rng, periods, rows, fall_from=None):
    """About `rows` rows a day. From the day `fall_from`, the model's signal is weaker."""
    days = np.repeat(np.arange(periods), rng.poisson(rows * rng.uniform(0.3, 1.7, periods)))
    fallen = days >= (periods if fall_from is None else fall_from)
    columns = {"day": np.datetime64("2026-01-01") + days}
    if kind in ("regression", "heavy tails"):
        predicted = rng.normal(100, 20, len(days))
        errors = rng.normal(0, 5, len(days)) if kind == "regression" else 3 * rng.standard_t(3, len(days))
        return pl.DataFrame(
            columns | {"y_true": predicted + errors * (1 + 0.5 * fallen), "y_pred": predicted}
        )
    if kind == "five classes":
        truth = rng.integers(0, 5, len(days))
        right = rng.random(len(days)) < np.where(fallen, 0.8, 0.95)
        return pl.DataFrame(columns | {"y_true": truth, "y_pred": np.where(right, truth, (truth + 1) % 5)})
    truth = (rng.random(len(days)) < (0.05 if kind == "rare positives" else 0.4)).astype(int)
    logits = rng.normal((2 * truth - 1) * np.where(fallen, 0.5, 1.2), 1)
    return pl.DataFrame(columns | {"y_true": truth, "score": 1 / (1 + np.exp(-2 * logits))})


LOGS = ("scores", "rare positives", "five classes", "regression", "heavy tails")


def followed(kind, seed, periods, rows, fall_from=None):
    frame = log(kind, np.random.default_rng(seed), periods, rows, fall_from)
    return reportgen.evaluate(frame, date="day", period="day").data


def print_slices(runs):
    print("| File of 2,000 rows | Outcome | Runs |\n|---|---|--:|")
    for make in WITHOUT_SLICES:
        alarms = sum(bool(searched(make, FIRST_SEED + seed)[1].slices) for seed in range(runs))
        print(f"| {make.__name__} | a slice is reported | {alarms} of {runs} |")
    for make in (planted, planted_regression):
        results = [searched(make, FIRST_SEED + seed) for seed in range(runs)]
        print(f"| {make.__name__} | the slice is found | {sum(is_hit(*own) for own in results)} of {runs} |")


def print_periods(runs):
    shapes = ((6, 200), (12, 50), (30, 100), (100, 50))
    heads = " | ".join(f"{periods} × {rows}" for periods, rows in shapes)
    print(f"| Log | {heads} | Fall found | Dated within a period |\n|---|{'--:|' * (len(shapes) + 2)}")
    for kind in LOGS:
        alarms = [
            sum(
                followed(kind, FIRST_SEED + seed, *shape).timeline.decline is not None for seed in range(runs)
            )
            for shape in shapes
        ]
        falls = [
            followed(kind, FIRST_SEED + seed, 12, 200, fall_from=8).timeline.decline for seed in range(runs)
        ]
        dated = sum(bool(fall) and abs(int(fall.since[-2:]) - 9) <= 1 for fall in falls)
        print(
            f"| {kind} | "
            + " | ".join(f"{n / runs:.1%}" for n in (*alarms, sum(map(bool, falls)), dated))
            + " |"
        )


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    print_slices(count)
    print()
    print_periods(count // 2)
