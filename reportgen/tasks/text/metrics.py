"""The metrics of text. Each is a function of sums over the rows, whose terms `scoring` works out once."""

from functools import partial
from typing import Any

import numpy as np

from reportgen.contract.metric import declare
from reportgen.stats.intervals import divide

WORD_ORDERS = 4  # BLEU's longest n-gram
CHARACTER_ORDERS = 6  # chrF's
_MEAN_F = "1 / n * sum(2 * m[i] / (a[i] + r[i]))"
_ERROR_RATE = "(S + D + I) / R"


def error_rate(substitutions: Any, deletions: Any, insertions: Any, length: Any) -> Any:
    """Returns WER or CER from the totals of the edits and of the references' length."""
    return divide(substitutions + deletions + insertions, length)


def sacrebleu_score(*totals: float) -> Any:
    """Returns sacreBLEU's `BLEUScore` from the two lengths, and each order's matches and n-grams."""
    from sacrebleu import BLEU

    sums: list[Any] = list(totals)
    # sacreBLEU takes whole lengths, which weights do not give, and uses only their ratio.
    answer_length, reference_length = (round(length * 1e12) for length in sums[:2])
    counts = sums[2:]
    return BLEU.compute_bleu(
        counts[:WORD_ORDERS], counts[WORD_ORDERS:], answer_length, reference_length, smooth_method="exp"
    )


def bleu(*totals: Any) -> Any:
    """Returns BLEU as a share, from totals as `sacrebleu_score` takes them. Each may be an array."""
    return np.vectorize(lambda *sums: min(sacrebleu_score(*sums).score / 100, 1.0))(*totals)


def chrf_precision_recall(*totals: Any) -> tuple[Any, Any]:
    """Returns chrF's precision and recall, as means over the orders that have n-grams.

    The totals are each order's matches, then its n-grams in the answers, then those in the references.
    """
    matches, in_answers, in_references = np.split(np.array(totals, np.float64), 3)
    orders = np.maximum(np.count_nonzero(in_answers * in_references, axis=0), 1)
    precision = np.nansum(divide(matches, in_answers), axis=0) / orders
    recall = np.nansum(divide(matches, in_references), axis=0) / orders
    return precision, recall


def chrf(*totals: Any) -> Any:
    """Returns the F-score in which recall counts twice as much as precision."""
    precision, recall = chrf_precision_recall(*totals)
    return np.nan_to_num(divide(5 * precision * recall, 4 * precision + recall))


_metric = partial(declare, task="text", family="text", precomputed=True)
_match = partial(_metric, from_sums="M / n", interval="wilson")
_overlap = partial(_metric, from_sums="F / n")
_edits = partial(_metric, from_totals=error_rate, higher_is_better=False, range=(0, float("inf")))

DECLARED = (
    _match("exact_match", "M / n", aliases=("em",), sources=("rajpurkar2016",)),
    _match("normalised_match", "M / n", aliases=("normalized_match",), sources=("rajpurkar2016",)),
    _overlap("token_f1", _MEAN_F, sources=("rajpurkar2016",)),
    _edits("wer", _ERROR_RATE, aliases=("word_error_rate",)),
    _edits("cer", _ERROR_RATE, aliases=("character_error_rate",)),
    _overlap("rouge_1", _MEAN_F, aliases=("rouge1",), sources=("lin2004",)),
    _overlap("rouge_2", _MEAN_F, aliases=("rouge2",), sources=("lin2004",)),
    _overlap("rouge_l", _MEAN_F, aliases=("rougel",), sources=("lin2004",)),
    _metric("bleu", "B * (p_1 * p_2 * p_3 * p_4) ** (1 / 4)", from_totals=bleu, sources=("papineni2002",)),
    _metric("chrf", "5 * P * R / (4 * P + R)", from_totals=chrf, sources=("popovic2015",)),
)
