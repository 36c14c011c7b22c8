"""What to read from a table: its roles are found, and found again once its summary rows are out."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from reportgen.errors import InputError
from reportgen.reading import names
from reportgen.reading.extracting import ExtractedScan
from reportgen.reading.formats.table import FrameTable
from reportgen.reading.roles import refusals
from reportgen.reading.roles.finding import find_plan
from reportgen.reading.roles.models import Plan
from reportgen.reading.summaries import marked_tail, summary_rows
from reportgen.reading.values.scan import FirstRows, Scan, SomeRows
from reportgen.settings.reading import ReadOptions

# From the scans of the predictions and of any truth file.
Planner = Callable[[Scan, Scan | None], Plan]
_WIDEST_REHEARSED = 200  # in a wider table, planning twice costs more than reading twice


def plan_of_table(scan: Scan, truth: Scan | None, options: ReadOptions, *, compare: bool) -> Plan:
    """Returns the plan for all the rows of a table but those that sum up the others."""
    if scan.table.is_matrix:
        return find_plan(scan, None, options, compare=compare)
    planner = partial(_plan_with_answers, options=options, compare=compare)
    try:
        _read_ahead(planner, scan, truth)
    except InputError as fault:
        has_roles = any(names.parse(name).role in ("truth", "pred") for name in scan.header)
        raise (None if has_roles else refusals.other_kind(scan.table)) or fault from None
    scans = [scan, truth] if truth else [scan]

    def plan_without(rows: list[list[int]]) -> Plan:
        kept = [
            SomeRows(one, left_out) if left_out else one for one, left_out in zip(scans, rows, strict=True)
        ]
        return planner(kept[0], kept[1] if truth else None)

    # Closing rows such as `Total` may hide what the columns hold, so the first plan goes without them.
    assumed = [marked_tail(one) for one in scans]
    try:
        plan = plan_without(assumed)
    except InputError:
        if not any(assumed):
            raise
        assumed = [[] for _ in scans]
        plan = plan_without(assumed)
    parts = zip(plan.dataset.parts, scans, strict=True)
    summaries = [summary_rows(part, one, options.summary_rows) for part, one in parts]
    if (left_out := [summary.rows for summary in summaries]) != assumed:
        plan = plan_without(left_out)
    remarks = [remark for one in scans for remark in one.layout.remarks]
    if marks := [*(name for summary in summaries for name in summary.names), *remarks]:
        plan.dataset.part.log.note("footer_rows", rows=marks[:20])
    return plan


def extracted_plan(
    planner: Callable[[Scan], Plan], scan: Scan, replies: Collection[int], option: str
) -> Plan:
    """Returns the planner's plan for the scan, with `--extract` applied to the columns of replies."""
    extracted = ExtractedScan(scan, sorted(replies), option)
    plan = planner(extracted)
    extracted.report_to(plan.dataset.part.log)
    return plan


def _plan_with_answers(scan: Scan, truth_scan: Scan | None, options: ReadOptions, *, compare: bool) -> Plan:
    """Returns the plan for the table, with the answers of `--extract` in place of its replies."""
    planner = partial(find_plan, truth_scan=truth_scan, options=options, compare=compare)
    if options.extract is None:
        return planner(scan)
    # Roles are judged by the answers, so the columns of replies are first told by their names alone.
    replies = {scan.table.require(name, "pred") for name in options.pred} or _named_as_replies(scan, options)
    plan = extracted_plan(planner, scan, replies, options.extract)
    predictions = {model.pred.position for model in plan.models if model.pred}
    if predictions != replies and not options.multilabel:
        plan = extracted_plan(planner, scan, predictions, options.extract)
    return plan


def _named_as_replies(scan: Scan, options: ReadOptions) -> set[int]:
    """Returns the positions of the columns whose headings are those of a model's output."""
    truth = scan.table.find(options.truth) if options.truth and not options.truth_file else None
    outputs = (at for at, name in enumerate(scan.header) if names.parse(name).role in ("pred", "model"))
    return {position for position in outputs if position != truth}


def _read_ahead(planner: Planner, scan: Scan, truth: Scan | None) -> None:
    """Reads, in one pass, the columns that a plan for the first rows uses. It decides nothing."""
    scans = [one for one in (scan, truth) if one and not one.loaded]
    wanted = {one: [c for c, name in enumerate(one.header) if _is_nominated(name)] for one in scans}
    is_in_memory = isinstance(scan.table, FrameTable) and not scan.table.is_lazy
    has_unnamed = any(len(wanted[one]) < len(one.header) <= _WIDEST_REHEARSED for one in scans)
    if has_unnamed and not (is_in_memory or scan.table.sheet):
        first = {one: FirstRows(one) for one in (scan, truth) if one}
        with suppress(InputError):
            planner(first[scan], truth and first[truth]).dataset.read_columns()
            wanted = {one: [] for one in scans}
        wanted = {one: [*wanted[one], *first[one].loaded] for one in scans}
    for one in scans:
        one.load(wanted[one] or [0])


def _is_nominated(name: str) -> bool:
    return bool(names.parse(name).role or names.class_readings(name))
