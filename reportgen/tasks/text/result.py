"""What the evaluation of a model's texts stores. It holds none of them, unless mistakes are asked for."""

from collections.abc import Mapping
from typing import Literal, final

from reportgen.results.base import Estimate, Record
from reportgen.results.evaluation import RowScored

# By the references: a few words, or sentences; sentences in a script without spaces; or none at all.
Kind = Literal["short", "long", "unspaced", "unreferenced"]
HEADLINES: dict[Kind, tuple[str, ...]] = {
    "short": ("exact_match", "normalised_match", "token_f1", "cer"),
    "long": ("rouge_l", "chrf", "bleu", "wer"),
    "unspaced": ("rouge_l", "chrf", "bleu", "cer"),
    "unreferenced": (),
}
# What else a thesis or a paper on such texts is expected to give.
SECONDARY: dict[Kind, tuple[str, ...]] = {
    "short": ("wer",),
    "long": ("rouge_1", "rouge_2", "cer"),
    "unspaced": ("rouge_1", "rouge_2"),
    "unreferenced": (),
}
SCORE_BINS = 10


class LengthBand(Record):
    """The rows whose references are from `shortest` to `longest` characters long."""

    shortest: int
    longest: int
    n: int
    score: Estimate


class Overview(Record):
    """The figures that are stored for all the rows, but not for each group, fold or period."""

    sums: dict[str, tuple[float, ...]]  # by metric: the weighted totals that give it
    signatures: dict[str, str]  # sacreBLEU's, by metric
    most_references: int  # of one row
    splits_characters: bool  # the script has no spaces, so each character counts as a word
    drawn: str  # the metric of `histogram` and `by_length`
    histogram: tuple[float, ...]  # the share of the rows in each tenth of the scale
    by_length: tuple[LengthBand, ...]


@final
class TextEvaluation(RowScored, kw_only=True, tag="text"):
    kind: Kind
    lead: str  # the metric that judges the model: the one asked for, or else the first that suits `kind`
    reference_lengths: dict[str, float] = {}  # the denominators of `wer` and `cer`
    overview: Overview | None = None
    groups: Mapping[str, Mapping[str, "TextEvaluation"]] = {}
    folds: Mapping[str, "TextEvaluation"] = {}
    samples: Mapping[str, "TextEvaluation"] = {}
    periods: Mapping[str, "TextEvaluation"] = {}

    @property
    def headline(self) -> list[str]:
        usual = HEADLINES[self.kind] or self.metrics
        return [key for key in dict.fromkeys([self.lead, *usual]) if key in self.metrics]
