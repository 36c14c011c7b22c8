"""From scores as read to `Scores`: their kind, whose they are, the positive class and the predictions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.cells import some
from reportgen.reading.formats.table import Mask
from reportgen.reading.log import Log
from reportgen.reading.values.columns import FIRST_ROWS, rows_in
from reportgen.results.source import cut_note
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.data import Scores
from reportgen.tasks.classification.reader import class_scores
from reportgen.tasks.classification.reader.class_scores import RawScores
from reportgen.tasks.classification.roles.class_finder import NEGATIONS, ClassFinder
from reportgen.tasks.classification.roles.scores import named_class, off_by_more_than_rounding

Kind = Literal["probability", "logit", "raw", "confidence"]
HALF = 0.5
# The correlation with the predictions from which a score is taken to be theirs.
_FOLLOWS = 0.5
_ROUNDING = 0.011
_MOSTLY, _FEW_ROWS = 0.9, 10


def kind_of(raw: RawScores, options: ReadOptions) -> Kind:
    """Returns what the scores are: as --score-kind says, or else as their range and their names show."""
    low, high = raw.range
    declared = options.score_kind
    if declared == "confidence" and len(raw.arrays) > 1:
        declared = None
    if low >= 0 and high <= 1:  # even under "logit", which in R also names a logistic regression
        return declared or "probability"
    if declared in ("probability", "confidence") or (raw.percent and not declared):
        value = low if low < 0 else high
        raise InputError(
            "reading.errors.not_probability", file=raw.file, columns=some(raw.names), value=value
        )
    are_logits = all(names.mentions(name, "logit") for name in raw.names)
    return declared or ("logit" if are_logits else "raw")


def sigmoid(logits: Floats) -> Floats:
    """Returns the probabilities of logits, without overflow."""
    small = np.exp(-np.abs(logits))
    return np.asarray(np.where(logits >= 0, 1, small) / (1 + small))


def complement(probabilities: Floats) -> Floats:
    """Returns 1 - p, rounded so that 1 - 0.9 is 0.1 and falls on the right side of a threshold."""
    return np.round(1 - probabilities, 15)


def checked_threshold(options: ReadOptions, kind: str) -> float | None:
    """Returns --threshold, or raises if scores of this kind cannot reach it."""
    threshold = options.threshold
    if threshold is not None and not (np.isfinite(threshold) and (kind == "raw" or 0 <= threshold <= 1)):
        raise InputError("reading.errors.bad_threshold", value=str(threshold))
    return threshold


@dataclass
class Scoring:
    """Settles one model's scores, and with them `positive`, `predicted` and `threshold`."""

    raw: RawScores
    classes: list[str]
    options: ReadOptions
    counts: NDArray[np.int64] | None
    log: Log
    positive: int | None
    predicted: Codes | None
    threshold: float | None = None

    def __post_init__(self) -> None:
        # Only valid answers can show how a score and the predictions go together.
        self._valid: Mask | slice = slice(None)
        self._answers = self.predicted
        if self.predicted is not None and self.predicted.max() >= len(self.classes):
            self._valid = self.predicted < len(self.classes)
            self._answers = self.predicted[self._valid] if self._valid.any() else None
        self._answer_counts = None if self.counts is None else self.counts[self._valid]
        self._answers_vary = self._answers is not None and self._answers.min() < self._answers.max()
        self._column = self.raw.names[0]

    def per_class(self, by_class: dict[int, Floats]) -> Scores:
        """Returns the scores that one column per class gives, and makes or checks the predictions."""
        log, arrays = self.log, list(by_class.values())
        used = replace(self.raw, arrays=arrays)
        kind = kind_of(used, self.options)
        scores = Scores("raw" if kind == "raw" else "probability", by_class)
        if kind == "logit":
            log.note("softmax")
            margins = _margins(by_class) if len(by_class) == 2 else {}
            scores = Scores("probability", class_scores.softmax(by_class), ranked_by=margins)
        elif kind == "raw" and len(by_class) == 2:
            log.note("raw_difference")
            scores = Scores("raw", _margins(by_class))
        elif kind == "raw":
            log.note("raw_scores")
            if not self.options.score_kind and used.range[0] < 0:
                log.finding("maybe_logits", "warning", columns=some(self.raw.names))
        elif rows := rows_in(off_by_more_than_rounding(arrays), self.counts):
            log.finding("not_summing", "warning", rows=rows)
            scores = replace(scores, sums_to_one=False)
        two_sided = len(by_class) == 2 and scores.kind == "probability" and scores.sums_to_one
        if self.options.threshold is not None or (two_sided and self.positive is not None):
            self._predict_or_check(scores)
            return scores
        best, top = class_scores.arg_max(scores.by_class)
        if self.predicted is None:
            log.note("arg_max")
            self.predicted = best
            return scores
        is_not_highest = class_scores.not_highest(scores.by_class, self.predicted, best, top)
        if rows := rows_in(is_not_highest, self.counts):
            log.finding("not_arg_max", "warning", rows=rows)
        return scores

    def lone(self, finder: ClassFinder, usual_owner: int | None) -> Scores | None:
        """Returns the scores that one column gives, or None if it turns out not to be a model's score.

        `usual_owner` is the positive class of a known pair.
        """
        raw, score = self.raw, self.raw.arrays[0]
        kind = kind_of(raw, self.options)
        named = None if raw.nameless else named_class(self._column, finder)
        if self.options.low_is_positive:
            return self._low_is_positive(score, kind, named)
        is_declared = raw.asked or bool(self.options.score_kind) or self.options.threshold is not None
        is_vouched_for = is_declared or names.mentions(self._column, "confidence")
        if raw.range[0] == raw.range[1] and self._answers_vary and not is_vouched_for:
            self.log.note("score_unused", column=self._column)
            return None
        if len(self.classes) != 2:
            return self._among_many_classes(score, kind, named)
        followed = self._followed_class(score, kind)
        if kind == "confidence" or (kind == "probability" and not named and self._is_confidence(score)):
            return self._from_confidence(score)
        if not is_declared and self._may_be_feature(score, kind, named, followed):
            self.log.note("score_unused", column=self._column)
            return None
        if self._answers_vary:
            self._refuse_unclear_score(named, followed, kind)
        elif not named and kind == "probability" and not self.options.score_kind:
            self._refuse_high_for_negatives(usual_owner)
        owner = self._owner(named, followed, usual_owner)
        if self.positive is None:
            self.positive = owner
            self.log.note("positive_by_score", label=self.classes[owner])
        scores = self._oriented(score, kind, flip=owner != self.positive)
        self._predict_or_check(scores, turned=kind == "raw" and owner != self.positive)
        return scores

    def _may_be_feature(self, score: Floats, kind: Kind, named: str | None, followed: int | None) -> bool:
        """Returns whether the column may be a feature, such as a `credit_score` or a review's stars."""
        if self.predicted is None:
            return False
        has_other_words = bool(names.parse(self._column).rest) and not named
        if followed is not None:
            if kind == "raw":
                is_suspect = has_other_words or (score == np.floor(score)).all()
            else:  # `churn_probability` and `svm_score` are named as a model's, and `phone_score` is not
                is_a_models = names.mentions(self._column, "pred", "model")
                is_suspect = has_other_words and names.mentions(self._column, "any_score") and not is_a_models
            if not is_suspect:
                return False
            # Stars go with any good model's predictions, but only its own score gives every one of them.
            score, second = score[self._valid], np.asarray(self._answers == 1)
            return not (_threshold_gap(score, second) or _threshold_gap(score, ~second))
        if self._answers_vary:
            return kind == "raw" or has_other_words
        # Predictions that never vary follow nothing, so there the values must look like a model's.
        return kind == "raw" and (has_other_words or not (score % 1).any())

    def _owner(self, named: str | None, followed: int | None, usual_owner: int | None) -> int:
        """Returns the class that a lone score belongs to, by the first evidence that there is."""
        evidence = {
            "name": None if named is None else self.classes.index(named),
            "predictions": followed,
            "pair": usual_owner,
            "positive": self.positive,
        }
        reason = next((reason for reason, code in evidence.items() if code is not None), "name")
        owner = evidence[reason]
        if owner is None:
            raise self._positive_question()
        is_negated = any(word in NEGATIONS for word in names.plain_words(self._column))
        if is_negated and reason in ("pair", "positive") and not self.raw.asked:
            raise InputError("reading.errors.score_denies", labels=self.classes, **self._place)
        self.log.note(f"owner_by_{reason}", column=self._column, label=self.classes[owner])
        return owner

    @property
    def _place(self) -> dict[str, str]:
        return {"file": self.raw.file, "column": self._column}

    def _low_is_positive(self, score: Floats, kind: Kind, named: str | None) -> Scores:
        """Returns the scores under --low-is-positive: the column is the other class's score."""
        if kind == "confidence":
            raise InputError("answers.low_needs_one_score", file=self.raw.file)
        if self.positive is None:
            owner = self._followed_class(score, kind) if named is None else self.classes.index(named)
            if owner is None:
                raise self._positive_question()
            self.positive = 1 - owner
        scores = self._oriented(score, kind, flip=True)
        self._predict_or_check(scores, turned=True)
        return scores

    def _refuse_unclear_score(self, named: str | None, followed: int | None, kind: Kind) -> None:
        """Raises for a score that may be a confidence, or whose name the predictions contradict."""
        score = self.raw.arrays[0]
        if named is None and followed is None and kind == "probability" and not self.options.score_kind:
            mostly_high = len(score) >= _FEW_ROWS and np.mean(score >= HALF) >= _MOSTLY
            if mostly_high or names.mentions(self._column, "confidence"):
                raise self._kind_question("score_unfollowed")
        if named is not None and followed is not None and self.classes[followed] != named:
            raise InputError(
                "reading.errors.score_contradicted", label=named, other=self.classes[followed], **self._place
            )

    def _refuse_high_for_negatives(self, usual_owner: int | None) -> None:
        """Asks if a model that always says no has scores over a half, which may be its confidence in that."""
        always_says_no = self._answers is not None and usual_owner not in (None, self._answers[0])
        if always_says_no and self.raw.range[0] >= HALF:
            raise self._kind_question("unclear_kind")

    def _positive_question(self, code: str = "need_positive") -> Question:
        readings = [Reading({"positive": label}) for label in self.classes]
        return Question(f"reading.questions.{code}", readings, **self._place)

    def _kind_question(self, code: str) -> Question:
        readings = [Reading({"score_kind": kind}) for kind in ("probability", "confidence")]
        if not self.raw.asked:
            readings.append(Reading({"feature": [*self.options.feature, self._column]}))
        return Question(f"reading.questions.{code}", readings, **self._place)

    def _required_predictions(self) -> Codes:
        """Returns the predictions, without which a confidence means nothing."""
        if self.predicted is None:
            raise InputError("reading.errors.confidence_alone", **self._place)
        return self.predicted

    def _among_many_classes(self, score: Floats, kind: Kind, named: str | None) -> Scores | None:
        """Returns a lone score as the confidence in the prediction, or None if it is of no use."""
        raw, size = self.raw, len(self.classes)
        if size == 1:
            if self.predicted is None:
                raise InputError("reading.errors.one_class", file=raw.file, label=self.classes[0])
            self.log.note("score_unused", column=self._column)
            return None
        is_plausible = (
            names.mentions(self._column, "confidence") or raw.asked or raw.range[0] >= 1 / size - 0.005
        )
        is_plain_probability = kind == "probability" and not self.options.score_kind and not named
        if kind == "confidence" or (is_plain_probability and is_plausible and self.predicted is not None):
            self._required_predictions()
            self._refuse_threshold()
            self.log.note("confidence_top", column=self._column)
            return Scores("confidence", confidence=score)
        if raw.asked or self.predicted is None or self.options.threshold is not None:
            raise InputError(
                "reading.errors.lone_score", count=size, labels=some(self.classes), **self._place
            )
        if kind == "raw":
            self.log.note("score_unused", column=self._column)
        else:
            self.log.finding("lone_score", "warning", column=self._column, count=size)
        return None

    def _is_confidence(self, score: Floats) -> bool:
        """Returns whether the score is high for both classes: from t for one, and 1 - t for the other."""
        if self.options.score_kind:
            return False
        is_high = self.raw.range[0] >= HALF
        if is_high and names.mentions(self._column, "confidence"):
            return True
        if not self._answers_vary:
            return False
        score, second = score[self._valid], np.asarray(self._answers == 1)
        for rows in (slice(FIRST_ROWS), slice(None)):
            lowest = [score[rows][side].min(initial=1) for side in (second[rows], ~second[rows])]
            if sum(lowest) < 1 - _ROUNDING:
                return False
        if not (_threshold_gap(score, second) or _threshold_gap(score, ~second)):
            return True
        if is_high:
            raise self._kind_question("unclear_kind")
        return False

    def _from_confidence(self, confidence: Floats) -> Scores:
        """Returns the probabilities of two classes, from the confidence in the predicted one."""
        predicted = self._required_predictions()
        # Confidence in an invalid answer favours neither class.
        confidence = np.where(predicted < 2, confidence, HALF)
        other = complement(confidence)
        self.log.note("confidence_binary", column=self._column)
        codes = (0, 1) if self.positive is None else (self.positive,)
        by_class = {code: np.where(predicted == code, confidence, other) for code in codes}
        scores = Scores("probability", by_class)
        if self.options.threshold is not None:
            self._predict_or_check(scores)
        return scores

    def _followed_class(self, score: Floats, kind: Kind) -> int | None:
        """Returns the class that the predictions give to high scores, if they clearly do."""
        if not self._answers_vary:
            return None
        score, second = score[self._valid], np.asarray(self._answers == 1)
        if kind != "raw":
            differing = np.count_nonzero((score >= (0 if kind == "logit" else HALF)) != second)
            if differing in (0, len(score)):
                return int(differing == 0)
        if score.min() == score.max():
            return None
        if _threshold_gap(score, second):
            return 1
        if _threshold_gap(score, ~second):
            return 0
        if kind == "probability":
            low, high = (float(np.mean(score[rows] >= HALF)) for rows in (~second, second))
            if min(low, high) > HALF:
                return None  # high whichever class is predicted, as a confidence is
            if abs(high - low) > _FOLLOWS:
                return int(high > low)
        with np.errstate(all="ignore"):
            covariance = np.cov(score, second, fweights=self._answer_counts)
            correlation = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
        return int(correlation > 0) if abs(correlation) >= _FOLLOWS else None

    def _oriented(self, score: Floats, kind: Kind, *, flip: bool) -> Scores:
        """Returns the positive class's scores. With `flip`, the column holds the other class's."""
        assert self.positive is not None
        code, rank = self.positive, -score if flip else score
        if flip:
            turned = "low_is_positive" if self.options.low_is_positive else "negated"
            self.log.note(turned if kind == "raw" else "complemented", label=self.classes[code])
        if kind == "raw":
            self.log.note("raw_scores")
            return Scores("raw", {code: rank})
        if kind == "logit":
            self.log.note("sigmoid")
            return Scores("probability", {code: sigmoid(rank)}, ranked_by={code: rank})
        if flip:
            return Scores("probability", {code: complement(score)}, ranked_by={code: rank})
        return Scores("probability", {code: score})

    def _refuse_threshold(self) -> None:
        """Raises if --threshold is given for other than two classes."""
        if self.options.threshold is not None and len(self.classes) != 2:
            raise InputError("reading.errors.threshold_classes", count=len(self.classes))

    def _predict_or_check(self, scores: Scores, *, turned: bool = False) -> None:
        """Predicts from the positive class's score, or checks the predictions that were given.

        If the score was `turned` round, --threshold is still in the terms of the file.
        """
        self._refuse_threshold()
        if self.positive is None:
            raise self._positive_question("threshold_positive")
        score, label = scores.by_class[self.positive], self.classes[self.positive]
        threshold = checked_threshold(self.options, scores.kind)
        if threshold is None and self.predicted is not None:
            chosen = self.predicted[self._valid] == self.positive
            self._check_predictions(score[self._valid], chosen, probability=scores.kind != "raw")
            return
        if threshold is None and scores.kind == "raw":
            self.log.note("ranking_only")
            return
        if turned and threshold is not None:
            # The score is cut at the same place as the column in the file.
            threshold = -threshold if scores.kind == "raw" else round(1 - threshold, 15)
        self.threshold = HALF if threshold is None else threshold
        low = self.options.low_is_positive and scores.kind == "raw"
        self.log.notes.append(cut_note(label, self.threshold, self.predicted is not None, low))
        above = score >= self.threshold
        self.predicted = (above if self.positive else ~above).view(np.int8)

    def _check_predictions(self, score: Floats, chosen: Mask, *, probability: bool) -> None:
        """Reports predictions that 0.5 does not explain, with the threshold that does, if any."""
        rows = 0
        if probability:
            # A score of exactly 0.5 may go either way: libraries differ, and files round.
            rows = rows_in(((score >= HALF) != chosen) & (score != HALF), self._answer_counts)
            if not rows:
                return
        both = chosen.any() and not chosen.all()
        gap = _threshold_gap(score, chosen) if both else None
        if gap and probability:
            self.log.finding("other_threshold", "info", rows=rows, low=gap[0], high=gap[1])
        elif gap:
            low, high = (0 - gap[1], 0 - gap[0]) if self.options.low_is_positive else gap
            self.log.note("implied_threshold", low=low, high=high)
        elif probability:
            self.log.finding("not_half", "warning", rows=rows)
        elif both:
            self.log.finding("no_threshold", "warning")


def _margins(by_class: dict[int, Floats]) -> dict[int, Floats]:
    """Returns each of two classes' raw score less the other's: only that says which is likelier."""
    return {code: by_class[code] - by_class[1 - code] for code in by_class}


def _threshold_gap(score: Floats, chosen: Mask) -> tuple[float, float] | None:
    """Returns the highest score left out and the lowest chosen, if one threshold explains the choice."""
    for rows in (slice(FIRST_ROWS), slice(None)):
        low = float(score[rows].compress(~chosen[rows]).max(initial=-np.inf))
        high = float(score[rows].compress(chosen[rows]).min(initial=np.inf))
        if low > high:
            return None
    return (low, high) if low < high or score.min() < score.max() else None
