"""Many series, as evaluated with utilsforecast and matplotlib. Usage: TEST.parquet TRAIN.parquet OUT.html"""

import io
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from utilsforecast import losses
from utilsforecast.evaluation import evaluate
from utilsforecast.plotting import plot_series

test, train = pd.read_parquet(sys.argv[1]), pd.read_parquet(sys.argv[2])
scaled = [partial(loss, seasonality=7) for loss in (losses.mase, losses.rmsse)]
metrics = [losses.mae, losses.rmse, losses.smape, losses.bias, *scaled, losses.coverage, losses.winkler_score]
table = evaluate(test, metrics, train_df=train, level=[80], agg_fn="mean")
svg = io.StringIO()
plot_series(train, test, level=[80], max_insample_length=56).savefig(svg, format="svg")
Path(sys.argv[3]).write_text(table.to_html() + svg.getvalue(), "utf-8")
