"""Training, test and other samples of one model, which are never pooled."""

import numpy as np

from reportgen.predictions import Predicted
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.pooling import with_small_groups_pooled


def headline_rows(rows: Predicted, options: AnalysisSettings) -> Predicted:
    """The rows that a result is about, as they are measured. Models are paired on these."""
    if samples := rows.samples:
        rows = rows.take(np.flatnonzero(samples.column.codes == samples.headline))
    return with_small_groups_pooled(rows, options.min_group)
