"""The rows of a model's texts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import field
from numpy.typing import NDArray

from reportgen.contract.metric import Metric
from reportgen.contract.rows import ColumnData
from reportgen.tasks.text.result import Kind

# Joins the references of one row, as the reader joins the items of any list.
SEPARATOR = "\u241f"


class TextData(ColumnData, kw_only=True):
    """`truth` holds each row's references, and `pred` its answer. Without references it holds questions."""

    task: str = "text"
    kind: Kind
    splits_characters: bool = False
    signatures: Mapping[str, str] = field(default_factory=dict)

    def references(self) -> list[list[str]]:
        return [texts.split(SEPARATOR) for texts in self.columns["truth"]]

    def closest_references(self) -> list[str]:
        """Returns the reference of each row that is most like its answer."""
        if self.kind == "unreferenced":
            return [""] * self.size
        places = self.statistics["closest"].astype(np.int64)
        return [texts[place] for texts, place in zip(self.references(), places, strict=True)]

    def metric_inputs(self, metric: Metric) -> tuple[NDArray[Any], ...]:
        return np.array(self.closest_references(), object), self.columns["pred"]

    def as_texts(self) -> tuple[list[str], list[str]]:
        return self.closest_references(), self.columns["pred"].tolist()
