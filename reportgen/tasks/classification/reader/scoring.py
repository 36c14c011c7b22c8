"""From scores as read to `Scores`: their kind, whose they are, the positive class and the predictions."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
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
    low, high = raw.range
    declared = options.score_kind if len(raw.arrays) == 1 or options.score_kind != "confidence" else None
    inside = low >= 0 and high <= 1
    if not inside and (declared in ("probability", "confidence") or (raw.percent and not declared)):
        value = low if low < 0 else high
        raise InputError(
            "reading.errors.not_probability", file=raw.file, columns=some(raw.names), value=value
        )
    # In R, "logit" also names a logistic regression, whose probabilities are inside.
    are_logits = all(names.mentions(name, "logit") for name in raw.names)
    return declared or ("probability" if inside else "logit" if are_logits else "raw")


def sigmoid(logits: Floats) -> Floats:
    small = np.exp(-np.abs(logits))
    return np.asarray(np.where(logits >= 0, 1, small) / (1 + small))


def complement(probabilities: Floats) -> Floats:
    """1 - p, rounded so that 1 - 0.9 is 0.1 and falls on the right side of a threshold."""
    return np.round(1 - probabilities, 15)


def checked_threshold(options: ReadOptions, kind: str) -> float | None:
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

    def per_class(self, by_class: dict[int, Floats]) -> Scores:
        log, arrays = self.log, list(by_class.values())
        kind = kind_of(replace(self.raw, arrays=arrays), self.options)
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
            if not self.options.score_kind and min(array.min() for array in arrays) < 0:
                log.finding("maybe_logits", "warning", columns=some(self.raw.names))
        elif rows := rows_in(off_by_more_than_rounding(arrays), self.counts):
            log.finding("not_summing", "warning", rows=rows)
            scores = replace(scores, sums_to_one=False)
        two_sided = len(by_class) == 2 and scores.kind == "probability" and scores.sums_to_one
        if self.options.threshold is not None or (two_sided and self.positive is not None):
            self._cut(scores)
            return scores
        best, top = class_scores.arg_max(scores.by_class)
        if self.predicted is None:
            log.note("arg_max")
            self.predicted = best
        elif rows := rows_in(
            class_scores.not_highest(scores.by_class, self.predicted, best, top), self.counts
        ):
            log.finding("not_arg_max", "warning", rows=rows)
        return scores

    def lone(self, finder: ClassFinder, usual_owner: int | None) -> Scores | None:
        """`usual_owner` is the positive of a known pair. None if the column turns out not to be a score."""
        raw, score = self.raw, self.raw.arrays[0]
        kind = kind_of(raw, self.options)
        named = None if raw.nameless else named_class(raw.names[0], finder)
        if self.options.low_is_positive:
            return self._reversed(score, kind, named)
        declared = raw.asked or self.options.score_kind or self.options.threshold is not None
        varied = self._answers is not None and self._answers.min() < self._answers.max()
        is_constant = raw.range[0] == raw.range[1]
        if varied and is_constant and not (declared or names.mentions(raw.names[0], "confidence")):
            self.log.note("score_unused", column=raw.names[0])
            return None
        if len(self.classes) != 2:
            return self._top_label(score, kind, named)
        followed = self._followed_class(score, kind)
        if kind == "confidence" or (kind == "probability" and not named and self._is_confidence(score)):
            return self._from_confidence(score)
        # A column such as credit_score, or a review's stars, is a feature unless the predictions follow it.
        # Predictions that never vary follow nothing, so there the values must look like a model's.
        worded = bool(names.parse(raw.names[0]).rest) and not named
        doubtful = (
            (kind == "raw" or worded) if varied else kind == "raw" and (worded or not (score % 1).any())
        )
        if self.predicted is not None and followed is None and doubtful and not declared:
            self.log.note("score_unused", column=raw.names[0])
            return None
        if varied:
            self._refuse_unconfirmed(named, followed, kind)
        elif not named and kind == "probability" and not self.options.score_kind:
            self._refuse_high_for_negatives(score, usual_owner)
        candidates = {
            "name": None if named is None else self.classes.index(named),
            "predictions": followed,
            "pair": usual_owner,
            "positive": self.positive,
        }
        reason, owner = next(
            ((why, code) for why, code in candidates.items() if code is not None), ("", None)
        )
        if owner is None:
            raise self._whose()
        denies = any(word in NEGATIONS for word in names.plain_words(raw.names[0]))
        if denies and reason in ("pair", "positive") and not raw.asked:
            raise InputError(
                "reading.errors.score_denies", file=raw.file, column=raw.names[0], labels=self.classes
            )
        self.log.note(f"owner_by_{reason}", column=raw.names[0], label=self.classes[owner])
        if self.positive is None:
            self.positive = owner
            self.log.note("positive_by_score", label=self.classes[owner])
        scores = self._oriented(score, kind, flip=owner != self.positive)
        self._cut(scores, turned=kind == "raw" and owner != self.positive)
        return scores

    def _reversed(self, score: Floats, kind: Kind, named: str | None) -> Scores:
        """--low-is-positive: the score is the other class's, and a threshold is in the file's own terms."""
        if kind == "confidence":
            raise InputError("answers.low_needs_one_score", file=self.raw.file)
        if self.positive is None:
            owner = self._followed_class(score, kind) if named is None else self.classes.index(named)
            if owner is None:
                raise self._whose()
            self.positive = 1 - owner
        scores = self._oriented(score, kind, flip=True)
        self._cut(scores, turned=True)
        return scores

    def _refuse_unconfirmed(self, named: str | None, followed: int | None, kind: Kind) -> None:
        """Stops at a score that may be a confidence, or whose name the predictions contradict."""
        place = {"file": self.raw.file, "column": self.raw.names[0]}
        score = self.raw.arrays[0]
        if named is None and followed is None and kind == "probability" and not self.options.score_kind:
            mostly_high = len(score) >= _FEW_ROWS and np.mean(score >= HALF) >= _MOSTLY
            if mostly_high or names.mentions(place["column"], "confidence"):
                raise self._which_kind("score_unfollowed")
        if named is not None and followed is not None and self.classes[followed] != named:
            raise InputError(
                "reading.errors.score_contradicted", label=named, other=self.classes[followed], **place
            )

    def _refuse_high_for_negatives(self, score: Floats, usual_owner: int | None) -> None:
        """A model that always says no, with scores over a half, may be giving its confidence in that."""
        if self._answers is not None and usual_owner not in (None, self._answers[0]) and score.min() >= HALF:
            raise self._which_kind("unclear_kind")

    def _whose(self, code: str = "need_positive") -> Question:
        readings = [Reading({"positive": label}) for label in self.classes]
        return Question(f"reading.questions.{code}", readings, file=self.raw.file, column=self.raw.names[0])

    def _which_kind(self, code: str) -> Question:
        column = self.raw.names[0]
        readings = [Reading({"score_kind": kind}) for kind in ("probability", "confidence")]
        if not self.raw.asked:
            readings.append(Reading({"feature": [*self.options.feature, column]}))
        return Question(f"reading.questions.{code}", readings, file=self.raw.file, column=column)

    def _need_predictions(self) -> Codes:
        if self.predicted is None:
            raise InputError("reading.errors.confidence_alone", file=self.raw.file, column=self.raw.names[0])
        return self.predicted

    def _top_label(self, score: Floats, kind: Kind, named: str | None) -> Scores | None:
        """Among three or more classes a lone score can only be the confidence in the prediction."""
        raw, size = self.raw, len(self.classes)
        if size == 1 and self.predicted is None:
            raise InputError("reading.errors.one_class", file=raw.file, label=self.classes[0])
        plausible = names.mentions(raw.names[0], "confidence") or raw.asked or score.min() >= 1 / size - 0.005
        inferred = kind == "probability" and not self.options.score_kind and not named and plausible
        if size > 2 and (kind == "confidence" or (inferred and self.predicted is not None)):
            self._need_predictions()
            self._refuse_threshold()
            self.log.note("confidence_top", column=raw.names[0])
            return Scores("confidence", confidence=score)
        if size > 2 and (raw.asked or self.predicted is None or self.options.threshold is not None):
            raise InputError(
                "reading.errors.lone_score",
                file=raw.file,
                column=raw.names[0],
                count=size,
                labels=some(self.classes),
            )
        if kind == "raw" or size == 1:
            self.log.note("score_unused", column=raw.names[0])
        else:
            self.log.finding("lone_score", "warning", column=raw.names[0], count=size)
        return None

    def _is_confidence(self, score: Floats) -> bool:
        """A confidence is high for both classes: from a threshold t for one, and 1 - t for the other."""
        if self.options.score_kind:
            return False
        high = self.raw.range[0] >= HALF
        by_name = high and names.mentions(self.raw.names[0], "confidence")
        if by_name or self._answers is None:
            return by_name
        score, second = score[self._valid], self._answers == 1
        if second.all() or not second.any():
            return False
        for rows in (slice(1000), slice(None)):  # the first rows refute it in nearly every file
            if (
                sum(score[rows][side].min(initial=1) for side in (second[rows], ~second[rows]))
                < 1 - _ROUNDING
            ):
                return False
        if not (_gap(score, second) or _gap(score, ~second)):
            return True
        if not high:
            return False
        raise self._which_kind("unclear_kind")

    def _from_confidence(self, confidence: Floats) -> Scores:
        predicted = self._need_predictions()
        # Confidence in an invalid answer favours neither class.
        confidence = np.where(predicted < 2, confidence, HALF)
        other = complement(confidence)
        self.log.note("confidence_binary", column=self.raw.names[0])
        codes = (0, 1) if self.positive is None else (self.positive,)
        scores = Scores(
            "probability", {code: np.where(predicted == code, confidence, other) for code in codes}
        )
        if self.options.threshold is not None:
            self._cut(scores)
        return scores

    def _followed_class(self, score: Floats, kind: Kind) -> int | None:
        """The class that the predictions give to high scores, if they clearly do."""
        if self._answers is None:
            return None
        score, second = score[self._valid], self._answers == 1
        if second.all() or not second.any():
            return None
        if kind != "raw":
            differing = np.count_nonzero((score >= (0 if kind == "logit" else HALF)) != second)
            if differing in (0, len(score)):
                return int(differing == 0)
        if score.min() == score.max():
            return None
        if _gap(score, second):
            return 1
        if _gap(score, ~second):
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
        return (
            Scores("probability", {code: complement(score)}, {code: rank})
            if flip
            else Scores("probability", {code: score})
        )

    def _refuse_threshold(self) -> None:
        if self.options.threshold is not None and len(self.classes) != 2:
            raise InputError("reading.errors.threshold_classes", count=len(self.classes))

    def _cut(self, scores: Scores, *, turned: bool = False) -> None:
        """Predicts from the positive class's score, or checks the predictions that were given."""
        self._refuse_threshold()
        if self.positive is None:
            raise self._whose("threshold_positive")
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
        # A score of exactly 0.5 may go either way: libraries differ, and files round.
        rows = (
            rows_in(((score >= HALF) != chosen) & (score != HALF), self._answer_counts) if probability else 0
        )
        if probability and not rows:
            return
        both = chosen.any() and not chosen.all()
        gap = _gap(score, chosen) if both else None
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
    """Of two classes' raw scores, only the difference says which is likelier."""
    return {code: by_class[code] - by_class[1 - code] for code in by_class}


def _gap(score: Floats, chosen: Mask) -> tuple[float, float] | None:
    """Returns the highest score left out and the lowest chosen, if one threshold explains the choice."""
    for rows in (slice(FIRST_ROWS), slice(None)):
        low = float(score[rows].compress(~chosen[rows]).max(initial=-np.inf))
        high = float(score[rows].compress(chosen[rows]).min(initial=np.inf))
        if low > high:
            return None
    return (low, high) if low < high or score.min() < score.max() else None
