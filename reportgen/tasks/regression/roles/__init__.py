"""Regression's part in finding the columns: prediction intervals, and a forecast's dates and series."""

from reportgen.errors import InputError
from reportgen.reading.roles.models import Model, Plan
from reportgen.reading.roles.relations import holds_labels
from reportgen.reading.roles.search import Columns, Search, TaskRoles
from reportgen.reading.roles.side_columns import folds_and_samples
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.tasks.regression.roles import bounds
from reportgen.tasks.regression.roles.times import forecast_columns


class RegressionRoles(TaskRoles):
    name, kind = "regression", "amount"

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self.bounds: bounds.ByModel = {}

    def reserve_columns(self) -> None:
        search = self.search
        if search.given_scores:
            return
        self.bounds, is_frame = bounds.bounds_by_model(search), bounds.is_forecast_frame(search)
        if not (self.bounds or is_frame):
            return
        search.given_predictions = search.given_predictions or bounds.unnamed_forecasts(search, self.bounds)
        search.take(search.given_predictions)
        search.take(c for model in self.bounds.values() for key, c in model.items() if key != bounds.MEDIAN)
        if is_frame:
            search.marked_truth = search.column("y", "truth")
            if search.column(search.options.truth or "y", "truth").is_numeric:
                search.tasks = [self]  # even if it only counts a few sales a day

    def claims(self, truth: ColumnProfile, predictions: Columns) -> bool:
        return bool(self.bounds) and not holds_labels(truth)

    def models(self, truth: ColumnProfile, predictions: Columns) -> list[Model]:
        if self.search.given_scores:
            raise InputError("reading.errors.only_for_classes", option="--score")
        return bounds.with_bounds(self.search, truth, predictions, self.bounds)

    def plan(self, truth: ColumnProfile, models: list[Model]) -> Plan:
        implied = folds_and_samples(self.search, truth) | forecast_columns(self.search, truth)
        return self.search.plan(self.name, self.specs(truth, models), models, implied)


ROLES = RegressionRoles
