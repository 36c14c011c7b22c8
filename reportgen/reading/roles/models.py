"""Which scores go with which predictions: the models in a table."""

from dataclasses import dataclass

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.classes.naming import Finder
from reportgen.reading.log import Log
from reportgen.reading.roles import score_columns
from reportgen.reading.roles.score_columns import ScoreColumns
from reportgen.reading.values.data import Slot
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder


@dataclass(frozen=True)
class Model:
    name: str  # "" when it is alone in its table
    pred: int | None
    scores: ScoreColumns | None
    weak_truth: bool = False  # the truth's name is one that predictions have too


@dataclass(frozen=True)
class Pairing:
    sample: Sample
    options: ReadingOrder
    finder: Finder
    compare: bool
    log: Log

    def asked(self, preds: list[int], scores: list[int]) -> list[Model]:
        """From the columns of --score."""
        sample = self.sample
        together = score_columns.asked_for(sample, scores, self.finder)
        if together and len(preds) > 1 and not self.options.pred:
            preds = [pred for pred in preds if sample.tag(pred) == together.tag][:1] or preds
        if together and len(preds) < 2:
            return [Model("", preds[0] if preds else None, together)]
        if self.options.pred and len(preds) != len(scores) and self.compare:
            raise InputError("reading.errors.unpaired_scores", preds=len(preds), scores=len(scores))
        if len(preds) > len(scores) == 1:
            return [Model(sample.name(pred), pred, None) for pred in preds]
        singles = [score_columns.single(sample, column, asked=True) for column in scores]
        if self.options.pred and len(preds) == len(scores):
            return [Model(sample.name(pred), pred, one) for pred, one in zip(preds, singles, strict=True)]
        by_tag = {sample.tag(pred): pred for pred in preds if sample.tag(pred)}
        return [Model(sample.name(one.columns[0]), by_tag.get(one.tag), one) for one in singles]

    def found(self, preds: list[int], scores: list[ScoreColumns]) -> list[Model]:
        """From the score columns that were recognised."""
        sample = self.sample
        if len(preds) > 1:
            return [Model(sample.name(pred), pred, self._best(self._own(scores, pred))) for pred in preds]
        if preds:
            # With --pred, the table may hold other models, whose scores are not this one's.
            others = [
                column
                for column in range(len(sample.header))
                if column != preds[0] and self._is_model(column)
            ]
            foreign = [one for other in others for one in self._own(scores, other)]
            own = self._own(scores, preds[0]) if sample.tag(preds[0]) else []
            return [Model("", preds[0], self._best(own or [one for one in scores if one not in foreign]))]
        likeliest = self._likeliest(scores)
        if len(likeliest) == 1:
            return [Model("", None, likeliest[0])]
        return [
            Model("_".join(one.tag) if one.classes and one.tag else sample.name(one.columns[0]), None, one)
            for one in likeliest
        ]

    def _is_model(self, column: int) -> bool:
        sample = self.sample
        named = names.parse(sample.header[column]).role in ("pred", "model") and bool(sample.tag(column))
        return named and bool(self.options.pred) and not sample.is_continuous(column)

    def _own(self, scores: list[ScoreColumns], pred: int) -> list[ScoreColumns]:
        """Those whose names have the prediction's words, and beside them at most a class."""
        tag = self.sample.tag(pred)
        extras = [" ".join(word for word in one.tag if word not in tag) for one in scores]
        return [
            one
            for one, extra in zip(scores, extras, strict=True)
            if set(tag) <= set(one.tag) and (not extra or self.finder.loosely(extra))
        ]

    def _likeliest(self, scores: list[ScoreColumns]) -> list[ScoreColumns]:
        if len(scores) < 2:
            return scores
        ranks = [self._rank(one) for one in scores]
        best = max(ranks, default=())
        return [one for one, rank in zip(scores, ranks, strict=True) if rank == best]

    def _rank(self, scores: ScoreColumns) -> tuple[bool, ...]:
        """Per class before lone, probabilities before raw scores, plain names before `credit_score`."""
        name, kind = self.sample.header[scores.columns[0]], self.options.score_kind
        per_class = bool(scores.classes or scores.width)
        plain = not scores.tag or score_columns.named_class(name, self.finder) is not None
        if self.compare and not plain:
            return per_class, True
        fits_kind = self.sample.all_within(scores.columns[0], 0, 1) != (kind in ("logit", "raw"))
        return per_class, fits_kind, plain, names.mentions(name, "confidence") == (kind == "confidence")

    def _best(self, scores: list[ScoreColumns]) -> ScoreColumns | None:
        likeliest = self._likeliest(scores)
        if len(likeliest) > 1:
            candidates = [self.sample.name(one.columns[0]) for one in likeliest]
            self.log.note("scores_unclear", columns=candidates)
        return likeliest[0] if len(likeliest) == 1 else None


def score_slots(index: int, model: Model) -> list[Slot]:
    """Named by class, so that parts may hold their columns in different orders."""
    scores = model.scores
    if scores is None:
        return []
    unique = len(set(scores.classes)) == len(scores.columns)
    return [
        Slot("score", index, name)
        for name in (scores.classes if unique else map(str, range(len(scores.columns))))
    ]
