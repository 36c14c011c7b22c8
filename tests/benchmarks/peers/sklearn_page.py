"""What users write today: pandas, scikit-learn and matplotlib into one page. Usage: IN.csv OUT.html"""

import io
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn import metrics
from sklearn.calibration import CalibrationDisplay

table = pd.read_csv(sys.argv[1])
truth, predicted = table["y_true"], table["y_pred"]
parts = [f"<pre>{metrics.classification_report(truth, predicted, digits=3)}</pre>"]
parts.append(f"<p>MCC {metrics.matthews_corrcoef(truth, predicted)}</p>")
figures = [metrics.ConfusionMatrixDisplay.from_predictions(truth, predicted).figure_]
if "score" in table:
    targets = [(truth, table["score"])]
else:
    targets = [(truth == name[2:], table[name]) for name in table if name.startswith("p_")]
for display in (metrics.RocCurveDisplay, metrics.PrecisionRecallDisplay, CalibrationDisplay):
    figure, axes = plt.subplots()
    for target, score in targets:
        display.from_predictions(target, score, ax=axes)
    axes.legend(loc="lower right")
    figures.append(figure)
for figure in figures:
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    parts.append(svg.getvalue())
Path(sys.argv[2]).write_text("\n".join(parts), encoding="utf-8")
