"""What to read from one table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from reportgen.errors import InputError
from reportgen.reading.classes import matrix, naming
from reportgen.reading.formats.table import Kind, Table
from reportgen.reading.roles import multilabel_columns
from reportgen.reading.roles.finding import Roles, find_roles, find_truth
from reportgen.reading.roles.models import Model, score_slots
from reportgen.reading.roles.quantity_columns import quantity_columns
from reportgen.reading.roles.refusals import column_argument
from reportgen.reading.roles.search import Search
from reportgen.reading.roles.stacked import refuse_stacked
from reportgen.reading.values import amounts, joins
from reportgen.reading.values.data import COUNT, TRUTH, Part, Slot, Want
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

PADDING = "-100"  # PyTorch's label for positions that count for nothing


@dataclass
class Plan:
    """It rests on the assumptions of its parts' samples, and is made again if a survey overturns one."""

    part: Part
    truth_part: Part | None
    models: list[Model]
    is_matrix: bool = False
    source: int = 0  # which of the given files or folders it comes from

    @property
    def holds_quantities(self) -> bool:
        return (self.truth_part or self.part).holds_quantities


def plan_for(sample: Sample, truth: Sample | None, options: ReadingOrder, *, compare: bool) -> Plan:
    if options.scenario and not compare:
        raise InputError("reading.errors.scenario_needs_compare")
    if options.period and not options.date:
        raise InputError("reading.errors.period_needs_date")
    if options.multilabel:
        return Plan(*multilabel_columns.find_parts(sample, truth, options, compare=compare))
    if counted := matrix.matrix_in(sample.table, options):
        return matrix_plan(counted)
    if truth and options.truth is None:
        joins.refuse_doubtful_header(sample.table, truth.table)
    outside = (truth, find_truth(truth, options, sample)) if truth else None
    search = Search(sample, options, None, compare)
    if found := quantity_columns(search, outside):
        column, preds = found
        if len(preds) > 1 and not compare:
            models, first = list(map(sample.name, preds)), column_argument(sample, preds[0])
            raise InputError(
                "reading.errors.several_regressions", file=sample.file, models=models, first=first
            )
        if truth is None:
            refuse_stacked(search, column, [one for one in search.free if one not in (column, *preds)])
        named = {sample.name(pred) if len(preds) > 1 else "": pred for pred in preds}
        return quantities_plan(truth or sample, column, sample, named, options)
    if outside is None:
        return roles_plan(sample, find_roles(sample, options, None, compare=compare))
    truth, column = outside
    roles = find_roles(sample, options, list(map(truth.table.label, truth.values(column))), compare=compare)
    plan = roles_plan(sample, in_order_of(truth.table, roles))
    return replace(plan, truth_part=Part(truth, {TRUTH: Want(column, "label")}))


def quantities_plan(
    holder: Sample, truth: int, sample: Sample, preds: Mapping[str, int], options: ReadingOrder
) -> Plan:
    """`holder` has the truth. The columns are read alike, since one may show the others' decimal mark."""
    places = [(holder, truth), *((sample, pred) for pred in preds.values())]
    kind: Kind = (
        "amount" if options.input_decimal or not all(_is_plain(*place) for place in places) else "number"
    )
    units = amounts.units_in(cell for own, column in places for cell in own.first(column)[:1])
    want = Want(truth, kind, unit="".join(units[:1]))
    wants = {Slot("pred", index): want._replace(column=pred) for index, pred in enumerate(preds.values())}
    models = [Model(name, pred, None) for name, pred in preds.items()]
    if holder is sample:
        return Plan(Part(sample, {TRUTH: want} | wants), None, models)
    return Plan(Part(sample, wants), Part(holder, {TRUTH: want}), models)


def _is_plain(sample: Sample, column: int) -> bool:
    def is_plain(cell: str) -> object:
        return re.fullmatch(r"[-+]?[0-9]*\.?[0-9]*", cell) or not amounts.is_amount(amounts.undressed(cell))

    return not _may_be_thousands(sample, column) and sample.all_values(column, is_plain)


def _may_be_thousands(sample: Sample, column: int) -> bool:
    """1.250 may be over a thousand between semicolons, or where the numbers without a point are like 987."""
    grouped = re.compile(r"0|-?[1-9][0-9]{0,2}(\.[0-9]{3})?").fullmatch
    if not sample.table.head or not all(map(grouped, sample.first(column))):
        return False
    values = list(filter(grouped, sample.values(column)))
    pointed = [abs(float(value)) for value in values if "." in value]
    whole = [abs(float(value)) for value in values if "." not in value]
    return bool(pointed) and (sample.table.separator == ";" or max(whole, default=0) >= max(100, *pointed))


def matrix_plan(table: Table) -> Plan:
    wants = {TRUTH: Want(0, "label"), Slot("pred"): Want(1, "label"), COUNT: Want(2, "count")}
    return Plan(Part(Sample(table), wants), None, [Model("", 1, None)], is_matrix=True)


def roles_plan(sample: Sample, roles: Roles) -> Plan:
    wants = {} if roles.truth is None else {TRUTH: Want(roles.truth, "label")}
    for index, model in enumerate(roles.models):
        if model.pred is not None:
            wants[Slot("pred", index)] = Want(model.pred, "label")
        if scores := model.scores:
            for slot, column in zip(score_slots(index, model), scores.columns, strict=True):
                wants[slot] = Want(column, "vector" if scores.width else "number", scores.width)
    if roles.count is not None:
        wants[COUNT] = Want(roles.count, "count")
    return Plan(Part(sample, wants, roles.log), None, roles.models)


def in_order_of(truth: Table, roles: Roles) -> Roles:
    """Unnamed scores follow the columns of a one-hot truth, which the model was trained on."""

    def ordered(model: Model) -> Model:
        scores = model.scores
        if not scores or scores.classes or (scores.width or len(scores.columns)) != len(truth.class_order):
            return model
        return replace(model, scores=replace(scores, classes=tuple(truth.class_order)))

    return replace(roles, models=list(map(ordered, roles.models)))


def ignored_labels(plans: list[Plan], options: ReadingOrder) -> frozenset[str]:
    """Those of --ignore; and -100 among whole numbers from 0 up, unless it is listed or predicted."""
    asked = frozenset(naming.spelled(label).casefold() for label in options.ignore)
    parts = [plan.truth_part or plan.part for plan in plans]
    if (
        options.multilabel
        or plans[0].holds_quantities
        or plans[0].is_matrix
        or PADDING in naming.listed_labels(options)
    ):
        return asked
    labels = {
        part.table.label(cell) for part in parts for cell in part.sample.values(part.wants[TRUTH].column)
    }
    if PADDING not in labels or not all(map(str.isdecimal, labels - {PADDING, *asked})):
        return asked
    return asked if any(map(_predicts_padding, plans)) else asked | {PADDING}


def _predicts_padding(plan: Plan) -> bool:
    sample, truth = plan.part.sample, plan.part.wants.get(TRUTH)
    preds = [model.pred for model in plan.models if model.pred is not None]
    return truth is not None and any(
        true != predicted == PADDING
        for pred in preds
        if PADDING in map(sample.table.label, sample.values(pred))
        for true, predicted in sample.crossed(truth.column, pred)
    )
