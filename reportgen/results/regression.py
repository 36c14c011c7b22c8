"""The payload of a regression's or a forecast's evaluation."""

from collections.abc import Mapping
from typing import final

from reportgen.results.audit import Mistake
from reportgen.results.evaluation import Evaluation


@final
class Regression(Evaluation, kw_only=True, tag="regression"):
    mistakes: tuple[Mistake, ...] = ()
    groups: Mapping[str, Mapping[str, "Regression"]] = {}
    folds: Mapping[str, "Regression"] = {}
    samples: Mapping[str, "Regression"] = {}
