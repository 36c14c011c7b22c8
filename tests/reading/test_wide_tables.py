"""Tables with several models, or with lists of labels."""

import numpy as np
import pytest
from sklearn import metrics as sk

import reportgen


def test_numbered_models_keep_their_scores():
    """The 0 and 1 of `score_m0` and `score_m1` are no classes."""
    rng = np.random.default_rng(7)
    frame = {"y_true": rng.integers(0, 2, 80)}
    for k in range(3):
        frame[f"score_m{k}"] = (frame["y_true"] + 2 * rng.random(80)) / 3
        frame[f"pred_m{k}"] = (frame[f"score_m{k}"] > 0.5) * 1
    found = [model.metrics["roc_auc"].value for model in reportgen.compare(frame).data.models.values()]
    assert found == pytest.approx([sk.roc_auc_score(frame["y_true"], frame[f"score_m{k}"]) for k in range(3)])


@pytest.mark.parametrize("text", ["{}  \n", "```csv\n{}```\n"])
def test_a_blank_line_or_a_fence_is_no_row_of_labels(tmp_path, text):
    path = tmp_path / "tags.csv"
    path.write_text(text.format("y_true,y_pred\na|b,a\n,\nb,b\n"))
    result = reportgen.evaluate(path, multilabel=True).data
    assert (result.n, result.classes) == (3, ("a", "b"))
