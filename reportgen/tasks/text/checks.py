"""What should worry the reader of a model's texts."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reportgen.contract.checks import Case, Checks
from reportgen.contract.rows import design_of
from reportgen.results.base import Finding, Params, Severity
from reportgen.tasks.text import scripts
from reportgen.tasks.text.data import TextData
from reportgen.tasks.text.measure import total
from reportgen.tasks.text.metrics import error_rate
from reportgen.tasks.text.result import TextEvaluation

CHECKS = Checks()
Flags = NDArray[np.bool_]

_FEWEST_ROWS = 5  # that make a pattern
_NOTABLE_GAP = 0.05
_SENTENCE_ENDS = tuple(".!?。！？؟।۔\"'”’)]`*")
_TOO_LONG_FOR_CHANCE = 300  # characters that no one would word exactly as the reference does


def _rows(case: Case[TextEvaluation]) -> TextData:
    return cast(TextData, case.rows)


def _count_and_share(rows: TextData, flags: Flags) -> Params:
    count = int(flags.sum() if rows.counts is None else rows.counts[flags].sum())
    return {"count": count, "share": count / design_of(rows).n}


def _has_references(result: TextEvaluation) -> bool:
    return result.kind != "unreferenced"


@CHECKS.declare("empty_answers", topic="performance", applies=_has_references)
def _empty_answers(case: Case[TextEvaluation]) -> Iterator[Finding]:
    rows = _rows(case)
    is_empty = rows.columns["pred"] == ""
    if is_empty.any():
        yield Finding(
            "empty_answers",
            "warning" if is_empty.mean() >= 0.01 else "info",
            _count_and_share(rows, is_empty),
        )


@CHECKS.declare(
    "answers_cut_off", topic="performance", applies=lambda result: result.kind in ("long", "unspaced")
)
def _cut_off_answers(case: Case[TextEvaluation]) -> Iterator[Finding]:
    rows = _rows(case)
    references, answers = rows.as_texts()
    signs = {
        "unfinished": _long_and_unfinished(answers, references),
        "limit": _at_a_limit(answers, references),
    }
    for variant, is_cut in signs.items():
        if is_cut.sum() >= _FEWEST_ROWS:
            yield Finding("answers_cut_off", "warning", _count_and_share(rows, is_cut) | {"variant": variant})
            return


def _long_and_unfinished(answers: list[str], references: list[str]) -> Flags:
    """Returns the long answers that stop in mid-sentence, if most of the longest do and few short ones."""
    lengths = np.array([len(text) for text in answers])
    is_open = np.array([not text.endswith(_SENTENCE_ENDS) for text in answers])
    should_end = np.array([text.endswith(_SENTENCE_ENDS) for text in references])
    unfinished: Flags = is_open & should_end & (lengths > 0)
    short, long = np.quantile(lengths, [0.25, 0.9])
    is_pattern = unfinished[lengths >= long].mean() >= 0.5 and unfinished[lengths <= short].mean() <= 0.1
    return np.asarray(unfinished & (lengths > short) & is_pattern)


def _at_a_limit(answers: list[str], references: list[str]) -> Flags:
    """Returns the answers that have the greatest length of any and a longer reference, if they are many."""
    for length_of in (len, lambda text: len(text.split())):
        lengths = np.array([length_of(text) for text in answers])
        reference_lengths = np.array([length_of(text) for text in references])
        at_limit: Flags = (lengths == lengths.max()) & (reference_lengths > lengths)
        # A model that always gives one reply has no limit to blame.
        if at_limit.mean() >= 0.05 and len(set(np.array(answers, object)[at_limit])) >= _FEWEST_ROWS:
            return at_limit
    return np.zeros(len(answers), bool)


@CHECKS.declare("case_and_punctuation", topic="performance", applies=_has_references)
def _case_and_punctuation(case: Case[TextEvaluation]) -> Iterator[Finding]:
    rows, metrics = _rows(case), case.result.metrics
    exact, normalised, wer = (metrics[key].value or 0 for key in ("exact_match", "normalised_match", "wer"))
    plain_wer = float(error_rate(*total(rows, design_of(rows), "normalised_wer")))
    if rows.kind == "long" and wer - plain_wer >= _NOTABLE_GAP and plain_wer <= 0.75 * wer:
        yield Finding("case_and_punctuation", "warning", {"wer": wer, "plain": plain_wer, "variant": "words"})
    elif normalised - exact >= _NOTABLE_GAP:
        severity: Severity = "warning" if rows.kind == "short" else "info"
        yield Finding("case_and_punctuation", severity, {"exact": exact, "normalised": normalised})


@CHECKS.declare(
    "answers_contain_reference", topic="performance", applies=lambda result: result.kind == "short"
)
def _wordy_answers(case: Case[TextEvaluation]) -> Iterator[Finding]:
    rows = _rows(case)
    references, answers = (scripts.normalised_words(pl.Series(texts)) for texts in rows.as_texts())
    is_wordy = np.array(list(map(_is_longer_and_contains, answers, references)))
    if is_wordy.sum() >= _FEWEST_ROWS and is_wordy.mean() >= _NOTABLE_GAP:
        yield Finding("answers_contain_reference", "warning", _count_and_share(rows, is_wordy))


def _is_longer_and_contains(answer: list[str], reference: list[str]) -> bool:
    """Returns whether the reference's words stand together in an answer of over twice as many."""
    return 0 < 2 * len(reference) < len(answer) and f" {' '.join(reference)} " in f" {' '.join(answer)} "


@CHECKS.declare("answers_copy_reference", topic="performance", applies=_has_references)
def _copied_references(case: Case[TextEvaluation]) -> Iterator[Finding]:
    rows = _rows(case)
    is_copy = rows.statistics["exact_match"] > 0
    is_long = np.array([len(text) >= _TOO_LONG_FOR_CHANCE for text in rows.closest_references()])
    # A transcriber comes near every reference. Only a leak matches some and is far from the rest.
    others = rows.statistics["rouge_l"][~is_copy]
    if is_copy.mean() >= 0.995 and rows.size >= 4 * _FEWEST_ROWS:
        yield Finding("answers_copy_reference", "warning", _count_and_share(rows, is_copy))
    elif (is_copy & is_long).sum() >= _FEWEST_ROWS and others.size and np.median(others) < 0.6:
        params: Params = {"variant": "long", "length": _TOO_LONG_FOR_CHANCE}
        params |= _count_and_share(rows, is_copy & is_long)
        yield Finding("answers_copy_reference", "warning", params)
