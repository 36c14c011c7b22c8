"""What a regression adds to the sections that suit any task."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Figure, Heading
from reportgen.document.views import TaskView
from reportgen.language.rich import Text, joined
from reportgen.results.comparison import Comparison
from reportgen.tasks.regression.result import Regression
from reportgen.tasks.regression.sections.bands import coverage_sentence
from reportgen.tasks.regression.sections.baselines import baseline_rows_note, naive_verdict
from reportgen.tasks.regression.sections.data import compared_dates
from reportgen.tasks.regression.sections.wins import wins_sentence


class RegressionView(TaskView[Regression]):
    def baseline_note(self, ctx: Context, result: Regression) -> Text | None:
        if result.baseline is None:
            return None
        season = result.forecast.season if result.forecast else 1
        kind = ctx.t(f"regression.summary.note_{result.kind_of(result.baseline)}", season=season)
        return joined([kind, baseline_rows_note(ctx, result)])

    def terminal_lines(self, ctx: Context, result: Regression) -> Iterator[Text]:
        yield from filter(None, [self.baseline_note(ctx, result), naive_verdict(ctx, result)])
        if result.bands and result.bands.intervals:
            yield coverage_sentence(ctx, result.bands.intervals[-1])

    def rules(self, ctx: Context, result: Regression) -> Iterator[str]:
        yield "regression.rules.sign"
        if ctx.intervals != "none":
            yield "regression.rules.baseline"
            if result.forecast:
                yield "regression.rules.dates"
            if result.forecast and result.forecast.by_series:
                yield "regression.rules.series"
            if result.forecast and result.forecast.by_origin:
                yield "regression.rules.origins"

    def beside_verdict(self, ctx: Context, comparison: Comparison[Regression]) -> Text | None:
        return wins_sentence(ctx, comparison)

    def test_set_blocks(self, ctx: Context, comparison: Comparison[Regression]) -> Iterator[Block]:
        return compared_dates(ctx, comparison)

    def best_model_blocks(
        self,
        ctx: Context,
        comparison: Comparison[Regression],
        sections: Mapping[str, list[Block]],
        body: Sequence[Block],
    ) -> Iterator[Block]:
        """Yields the best model's sections, less its chart over time if a chapter has drawn all models."""
        is_drawn = ctx.abridged and any(
            isinstance(block, Figure) and block.key == "forecast-lines" for block in body
        )
        heading = ""
        for block in chain.from_iterable(sections.values()):
            if isinstance(block, Heading):
                heading = block.key
            if not (is_drawn and heading == "series"):
                yield block


VIEW = RegressionView()
