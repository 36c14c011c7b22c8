"""The state of a search for roles, and how a task takes part in it."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from reportgen.contract.measures import measured_column
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.log import Log
from reportgen.reading.roles.models import Model, Plan, Specs, model_specs
from reportgen.reading.values.data import TRUTH, ColumnSpec, Kind, Part
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.reading.values.samples import split_sample
from reportgen.settings.reading import ReadOptions

Columns = list[ColumnProfile]
# By each model's name: the columns of its predictions, and those of its scores.
Outputs = Mapping[str, tuple[Columns, Columns]]
MOST_TRIED = 200  # of the columns that only their values could nominate


class Confirmation(Question):
    """Asks whether a guess is right. If no guess can be read, `otherwise` says what is wrong."""

    otherwise: InputError


class Search:
    """A table's columns, the roles that they have so far, and what is to be told about them."""

    def __init__(
        self,
        columns: Columns,
        options: ReadOptions,
        *,
        compare: bool = False,
        truth_columns: Columns | None = None,
    ) -> None:
        """Takes the columns that options name. `truth_columns` are those of a file that holds the truth."""
        self.columns, self.truth_columns = columns, truth_columns
        self.options, self.compare = options, compare
        self.table = columns[0].scan.table
        self.log = Log()
        self.from_arrays = False  # then no option can name a column
        self.tasks: list[TaskRoles] = []  # those that the table may be of
        self.marked_truth = None if self.table.target is None else columns[self.table.target]  # by its format
        self.possible_models: Columns = []  # they fit the truth, but nothing marks them as models
        self.possible_settings: Columns = []  # they have a role, but may as well tell stacked runs apart
        self.given_predictions = [self.column(name, "pred") for name in options.pred]
        self.given_scores = [self.column(name, "score") for name in options.score]
        self.free = list(columns)  # those without a role
        self.take([*self.given_predictions, *self.given_scores])
        self.take(self.column(name, "feature") for name in options.feature)
        self.take(self.listed(options.id, options.count, options.weight, options.cluster, options.fold))
        self.take(self.listed(options.date, options.series, options.origin, options.horizon))
        self.take(self.listed(options.scenario, *map(measured_column, options.measure)))
        self.take(self.listed(options.sample and split_sample(self.table, options.sample)[0]))

    def column(self, name: str, option: str) -> ColumnProfile:
        """Returns the column that an option names, or raises if there is none."""
        return self.columns[self.table.require(name, option)]

    def listed(self, *entries: str | None) -> Columns:
        """Returns the columns that entries such as "sex,race" name, and passes over unknown names."""
        wanted = [name for entry in entries if entry for name in (entry, *entry.split(","))]
        positions = dict.fromkeys(map(self.table.find, wanted))
        return [self.columns[position] for position in positions if position is not None]

    def take(self, columns: Iterable[ColumnProfile]) -> None:
        """Marks the columns as having a role."""
        taken = set(columns)
        self.free = [column for column in self.free if column not in taken]

    def named(self, test: Callable[[str], object]) -> Columns:
        """Returns the free columns whose headings pass the test, read."""
        return loaded(column for column in self.free if test(column.heading))

    def named_as(self, *roles: str) -> Columns:
        """Returns the free columns whose headings suggest one of these roles, read."""
        return self.named(lambda name: names.parse(name).role in roles)

    def unnamed(self, may_fit: Callable[[list[str]], object]) -> Columns:
        """Returns the free columns, read, that no name gives a role and whose first values pass the test."""
        plain = [column for column in self.free if names.parse(column.heading).role in ("", "weak", "model")]
        tried = dict.fromkeys([*plain[:MOST_TRIED], *plain[-MOST_TRIED:]])
        fitting = loaded(column for column in tried if may_fit(column.first_values))
        return [column for column in fitting if not column.is_id]

    def without_ids(self) -> Columns:
        """Returns the free columns that do more than name or number the rows, read."""
        return [column for column in loaded(self.free) if not column.is_id]

    def may_read(self, kind: Kind) -> bool:
        """Returns whether a task that the table may be of has values of that kind."""
        return any(task.kind == kind for task in self.tasks)

    def refuse_as_output(self, truth: ColumnProfile) -> None:
        """Raises if an option names the truth's column as the model's output too."""
        if truth in (*self.given_predictions, *self.given_scores):
            raise InputError("reading.errors.same_column", file=self.table.file, column=truth.name)

    def as_feature(self, *columns: ColumnProfile) -> Reading:
        """Returns the reading in which the columns have no role."""
        return Reading({"feature": [*self.options.feature, *(column.argument for column in columns)]})

    def question(self, code: str, readings: Sequence[Reading], columns: Iterable[ColumnProfile]) -> Question:
        """Returns the question of that code about these columns."""
        named = cells.some(column.name for column in columns)
        return Question(f"reading.questions.{code}", readings, file=self.table.file, columns=named)

    def plan(
        self,
        task: str,
        specs: Specs,
        models: list[Model],
        implied: Mapping[str, Columns],
        ignored: frozenset[str] = frozenset(),
    ) -> Plan:
        """Returns the plan that loads these columns, each from the file that holds it.

        `implied` has the columns of options that were not given, and `ignored` the true labels to leave out.
        """
        part = Part(self.columns, {}, self.log)
        truth_part = Part(self.truth_columns, {}) if self.truth_columns else None
        for role, spec in specs.items():
            holder = truth_part if truth_part and spec.column.scan is not part.scan else part
            holder.wants[role] = spec
        options = {name: ",".join(f"#{c.position + 1}" for c in columns) for name, columns in implied.items()}
        return Plan(Dataset(part, truth_part, self.options, ignored, options, task), models)


class TaskRoles:
    """A task's part in one search. The module that the registry names for a task has a subclass, `ROLES`.

    The methods are called in the order in which they stand here.
    """

    name: str
    kind: Kind  # of its truth and its predictions

    def __init__(self, search: Search) -> None:
        self.search = search

    def plan_by_layout(self) -> Plan | None:
        """Returns the whole plan for a table that only this task's own rules can read."""
        return None

    def reserve_columns(self) -> None:
        """Takes the columns that are neither the truth nor a prediction, though they look like them."""

    def class_scores(self, truth: ColumnProfile) -> Columns:
        """Returns the columns that are named after this truth's labels, and hold a score for each."""
        return []

    def has_scores(self, truth: ColumnProfile) -> bool:
        """Returns whether the table has scores from which predictions of this truth would follow."""
        return False

    def claims(self, truth: ColumnProfile, predictions: Columns) -> bool:
        """Returns whether the table is surely of this task, whatever kind of values it seems to hold."""
        return False

    def models(self, truth: ColumnProfile, predictions: Columns) -> list[Model]:
        """Returns the models that the predictions make with the table's other columns."""
        return [Model(column.name, column) for column in predictions]

    def last_question(self) -> Question | None:
        """Returns another way to read a table that has no truth or no predictions, if the task knows one."""
        return None

    def plan(self, truth: ColumnProfile, models: list[Model]) -> Plan:
        """Returns the plan for loading these columns, and the side columns that the task can use."""
        raise NotImplementedError

    def plan_of_arrays(self, truth: Columns, outputs: Outputs) -> Plan:
        """Returns the plan for data in memory, whose roles the caller gave."""
        if self.search.given_scores:
            raise InputError("reading.errors.only_for_classes", option="scores")
        return self.plan(truth[0], [Model(name, columns[0]) for name, (columns, _) in outputs.items()])

    def specs(self, truth: ColumnProfile, models: list[Model]) -> Specs:
        """Returns how to load the truth and the models' columns."""
        return {TRUTH: ColumnSpec(truth, self.kind)} | model_specs(models, self.kind)


def reading(command: str | None = None, **roles: ColumnProfile | Sequence[ColumnProfile]) -> Reading:
    """Returns the reading that gives these options these columns. An option that repeats takes a list."""
    options: dict[str, str | list[str]] = {}
    examples: dict[str, list[str]] = {}
    for option, given in roles.items():
        columns = [given] if isinstance(given, ColumnProfile) else given
        arguments = [column.argument for column in columns]
        options[option] = arguments[0] if isinstance(given, ColumnProfile) else arguments
        examples |= {column.name: column.examples for column in columns[:4]}
    return Reading({option: value for option, value in options.items() if value}, examples, command)
