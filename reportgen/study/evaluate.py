"""Everything about one model, whatever its task."""

from msgspec.structs import replace

from reportgen.contract.checks import Case, findings_of
from reportgen.contract.registry import register_metrics, task_of
from reportgen.contract.rows import ColumnData, Rows, design_of
from reportgen.results.evaluation import Evaluated, RowScored
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.checks import CHECKS
from reportgen.study.computing import computed_metrics, with_computed_metrics
from reportgen.study.drift.features import CHECKS as DRIFT_CHECKS
from reportgen.study.drift.features import drift_of
from reportgen.study.dropped import with_dropped_rows
from reportgen.study.folds import repeats_of, summarise, unseen_repeats
from reportgen.study.gates import Baseline, check_gates, parse_gates
from reportgen.study.groups import disparities
from reportgen.study.parts import measure_by
from reportgen.study.periods.timeline import CHECKS as PERIOD_CHECKS
from reportgen.study.periods.timeline import column_of, split_references, timeline_of
from reportgen.study.pooling import protected_calendar, protected_folds, withheld
from reportgen.study.row_scores import with_worst_rows
from reportgen.study.samples import settled, summary_of
from reportgen.study.slices.finding import CHECKS as SLICE_CHECKS
from reportgen.study.slices.finding import weak_slices


def evaluate_predictions(
    given: Rows[Evaluated], options: AnalysisSettings, baseline: Baseline | None = None
) -> Evaluated:
    """Returns a model's full result, with its parts, findings and gates.

    The figures at the top are those of the headline sample, and with folds of all their rows together.
    """
    custom = [metric for metric in computed_metrics(given) if metric.is_custom]
    register_metrics(custom)
    task, gates = task_of(given), parse_gates(options.require, ("diff",) if baseline else ())
    whole, rows = settled(given, options)
    first_periods, options = split_references(rows, options)
    repeats = repeats_of(rows)
    unseen = unseen_repeats(rows, repeats)
    design = design_of(rows, unseen)
    result: Evaluated = (task.measure_in_full or task.measure)(rows, design, options)
    result = with_computed_metrics(result, rows, design, options.seed)
    result = replace(result, custom_metrics={metric.key: metric.description() for metric in custom})
    result = _with_groups(replace(result, source=rows.source), rows, options, unseen)
    if rows.fold:
        folds, averaged = protected_folds(rows, measure_by(rows, rows.fold, options), options.min_group)
        result = replace(result, folds=folds, fold_summary=summarise(averaged, repeats))
    if whole.samples:
        samples = _withholding_small_parts(measure_by(whole, whole.samples.column, options, unseen), options)
        result = replace(result, samples=samples, sample_summary=summary_of(whole, samples))
    calendar = None
    if rows.dates and rows.dates.asked:
        calendar = protected_calendar(rows, options.min_group)
        periods = measure_by(rows, column_of(rows, calendar), options, unseen)
        timeline = timeline_of(rows, calendar, result, periods, first_periods)
        result = replace(result, periods=periods, timeline=timeline)
    result = replace(result, drift=drift_of(given, rows, calendar, result, unseen, options.min_group))
    period_codes = calendar.codes if calendar else None
    if rows.features is not None and (failures := task.monitoring.failures(rows)):
        slices, search = weak_slices(rows, failures, options, period_codes)
        result = replace(result, slices=slices, slice_search=search)
    if isinstance(result, RowScored) and isinstance(rows, ColumnData):
        result = with_worst_rows(result, rows, options, period_codes)
    if "answered" in result.metrics:
        result = replace(result, metrics=result.metrics | {"answered": with_dropped_rows(result)})
    findings = findings_of(
        Case(result, rows, options),
        [*CHECKS, *PERIOD_CHECKS, *SLICE_CHECKS, *DRIFT_CHECKS, *task.checks],
    )
    return replace(result, findings=findings, gates=check_gates(result, gates, baseline))


def _with_groups(
    result: Evaluated, rows: Rows[Evaluated], options: AnalysisSettings, repeats: float
) -> Evaluated:
    """Returns the result with the groups of each column, and their disparities."""
    groups, grades = {}, {}
    for column in rows.groups:
        groups[column.name] = members = measure_by(rows, column, options, repeats)
        if graded := task_of(rows).groups.graded(rows, column, members):
            order, grades[column.name] = graded
            groups[column.name] = {name: members[name] for name in order}
    return replace(result, groups=groups, disparities=disparities(result, groups, options, grades))


def _withholding_small_parts(parts: dict[str, Evaluated], options: AnalysisSettings) -> dict[str, Evaluated]:
    return {name: withheld(part) if part.n < options.min_group else part for name, part in parts.items()}
