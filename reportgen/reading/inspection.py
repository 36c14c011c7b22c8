"""How files are read, for showing to the user: each column's role, and what became of each row."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.reading import names
from reportgen.reading.assembling import models_of, read_or_ask
from reportgen.reading.files import Files, opened
from reportgen.reading.roles import nominees, relations
from reportgen.reading.roles.models import Plan
from reportgen.reading.values.data import ORDER, TRUTH
from reportgen.reading.values.profiles import ColumnProfile, ColumnType, loaded, profiles_of
from reportgen.reading.values.scan import Scan
from reportgen.results.source import Source
from reportgen.settings.reading import ReadOptions

MOST_COLUMNS = 200  # that have no role, and are described


class InspectedColumn(Frozen):
    position: int
    name: str
    type: ColumnType
    examples: list[str]
    roles: list[str]
    unused_because: str  # "" if it has a role, or the roles are not settled


class InspectedTable(Frozen):
    file: str
    columns: list[InspectedColumn]
    width: int
    row_counts: dict[str, int]  # every row below the header, by its use or by why it is left out


class Inspection(Frozen):
    tables: list[InspectedTable]
    task: str | None = None
    source: Source | None = None
    fault: InputError | None = None  # the question or the error that stops a report


def inspect_files(sources: Sequence[str | Path], options: ReadOptions) -> Inspection:
    """Returns the columns' roles and the rows' uses, as `report` would read the files."""
    with opened(sources, options, None) as files:
        try:
            read_or_ask(files.models, options, compare=False)
        except InputError as fault:
            # The roles may be settled all the same: only a cell is at fault, or there are several models.
            compare = fault.code == "reading.questions.models" and len(sources) == 1
            with suppress(InputError):
                return Inspection(_settled_tables(files.plans(options, compare)[0][0]), fault=fault)
            return Inspection(_unsettled_tables(files, options, fault), fault=fault)
        ((plan, _),) = files.plans(options, compare=False)
        ((model,),) = models_of([plan], options)
    return Inspection(_settled_tables(plan), model.task, model.source)


def _unsettled_tables(files: Files, options: ReadOptions, fault: InputError) -> list[InspectedTable]:
    """Returns the tables with no roles. Raises the fault if they cannot even be opened."""
    try:
        tables = [table for group in files.inputs for one in group for table in files.tables(one, options)]
        scans = [files.scan([table], options) for table in tables]
        described = [loaded(profiles_of(scan)[:MOST_COLUMNS]) for scan in scans]
    except InputError:
        raise fault from None
    return [
        _table(scan, [_column(column, [], "") for column in columns], {"read": scan.height})
        for scan, columns in zip(scans, described, strict=True)
    ]


def _settled_tables(plan: Plan) -> list[InspectedTable]:
    """Returns the plan's tables, with each column's roles."""
    dataset, tables = plan.dataset, []
    for part in dataset.parts:
        roles: dict[ColumnProfile, list[str]] = {}
        for role, spec in part.wants.items():
            roles.setdefault(spec.column, []).append("id" if role.role == ORDER else role.role)
        shown = [column for column in part.columns if column in roles or column.position < MOST_COLUMNS]
        columns = [
            _column(column, roles.get(column, []), "" if column in roles else _why_unused(column, plan))
            for column in loaded(shown)
        ]
        counts = dataset.row_counts if part is dataset.part else {}
        tables.append(_table(part.scan, columns, counts or {"read": part.scan.height}))
    return tables


def _table(scan: Scan, columns: list[InspectedColumn], counts: dict[str, int]) -> InspectedTable:
    rows = {reason: count for reason, count in (counts | scan.layout.skipped).items() if count}
    return InspectedTable(scan.file, columns, len(scan.header), rows)


def _column(column: ColumnProfile, roles: list[str], reason: str) -> InspectedColumn:
    heading = column.scan.header[column.position]
    return InspectedColumn(column.position + 1, heading, column.type, column.examples, roles, reason)


def _why_unused(column: ColumnProfile, plan: Plan) -> str:
    """Returns the key of the sentence that says why the column has no role."""
    name, dataset = column.heading, plan.dataset
    role = names.parse(name).role
    if column.position in map(column.scan.table.find, dataset.options.feature):
        return "feature"
    if not (role or nominees.is_output(name)) or not dataset.wants(TRUTH):
        return "unnamed"
    if column.type in ("empty", "constant", "counter", "id", "date"):
        return "type"
    if nominees.is_aside(name):
        return "aside"
    truth = dataset.column(TRUTH)
    used = [truth, *(model.pred for model in plan.models if model.pred)]
    if any(relations.is_twin(column, other) for other in used):
        return "twin"
    if role == "score":
        return "score" if column.is_numeric else "type"
    return "outranked" if relations.fits(truth, column) else "unlike"
