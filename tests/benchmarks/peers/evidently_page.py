"""Evidently's classification report. Usage: IN.csv OUT.html"""

import os
import sys

os.environ.setdefault("DO_NOT_TRACK", "1")

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, MulticlassClassification, Report
from evidently.presets import ClassificationPreset

src, out = sys.argv[1:3]
df = pd.read_csv(src)
if "score" in df:  # the positive class is the greater label (1 for 0/1)
    task = BinaryClassification(
        target="y_true",
        prediction_labels="y_pred",
        prediction_probas="score",
        pos_label=max(df["y_true"].unique().tolist()),
    )
else:  # evidently wants probability columns named exactly like the labels
    names = {c: c[2:] for c in df if c.startswith("p_")}
    df = df.rename(columns=names).astype({"y_true": str, "y_pred": str})
    task = MulticlassClassification(
        target="y_true", prediction_labels="y_pred", prediction_probas=list(names.values()) or None
    )
data = Dataset.from_pandas(df, data_definition=DataDefinition(classification=[task]))
Report([ClassificationPreset()]).run(data).save_html(out)
