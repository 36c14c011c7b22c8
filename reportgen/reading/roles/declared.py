"""The columns of a task that only declares its roles. They are found by their headings alone."""

from msgspec.structs import replace

from reportgen.contract.registry import task_named
from reportgen.contract.task import Role, id_role, other_roles
from reportgen.errors import InputError, Question
from reportgen.reading import names
from reportgen.reading.roles.models import Model, Plan, model_specs
from reportgen.reading.roles.predictions import settled_models
from reportgen.reading.roles.search import Columns, Search, TaskRoles, reading
from reportgen.reading.roles.side_columns import folds_and_samples
from reportgen.reading.roles.truth import outside_truth, truth_column
from reportgen.reading.values.data import TRUTH, ColumnRole, ColumnSpec
from reportgen.reading.values.profiles import ColumnProfile


class DeclaredRoles(TaskRoles):
    def __init__(self, search: Search, name: str) -> None:
        super().__init__(search)
        self.name, self.task = name, task_named(name)
        self.roles = {role.name: role for role in self.task.roles}
        self.kind = self.roles["truth"].kind

    def plan_by_layout(self) -> Plan | None:
        search = self.search
        if search.table.is_matrix:
            return None
        truth = outside_truth(search)
        if truth is None:
            truth = truth_column(search) if search.options.truth else self._only_column(self.roles["truth"])
        search.take([truth])
        search.refuse_as_output(truth)
        predictions = search.given_predictions or self._nominees(self.roles["pred"])
        return self.plan(truth, settled_models(search, self.models(truth, predictions)))

    def plan(self, truth: ColumnProfile, models: list[Model]) -> Plan:
        options = self.search.options
        if options.ignore:
            raise InputError("plugins.errors.not_for_task", option="--ignore", task=self.name)
        specs = {TRUTH: ColumnSpec(truth, self.kind)} | model_specs(models, self.roles["pred"].kind)
        for role in other_roles(self.task):
            specs[ColumnRole("declared", name=role.name)] = ColumnSpec(self._only_column(role), role.kind)
        if (key := id_role(self.task)) and options.id is None:
            self.search.options = replace(options, id=self._only_column(key).argument)
        return self.search.plan(self.name, specs, models, folds_and_samples(self.search))

    def _only_column(self, role: Role) -> ColumnProfile:
        """Returns the one column that plays the role, and takes it."""
        columns = self._nominees(role)
        if len(columns) == 1:
            self.search.take(columns)
            return columns[0]
        has_option = role.name in ("truth", "id")
        readings = [reading(None, **{role.name: column}) for column in columns if has_option]
        file, headings = self.search.table.file, [column.name for column in columns]
        raise Question(
            "plugins.errors.several_columns", readings, file=file, role=role.name, columns=headings
        )

    def _nominees(self, role: Role) -> Columns:
        """Returns the columns that the role's headings name, or else those with the usual names for it."""
        exact = {names.compact(heading) for heading in role.headings}

        def is_named(heading: str) -> bool:
            # Each model's column adds the model's name, as in score_bm25.
            words = names.plain_words(heading) if role.name == "pred" else ()
            return names.compact(heading) in exact or not exact.isdisjoint(words)

        def is_usual(heading: str) -> bool:
            return role.name in (names.parse(heading).role, heading)

        if columns := self.search.named(is_named) or self.search.named(is_usual):
            return columns
        file, headings = self.search.table.file, [*role.headings, role.name]
        raise InputError("plugins.errors.no_column", file=file, role=role.name, headings=headings)
