"""The listed mistakes as CSV, for `--mistakes-file`. Its column names are the same in every language."""

from reportgen.render.spreadsheet import csv_bytes
from reportgen.results.comparison import Comparison
from reportgen.results.stored import Stored, models_of


def mistakes_csv(result: Stored) -> bytes:
    """Id and score are left out where the data has none. A comparison adds each model's name."""
    several = isinstance(result, Comparison)
    records = [
        {
            "model": name if several else None,
            "row": mistake.row,
            "id": mistake.id,
            "actual": mistake.truth,
            "predicted": mistake.predicted,
            "score": mistake.score,
        }
        for name, model in models_of(result).items()
        for mistake in model.mistakes
    ]
    columns = [
        column
        for column in ("model", "row", "id", "actual", "predicted", "score")
        if column in ("row", "actual", "predicted") or any(record[column] is not None for record in records)
    ]
    return csv_bytes([columns, *([record[column] for column in columns] for record in records)])
