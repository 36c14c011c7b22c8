"""What to read from one table."""

from dataclasses import dataclass, replace

from reportgen.reading.classes import matrix, naming
from reportgen.reading.formats.table import Table
from reportgen.reading.roles import multilabel_columns
from reportgen.reading.roles.finding import Roles, find_roles, find_truth
from reportgen.reading.roles.models import Model, score_slots
from reportgen.reading.values import joins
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


def plan_for(sample: Sample, truth: Sample | None, options: ReadingOrder, *, compare: bool) -> Plan:
    if options.multilabel:
        return Plan(*multilabel_columns.find_parts(sample, truth, options, compare=compare))
    if counted := matrix.matrix_in(sample.table, options):
        return matrix_plan(counted)
    if truth is None:
        return roles_plan(sample, find_roles(sample, options, None, compare=compare))
    if options.truth is None:
        joins.refuse_doubtful_header(sample.table, truth.table)
    column = find_truth(truth, options, sample)
    roles = find_roles(sample, options, list(map(truth.table.label, truth.values(column))), compare=compare)
    plan = roles_plan(sample, in_order_of(truth.table, roles))
    return replace(plan, truth_part=Part(truth, {TRUTH: Want(column, "label")}))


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
    if options.multilabel or plans[0].is_matrix or PADDING in naming.listed_labels(options):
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
