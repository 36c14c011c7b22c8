"""Classification's part in finding the columns: scores, counts, several labels a row, and matrices."""

from msgspec.structs import replace

from reportgen.reading import cells
from reportgen.reading.classes import naming
from reportgen.reading.roles.kinds import PADDING
from reportgen.reading.roles.models import Model, Plan, ScoreColumns
from reportgen.reading.roles.relations import crosstab
from reportgen.reading.roles.search import Columns, Outputs, Search, TaskRoles
from reportgen.reading.roles.side_columns import folds_and_samples, implied_by, warn_of_repeated_subjects
from reportgen.reading.values.data import COUNT, ColumnSpec
from reportgen.reading.values.profiles import ColumnProfile
from reportgen.tasks.classification.roles import multilabel, pairing, scores
from reportgen.tasks.classification.roles.class_finder import class_finder
from reportgen.tasks.classification.roles.counts import count_column
from reportgen.tasks.classification.roles.unnamed_scores import behind_predictions, classes_by_predictions


class ClassificationRoles(TaskRoles):
    name, kind = "classification", "label"

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._families: dict[ColumnProfile, list[ScoreColumns]] = {}

    def plan_by_layout(self) -> Plan | None:
        search = self.search
        if search.table.is_matrix:
            truth, predicted, count = search.columns
            models = [Model("", predicted)]
            specs = self.specs(truth, models) | {COUNT: ColumnSpec(count, "count")}
            return search.plan(self.name, specs, models, {}, self._asked_to_ignore())
        return multilabel.plan_of_table(search) if search.options.multilabel else None

    def class_scores(self, truth: ColumnProfile) -> Columns:
        return [column for family in self._score_families(truth) for column in family.columns]

    def has_scores(self, truth: ColumnProfile) -> bool:
        if truth.is_fractional:
            return False
        if self.search.given_scores:
            return bool(truth.labels)
        return bool(self._score_families(truth)) or scores.has_lone_score(self.search, truth)

    def claims(self, truth: ColumnProfile, predictions: Columns) -> bool:
        if self.search.options.multilabel:
            return True
        return not truth.is_fractional and bool(self.search.given_scores or self._score_families(truth))

    def models(self, truth: ColumnProfile, predictions: Columns) -> list[Model]:
        search = self.search
        finder = class_finder(search.options, truth, *predictions[:1])
        if search.given_scores:
            return pairing.with_given_scores(search, predictions, finder)
        families = self._score_families(truth)
        if len(predictions) == len(families) == 1:
            families = [self._with_known_classes(families[0], truth, predictions[0])]
        search.possible_settings += scores.without_a_class(families, class_finder(search.options, truth))
        candidates = families + scores.lone_scores(search, finder, has_predictions=bool(predictions))
        if search.truth_columns and not (candidates or predictions):
            candidates = scores.beside_truth_file(search)
        if not predictions and len(candidates) == len(candidates[0].columns if candidates else ()) == 1:
            scores.check_lone_score(search, truth, candidates[0])
        if len(predictions) == 1 and not candidates:
            if unnamed := behind_predictions(search, truth, predictions[0]):
                search.log.note("scores_by_values", columns=cells.some(c.name for c in unnamed.columns))
            return [Model("", predictions[0], unnamed)]
        return pairing.with_named_scores(search, predictions, candidates, finder)

    def plan(self, truth: ColumnProfile, models: list[Model]) -> Plan:
        search = self.search
        multilabel.refuse_tag_sequences(truth)
        models = [_in_class_order(model, truth.scan.table.class_order) for model in models]
        implied = folds_and_samples(search, truth)
        implied |= implied_by(search, count=lambda search: count_column(search, truth, models))
        warn_of_repeated_subjects(search)
        ignored = self._asked_to_ignore() | self._padding(truth, models)
        return search.plan(self.name, self.specs(truth, models), models, implied, ignored)

    def plan_of_arrays(self, truth: Columns, outputs: Outputs) -> Plan:
        if self.search.options.multilabel:
            return multilabel.plan_of_arrays(self.search, truth, outputs)
        models = []
        for name, (predictions, columns) in outputs.items():
            given = scores.of_array(columns, class_finder(self.search.options, truth[0])) if columns else None
            models.append(Model(name, predictions[0] if predictions else None, given))
        return self.plan(truth[0], models)

    def _score_families(self, truth: ColumnProfile) -> list[ScoreColumns]:
        """Returns the sets of columns with a score per class, as they were before any was taken."""
        if truth.is_fractional or self.search.given_scores or self.search.from_arrays:
            return []
        if truth not in self._families:
            self._families[truth] = scores.score_families(self.search, truth)
        return self._families[truth]

    def _with_known_classes(
        self, family: ScoreColumns, truth: ColumnProfile, prediction: ColumnProfile
    ) -> ScoreColumns:
        """Returns scores such as `prob_benign`, beside labels 0 and 1, with the classes that they predict."""
        finder = class_finder(self.search.options, truth, prediction)
        if not family.classes or any(name.isdigit() or finder.loosely(name) for name in family.classes):
            return family
        classes = classes_by_predictions(family.columns, truth, prediction)
        if not classes:
            return family
        pairs = [f"{column.name} → {name}" for column, name in zip(family.columns, classes, strict=True)]
        self.search.log.note("score_classes", changes=cells.first_few(pairs, 20))
        return replace(family, classes=classes)

    def _asked_to_ignore(self) -> frozenset[str]:
        return frozenset(naming.spelled(label).casefold() for label in self.search.options.ignore)

    def _padding(self, truth: ColumnProfile, models: list[Model]) -> set[str]:
        """Returns -100 if it stands among whole numbers from 0 up, and is neither listed nor predicted."""
        padding = str(PADDING)
        if padding not in truth.labels or padding in naming.listed_labels(self.search.options):
            return set()
        if not all(map(str.isdecimal, set(truth.labels) - {padding, *self._asked_to_ignore()})):
            return set()
        predictions = [model.pred for model in models if model.pred and model.pred.scan is truth.scan]
        pairs = (pair for c in predictions if padding in c.labels for pair in crosstab(truth, c))
        return set() if any(true != predicted == padding for true, predicted in pairs) else {padding}


def _in_class_order(model: Model, classes: list[str]) -> Model:
    """Returns the model with unnamed scores in the order of a one-hot truth, which it was trained on."""
    given = model.scores
    if not given or given.classes or (given.columns[0].list_length or len(given.columns)) != len(classes):
        return model
    return replace(model, scores=replace(given, classes=tuple(classes)))


ROLES = ClassificationRoles
