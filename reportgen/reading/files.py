"""Files as models: which tables hold predictions, and how they are put together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from reportgen.errors import InputError, Question, Reading
from reportgen.reading.assembling import Models, models_of, read_or_ask, with_distinct_names
from reportgen.reading.classes import matrix
from reportgen.reading.classes.one_hot import from_one_hot
from reportgen.reading.formats.inputs import Input, expanded
from reportgen.reading.formats.opening import open_tables
from reportgen.reading.formats.table import Table
from reportgen.reading.roles.models import Plan
from reportgen.reading.roles.plan import plan_of_table
from reportgen.reading.values.scan import Progress, Scan, SomeRows
from reportgen.results.source import InputFile
from reportgen.settings.reading import ReadOptions

# A sheet that raises one of these holds predictions, and so is not passed over.
_ABOUT_PREDICTIONS = ("models", "truth", "stacked", "count", "task", "summary", "sample", "same_names")


def read_files(
    sources: Sequence[str | Path], options: ReadOptions, progress: Progress | None, *, compare: bool
) -> Models:
    """Returns the rows of each model in the files, or raises a question."""
    with opened(sources, options, progress) as files:
        return read_or_ask(files.models, options, compare=compare)


@contextmanager
def opened(
    sources: Sequence[str | Path], options: ReadOptions, progress: Progress | None
) -> Iterator["Files"]:
    """Yields the files, whose hashes are worked out in another thread meanwhile."""
    if bool(sources) == (options.cells is not None):
        raise InputError("reading.errors.cells_and_file" if sources else "reading.errors.no_input")
    pool = ThreadPoolExecutor(1)
    try:
        yield Files(sources, options.truth_file, pool, progress)
    finally:
        pool.shutdown(cancel_futures=True)


class Files:
    """The inputs of a command. What is read of them is kept, so that another reading costs little."""

    def __init__(
        self,
        sources: Sequence[str | Path],
        truth_file: str | None,
        pool: ThreadPoolExecutor,
        progress: Progress | None,
    ) -> None:
        self.inputs = [[Input(part) for part in expanded(source)] for source in sources]
        self._truth = [Input(truth_file)] if truth_file else []
        self._names, self._progress = _file_names(sources, self.inputs), progress
        everything = [one for group in (*self.inputs, self._truth) for one in group]
        self._hashes: dict[Input, Future[InputFile]] = {one: pool.submit(one.described) for one in everything}
        self._tables: dict[object, list[Table]] = {}
        self._scans: dict[object, Scan] = {}

    def models(self, options: ReadOptions, compare: bool) -> Models:
        """Returns the rows of each model, as these options read them."""
        planned = self.plans(options, compare)
        by_plan = models_of([plan for plan, _ in planned], options, add_up=not compare)
        models = []
        for (plan, inputs), read in zip(planned, by_plan, strict=True):
            files = tuple(self._hashes[one].result() for one in (*inputs, *self._truth))
            for model in read:
                columns = {} if plan.dataset.part.scan.table.is_matrix else model.source.columns
                models.append(replace(model, source=replace(model.source, files=files, columns=columns)))
        return with_distinct_names(models)

    def plans(self, options: ReadOptions, compare: bool) -> list[tuple[Plan, list[Input]]]:
        """Returns the plan of each data set, with the inputs that it is read from."""
        if not self.inputs:
            return [(self._plan([matrix.typed_matrix(options)], options, compare), [])]
        if not compare:
            inputs = [one for group in self.inputs for one in group]
            plan = self._plan(self._parts(inputs, options, compare), options, compare)
            return [(_with_model_names(plan, self._names[0], self._names[0]), inputs)]
        planned = []
        for name, inputs in zip(self._names, self.inputs, strict=True):
            tables = self._parts(inputs, options, compare)
            sets = [[table] for table in tables] if len(inputs) == 1 else [tables]
            for parts in sets:
                words = [name if len(self.inputs) > 1 else "", parts[0].sheet if len(sets) > 1 else ""]
                plan = self._plan(parts, options, compare)
                planned.append((_with_model_names(plan, " ".join(words), name), inputs))
        return planned

    def tables(self, source: Input, options: ReadOptions) -> list[Table]:
        """Returns a table for each sheet. A confusion matrix becomes one of truth, prediction and count."""
        key = (
            source,
            options.sheet,
            options.matrix,
            options.multilabel,
            options.truth == "0",
            options.task == "text",
        )
        if key not in self._tables:
            tables = open_tables(source, options)
            if not options.multilabel:
                tables = [matrix.matrix_in(table, options) or table for table in tables]
            self._tables[key] = tables
        return self._tables[key]

    def scan(self, tables: Sequence[Table], options: ReadOptions) -> Scan:
        """Returns the scan of these tables end to end, with the columns that it has already read."""
        key = *tables, options.multilabel
        if key not in self._scans:
            self._scans[key] = Scan(tables, self._progress, empty_cells_are_data=options.multilabel)
        return self._scans[key]

    def _plan(self, tables: Sequence[Table], options: ReadOptions, compare: bool) -> Plan:
        has_truth_file = self._truth and not tables[0].is_matrix
        truth = self.scan([self._truth_table(options)], options) if has_truth_file else None
        scan = self.scan(tables, options)
        if truth and options.task == "text" and len(scan.header) == 1:
            scan = _with_empty_answers(scan, truth)
        return plan_of_table(scan, truth, options, compare=compare)

    def _parts(self, inputs: list[Input], options: ReadOptions, compare: bool) -> list[Table]:
        """Returns the tables of predictions in all the inputs. Raises if there are none."""
        tables = [table for source in inputs for table in self._sheets(source, options, compare)]
        if not tables:  # some may be empty: Spark writes a part for an empty partition too
            raise InputError("reading.errors.empty", file=inputs[0].name)
        return tables

    def _sheets(self, source: Input, options: ReadOptions, compare: bool) -> list[Table]:
        """Returns the sheets that hold predictions. Without `compare`, several are a question."""
        tables = self.tables(source, options)
        if len(tables) < 2 or options.sheet:
            return tables
        holding, faults = [], {}
        for table in tables:
            try:
                self._plan([table], options, compare)
                holding.append(table)
            except InputError as fault:
                if isinstance(fault, Question) and fault.code.rpartition(".")[2] in _ABOUT_PREDICTIONS:
                    holding.append(table)
                faults[table] = fault
        if not holding:
            raise faults[max(faults, key=lambda table: len(table.first_rows))]
        # A matrix beside the rows that it sums up is not a second model.
        holding = [table for table in holding if not table.is_matrix or options.matrix] or holding
        if len(holding) > 1 and not compare:
            sheets = [table.sheet for table in holding]
            readings = [Reading({}, command="compare"), *(Reading({"sheet": [sheet]}) for sheet in sheets)]
            raise Question("reading.questions.sheets", readings, file=source.name, sheets=sheets)
        return holding

    def _truth_table(self, options: ReadOptions) -> Table:
        """Returns the one table of --truth-file, with one-hot columns made one of classes."""
        source = self._truth[0]
        key = "truth", options.sheet, options.truth, options.multilabel, options.task == "text"
        if key not in self._tables:
            tables = open_tables(source, replace(options, sheet=(), pred=(), score=()), truth_only=True)
            tables = [table for table in tables if table.sheet in options.sheet] or tables
            if len(tables) != 1:
                raise InputError(
                    "reading.errors.truth_sheets" if tables else "reading.errors.empty", file=source.name
                )
            is_as_given = options.multilabel or options.truth
            self._tables[key] = tables if is_as_given else [from_one_hot(tables[0])]
        return self._tables[key][0]


def _with_empty_answers(answers: Scan, references: Scan) -> Scan:
    """Returns a column of answers with its blank lines as rows, if it then fits the references line by line.

    A line that is blank in both files, or follows the last reference, is no row.
    """
    if answers.height >= references.height or not answers.layout.skipped["blank"]:
        return answers
    whole = Scan(answers.tables, empty_cells_are_data=True)
    gaps = [gap + count for count, gap in enumerate(references.layout.gaps) if gap < references.height]
    end = references.height + len(gaps)
    left_out = [*gaps, *range(end, whole.height)]
    if whole.height < end or any(whole.column(0).text_at(row).strip() for row in left_out):
        return answers
    return SomeRows(whole, left_out) if left_out else whole


def _with_model_names(plan: Plan, prefix: str, otherwise: str) -> Plan:
    """Returns the plan with the prefix before each model's name. One left nameless gets `otherwise`."""
    names = [" ".join([*prefix.split(), model.name]).strip() or otherwise for model in plan.models]
    return replace(plan, models=[replace(m, name=name) for m, name in zip(plan.models, names, strict=True)])


def _file_names(sources: Sequence[str | Path], inputs: list[list[Input]]) -> list[str]:
    """Returns the files' stems, or their folders where the stems are the same: knn/pred.csv, svm/pred.csv."""
    paths = [Path(source).absolute() for source in sources]
    stems = [
        group[0].stem if group[0].path == Path(source) else path.name
        for source, path, group in zip(sources, paths, inputs, strict=True)
    ]
    folders = [path.parent.name for path in paths]
    return folders if len(set(stems)) < len(stems) == len(set(folders)) else stems
