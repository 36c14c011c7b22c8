"""Findings that are made while a table is read."""

from functools import partial

import numpy as np

import reportgen

ROWS = np.arange(60)
BITS = ROWS % 2
SCORE = np.where(ROWS % 7 == 0, 1 - BITS, BITS) * 0.5 + (ROWS + 1) / 125
CODES = ROWS % 3
SHARES = np.eye(3)[CODES] * 0.55 + 0.15 + np.outer(ROWS / 1000, [1, -1, 0])


def read(table, **options):
    return partial(reportgen.evaluate, table, **options)


def labels(*names, **options):
    """Each name as the truth of ten rows, of which most are predicted rightly."""
    truth = [*names] * 10
    return read({"y_true": truth, "y_pred": [*truth[:-1], names[0]]}, **options)


def binary(predicted, score=SCORE):
    return read({"y_true": BITS, "y_pred": predicted * 1, "score": score})


def three_classes(scores, names="abc", predicted=CODES, **options):
    classes = np.array([*"abc"])
    columns = {f"score_{name}": column for name, column in zip(names, scores.T, strict=False)}
    return read({"y_true": classes[CODES], "y_pred": classes[predicted]} | columns, **options)


def lone_score(score):
    return read({"y_true": CODES, "y_pred": CODES, "score": score})


def in_folds(ids):
    return read({"y_true": BITS, "y_pred": BITS, "id": ids, "fold": ROWS // 30}, id="id", fold="fold")


def answers(last):
    return read({"y_true": [*"ab"] * 10, "y_pred": [*"ab"] * 9 + ["a", last]}, drop_incomplete=True)


def models(third):
    return partial(
        reportgen.compare, {"y_true": CODES, "pred_a": CODES, "pred_b": CODES[::-1], "other": third}
    )


COUNTED = {"y_true": [*"aabb"], "y_pred": [*"abab"], "site": [*"xyyx"], "count": [40, 5, 6, 30]}
PAIRS = {
    "rows_dropped": (answers(None), answers("b")),
    "case_merged": (labels("cat", "Cat", "dog"), labels("cat", "Cat", "dog", keep_case=True)),
    "strays_merged": (labels("cat", "cat.", "dog"), labels("cat", "cow", "dog")),
    "missing_looking": (labels("cat", "dog", "NA"), labels("cat", "dog", "nag")),
    "similar_labels": (labels("not spam", "not_spam", "spam"), labels("not spam", "ham", "spam")),
    "joined_labels": (labels("cat", "dog", "cat, dog"), labels("cat", "dog", "fish, fresh")),
    "token_tags": (labels("O", "B-PER", "I-PER"), labels("O", "A", "B")),
    "shifted_labels": (
        read({"y_true": CODES + 1, "y_pred": CODES}, labels="0,1,2,3"),
        read({"y_true": CODES + 1, "y_pred": CODES[::-1] + 1}),
    ),
    "maybe_counted": (read(COUNTED, truth="y_true", pred="y_pred"), read(COUNTED, count="count")),
    "placeholder_zeros": tuple(
        read({"y_true": ROWS + 100.5, "y_pred": np.append(first, ROWS[1:] + 102)}) for first in (0, 99)
    ),
    "repeated_subjects": tuple(
        read({"y_true": CODES, "y_pred": CODES, "patient_id": ids}) for ids in (ROWS // 2, ROWS)
    ),
    "repeated_in_fold": (in_folds(ROWS // 2), in_folds(ROWS % 30)),
    "not_compared": (models(0 * CODES + (ROWS < 30)), models(ROWS + 0.5)),
    "lone_score": (lone_score(SCORE / 5), lone_score(0.5 + SCORE / 2)),
    "maybe_logits": (
        three_classes(np.log(SHARES) + 1),
        three_classes(np.log(SHARES) + 1, score_kind="logit"),
    ),
    "not_summing": (three_classes(SHARES / 2), three_classes(SHARES)),
    "scores_lacking": (three_classes(SHARES, "ab"), three_classes(SHARES)),
    "not_arg_max": (three_classes(SHARES, predicted=np.append(CODES[:-1], 0)), three_classes(SHARES)),
    "other_threshold": (binary(SCORE >= 0.3), binary(SCORE >= 0.5)),
    "not_half": (binary(BITS), binary(SCORE >= 0.3)),
    "no_threshold": (binary(BITS, 10 * SCORE - 5), binary(SCORE >= 0.3, 10 * SCORE - 5)),
}
