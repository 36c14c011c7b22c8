"""A plug-in with a user's metric of each kind: one of each row, and one of the whole arrays."""

import numpy as np

import reportgen


def cost(y_true, y_pred):
    return 5 * (y_pred < y_true) + 1 * (y_pred > y_true)


def miss_share(y_true, y_pred):
    return np.sum(y_pred < y_true) / np.sum(y_pred != y_true)


METRICS = [
    reportgen.Metric("cost", per_row=cost, higher_is_better=False),
    reportgen.Metric("miss_share", miss_share, higher_is_better=False),
]
