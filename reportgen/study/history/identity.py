"""Which reported results a compared model repeats. They are known by their predictions, not their names."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Run
from reportgen.study import standing
from reportgen.study.history.releases import Entry, oldest_first, run_order, time_of


class Reports:
    """Every reported result, for looking up the models of a comparison."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = oldest_first(entries)
        self._first_runs = {(entry.model, entry.run.label): entry.run for entry in reversed(self._entries)}

    def repeated_by(self, compared: Sequence[Entry]) -> dict[Entry, list[Entry]]:
        """Returns the reports that each model of one comparison repeats: at most one of each name."""
        matches = {entry: with_same_predictions(entry, self._entries) for entry in compared}
        # Two models can make equally many mistakes of each kind, so a recorded link goes before a match.
        linked = {entry: _linked_reports(entry, reports) for entry, reports in matches.items()}
        taken = {report for reports in linked.values() for report in reports}
        free = {entry: [report for report in matches[entry] if report not in taken] for entry in compared}
        return {entry: self._closest(entry, linked[entry] or free[entry]) for entry in compared}

    def is_new_release(self, compared: Entry, repeated: Sequence[Entry]) -> bool:
        """Returns whether a compared model is a further release of the reported model whose name it has.

        It is if it repeats none of that model's reports, or only a superseded one and under another --run.
        """
        starts = [self._release_start(report) for report in self._entries if report.model == compared.model]
        report = next((report for report in repeated if report.model == compared.model), None)
        if report is None:
            return bool(starts)
        return compared.run.label not in ("", report.run.label) and self._release_start(report) < max(starts)

    def _closest(self, compared: Entry, reports: Sequence[Entry]) -> list[Entry]:
        """Returns one report of each model: of the comparison's own run, or else its latest by then."""
        run = compared.run

        def closeness(report: Entry) -> tuple[object, ...]:
            is_named = bool(run.label) and report.run.label == run.label
            start = self._release_start(report)
            is_earlier = start[0] <= time_of(run)
            return _same_run(report.run, run), is_named, is_earlier, start, report.run.dataset == run.dataset

        return list({report.model: report for report in sorted(reports, key=closeness)}.values())

    def _release_start(self, report: Entry) -> tuple[datetime, str]:
        """Returns the time and label of the first report of this one's release."""
        label = report.run.label
        return run_order(self._first_runs[report.model, label] if label else report.run)


def _linked_reports(compared: Entry, reports: Sequence[Entry]) -> list[Entry]:
    """Returns those of the reports that have this model's name, or else its run or input."""
    namesakes = [report for report in reports if report.model == compared.model]
    return namesakes or [
        report
        for report in reports
        if _same_run(report.run, compared.run) or _same_input(report.evaluation, compared.evaluation)
    ]


def with_same_predictions(entry: Entry, others: Sequence[Entry]) -> list[Entry]:
    return [other for other in others if same_predictions(other.evaluation, entry.evaluation)]


def same_predictions(one: Evaluation, other: Evaluation) -> bool:
    """Returns whether two results have one input or fingerprint or, lacking that, equal figures."""
    if _same_input(one, other):
        return True
    first, second = (result.source.predictions if result.source else {} for result in (one, other))
    kind = next((kind for kind in first if kind in second), None)
    return first[kind] == second[kind] if kind else same_figures(one, other)


def same_figures(one: Evaluation, other: Evaluation) -> bool:
    """Returns whether two results have one test set, and equal values of the metrics that they share."""
    if standing.basis(one) != standing.basis(other):
        return False
    shared = one.metrics.keys() & other.metrics
    return all(one.metrics[key].value == other.metrics[key].value for key in shared)


def _same_input(one: Evaluation, other: Evaluation) -> bool:
    """Returns whether two results read their predictions from the same columns of the same table."""
    if not (one.source and other.source and one.source.files):
        return False
    if _table_identity(one) != _table_identity(other):
        return False
    first, second = one.source.columns, other.source.columns
    roles = [role for role in ("pred", "score") if role in first and role in second]
    # A confusion matrix has no columns.
    return all(first[role] == second[role] for role in roles) if roles else not (first or second)


def _table_identity(result: Evaluation) -> tuple[object, ...]:
    """Returns the files' hashes, the sheet, and the run's part of a long table."""
    assert result.source
    sheets = [note.params for note in result.source.notes if note.code == "sheet"]
    scenario = result.scenario if "scenario" in result.source.columns else {}
    return [file.sha256 for file in result.source.files], sheets, scenario


def _same_run(one: Run, other: Run) -> bool:
    """Returns whether two runs are equal but for what changes when a saved result is compared."""
    first, second = (replace(run, model="", reopened=False, first_format=None) for run in (one, other))
    return first == second
