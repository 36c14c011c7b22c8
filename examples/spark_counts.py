"""Count predictions in Spark, so that reportgen reads a small table however many rows there are.

    spark-submit examples/spark_counts.py predictions.parquet counts --by region
    reportgen report counts --count count --by region

Metrics from labels are identical to those from the rows. docs/scale.md bounds what rounding does to AUC.
"""

import argparse

from pyspark.sql import DataFrame, SparkSession, functions


def counted(rows: DataFrame, labels: list[str], scores: list[str], decimals: int) -> DataFrame:
    """One row for each combination of labels, groups and rounded scores, with its `count`."""
    rounded = [functions.round(name, decimals).alias(name) for name in scores]
    return rows.groupBy(*labels, *rounded).count().orderBy(*labels, *scores)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("predictions", help="a Parquet file or folder")
    parser.add_argument("output", help="a new folder for the counts")
    parser.add_argument("--truth", default="y_true")
    parser.add_argument("--pred", default="y_pred")
    parser.add_argument("--score", nargs="*", default=["score"], help="give no name for labels only")
    parser.add_argument("--by", nargs="*", default=[])
    parser.add_argument("--decimals", type=int, default=4)
    options = parser.parse_args()

    with SparkSession.builder.appName("reportgen counts").getOrCreate() as spark:
        rows = spark.read.parquet(options.predictions)
        labels = [options.truth, options.pred, *options.by]
        counted(rows, labels, options.score, options.decimals).coalesce(1).write.parquet(options.output)


if __name__ == "__main__":
    main()
