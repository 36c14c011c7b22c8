"""From data sets and their models' columns to `ClassificationData`."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.cells import some
from reportgen.reading.classes import naming
from reportgen.reading.classes.naming import pair_complement, pair_positive
from reportgen.reading.extracting import suggestion_for
from reportgen.reading.log import Log
from reportgen.reading.readers import LoadedPlans
from reportgen.reading.roles.models import Model, score_roles
from reportgen.reading.values.columns import Coded, recoded
from reportgen.reading.values.data import COUNT, TRUTH, ColumnRole, Loaded
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.joins import share_incomplete
from reportgen.reading.values.rows import SharedColumns
from reportgen.settings.reading import ReadOptions
from reportgen.stats.arrays import Codes, Floats
from reportgen.tasks.classification.data import ClassificationData, Scores
from reportgen.tasks.classification.reader import answers, class_scores, label_names
from reportgen.tasks.classification.reader.class_scores import RawScores
from reportgen.tasks.classification.reader.label_names import LabelColumn, Labels
from reportgen.tasks.classification.reader.lookalikes import follows_from_scores, refuse_second_header
from reportgen.tasks.classification.reader.scoring import Scoring


def assemble(datasets: LoadedPlans, options: ReadOptions, *, add_up: bool) -> list[ClassificationData]:
    """Returns the rows of every model of every data set, in order."""
    if options.score_kind and not any(model.scores for *_, models in datasets for model in models):
        raise InputError("reading.errors.kind_without_score", file=datasets[0][0].file)
    read = [_without_missing(*one, options) for one in datasets]
    share_incomplete(read)
    loaded = [
        SharedColumns(dataset, dataset.complete(one, add_up=add_up))
        for (dataset, *_), one in zip(datasets, read, strict=True)
    ]
    for rows in loaded:
        refuse_second_header(rows)
    settled = label_names.settle_labels(
        [_label_column(rows, TRUTH) for rows in loaded],
        [_label_column(rows, slot) for rows in loaded for slot in rows.loaded.data if slot.role == "pred"],
        options,
    )
    builders = [
        _ModelBuilder(rows, index, model, settled, options)
        for rows, (*_, models) in zip(loaded, datasets, strict=True)
        for index, model in enumerate(models)
    ]
    built = [builder.build() for builder in builders]
    # Where the positive class was inferred from a score, the first model to have one decides for all.
    agreed: dict[tuple[str, ...], int] = {}
    for predictions in built:
        if predictions.positive is not None:
            agreed.setdefault(predictions.classes, predictions.positive)
    return [
        model if agreed.get(model.classes) == model.positive else builder.build(agreed[model.classes])
        for builder, model in zip(builders, built, strict=True)
    ]


def _without_missing(
    dataset: Dataset, loaded: Loaded, models: Sequence[Model], options: ReadOptions
) -> Loaded:
    """Returns the columns, loaded again if all their labels together show that NA is no class."""
    predicted = {
        value for slot, column in loaded.data.items() if slot.role == "pred" for value in column.values
    }
    scored = {label for model in models if model.scores for label in model.scores.classes}
    truth = set(loaded.data[TRUTH].values)
    if missing := label_names.missing_values(truth, predicted | (scored & (truth | predicted)), options):
        loaded.data.clear()
        return dataset.load(missing)
    return loaded


def _label_column(rows: SharedColumns, slot: ColumnRole) -> LabelColumn:
    column = rows.dataset.column(slot)
    return LabelColumn(column.scan.file, column.name, rows.loaded.data[slot], rows.loaded.data.get(COUNT))


@dataclass
class _ModelBuilder:
    """Makes the rows of one model of a data set."""

    rows: SharedColumns
    index: int
    model: Model
    labels: Labels
    options: ReadOptions

    def build(self, agreed_positive: int | None = None) -> ClassificationData:
        """Returns the model's rows. `agreed_positive` is the positive class of those it is compared with."""
        rows, options, data = self.rows, self.options, self.rows.loaded.data
        sides = rows.sides
        log = rows.log + self.labels.log
        truth, pred = data[TRUTH], data.get(ColumnRole("pred", self.index))
        slots = score_roles(self.index, self.model)
        planned = self.model.scores
        raw = class_scores.raw_scores(rows, slots, planned.classes, asked=planned.asked) if planned else None
        invalid = self._invalid_answers(pred, raw)
        classes, named = self._classes(self._seen_classes(truth, pred, invalid, raw, log), raw, log)
        if options.low_is_positive and not (raw and len(raw.arrays) == 1 and len(classes) == 2):
            raise InputError("answers.low_needs_one_score", file=rows.dataset.file)
        positive = self._positive(classes, log)
        if agreed_positive is not None:
            positive = agreed_positive
            log.note("positive_shared", label=classes[positive])
        predicted = None if pred is None else self._codes(pred, [*classes, *invalid])
        scores, threshold = None, None
        if raw:
            scoring = Scoring(raw, classes, options, sides["counts"], log, positive, predicted)
            scores = self._scores(scoring, named)
            positive, predicted, threshold = scoring.positive, scoring.predicted, scoring.threshold
        if scores is None and options.threshold is not None:
            raise InputError("reading.errors.threshold_without_score", file=rows.dataset.file)
        if scores is None and predicted is None:
            raise InputError("reading.errors.scores_lacking", file=rows.dataset.file, labels=some(classes))
        if pred and threshold is None:
            answers.refuse_mostly_invalid(invalid, pred, self.labels, sides["counts"], rows.dataset.file)
            if not (raw and len(raw.arrays) > 1):  # or else the scores show what the classes are
                answers.refuse_other_names(truth, pred, self.labels, sides["counts"], rows.dataset.file)
        coded = self._codes(truth, classes)
        if pred is None and scores:
            self._ask_if_truth_is_prediction(coded, scores)
        used = [TRUTH] if pred is None or threshold is not None else [TRUTH, ColumnRole("pred", self.index)]
        columns: dict[str, tuple[str, ...]] = {slot.role: (rows.dataset.column_name(slot),) for slot in used}
        columns["score"] = tuple(raw.names) if raw and scores else ()
        return ClassificationData(
            classes=tuple(classes),
            truth=coded,
            predicted=predicted,
            scores=scores,
            positive=positive,
            invalid=tuple(invalid) if threshold is None else (),
            rescuing_option=self._rescuing_option() if invalid else "",
            name=self.model.name,
            source=rows.source(columns, threshold, rows.digest(truth, self.labels.names), log),
            findings=tuple(log.findings),
            **sides,
        )

    def _rescuing_option(self) -> str:
        """Returns the --extract that would make most invalid answers valid, or ""."""
        suggestion = self.model.pred and suggestion_for(self.rows.dataset.column(TRUTH), self.model.pred)
        return suggestion.setting if suggestion else ""

    def _ask_if_truth_is_prediction(self, truth: Codes, scores: Scores) -> None:
        """Asks about a `label` that the scores give on every row: it may be the model's own answer."""
        column = self.rows.dataset.column(TRUTH)
        is_weak = self.options.truth is None and names.parse(column.heading).role != "truth"
        if is_weak and not self.rows.dataset.truth_part and follows_from_scores(truth, scores):
            readings = [Reading({"truth": column.argument})]
            raise Question(
                "reading.questions.label_is_score", readings, file=column.scan.file, column=column.name
            )

    def _invalid_answers(self, pred: Coded | None, raw: RawScores | None) -> list[str]:
        # Whatever stands on an axis of a confusion matrix is a class.
        if pred is None or self.rows.dataset.part.scan.table.is_matrix:
            return []
        return sorted(answers.invalid_answers(self.labels.of(pred), self.labels, raw, self.options.positive))

    def _classes(
        self, seen: list[str], raw: RawScores | None, log: Log
    ) -> tuple[list[str], dict[str, Floats] | None]:
        """Returns all the classes, and the scores by class if their columns are named after them."""
        classes, named = seen, None
        if raw and raw.classes and not class_scores.is_numbered(raw, seen, self.labels.finder(seen)):
            named = class_scores.by_name(raw, seen, self.labels, log)
            classes = self.labels.in_order([*seen, *named])
        return self._ranked(classes) if self.options.ordered else classes, named

    def _codes(self, column: Coded, classes: Sequence[str]) -> Codes:
        """Returns each row's position among the classes."""
        code = {name: index for index, name in enumerate(classes)}
        return recoded(column.codes, [code[name] for name in self.labels.of(column)])

    def _seen_classes(
        self, truth: Coded, pred: Coded | None, invalid: list[str], raw: RawScores | None, log: Log
    ) -> list[str]:
        """Returns the classes that the rows hold, and any that the scores must be about."""
        true, predicted = set(self.labels.of(truth)), set(self.labels.of(pred) if pred else ()) - {""}
        classes = true | predicted
        listed = set(self.labels.listed.values())
        are_known = pair_positive(classes) or classes <= listed
        if predicted and true.isdisjoint(predicted) and not are_known:
            dataset = self.rows.dataset
            raise InputError(
                "reading.errors.other_labels",
                file=dataset.file,
                column=dataset.column_name(ColumnRole("pred", self.index)),
                truth=some(true),
                predicted=some(predicted),
            )
        classes, predicted = classes - set(invalid), predicted - set(invalid)
        if answers.is_shifted(true, predicted):
            log.finding("shifted_labels", "critical", truth=some(true), predicted=some(predicted))
        # Scores may be about classes that no row holds; --labels or a known pair names them.
        if raw and not raw.classes and len(classes | listed) == max(len(raw.arrays), 2):
            classes |= listed
        if len(classes) == 1:
            classes |= self._second_class(next(iter(classes)), scored=raw is not None and not raw.classes)
        return self.labels.in_order(classes)

    def _second_class(self, only: str, *, scored: bool) -> set[str]:
        """Returns the other class of a file that holds only one, if --positive or a known pair shows it."""
        asked = naming.spelled(self.options.positive or "")
        asked = self.labels.listed.get(asked, asked)
        if asked and (pair_positive({only, asked}) or asked in self.labels.listed.values()):
            return {asked}
        other = pair_complement(only)
        return {other} if other and (scored or asked) else set()

    def _ranked(self, classes: list[str]) -> list[str]:
        """Returns the classes under --ordered, with unseen ranks too. Words need the order of --labels."""
        listed = self.labels.listed.values()
        words = [name for name in classes if len(name) > 1 and not any(map(str.isdigit, name))]
        unranked = [name for name in classes if name not in listed] if listed else words
        if unranked and len(classes) > 2:
            raise InputError("reading.errors.need_order", labels=some(unranked))
        return classes if self.model.scores else self.labels.in_order([*classes, *listed])

    def _pair_positive(self, classes: Sequence[str], *, as_written: bool) -> int | None:
        """Returns the positive class of a known pair, by the classes' names or the values in the file.

        With `as_written`, the values that --labels renamed come first.
        """
        written = {value: name for value, name in self.labels.listed.items() if name in classes}
        lists_every_class = len(set(written.values())) == len(classes)
        by_value = written.get(pair_positive(written) or "") if lists_every_class else None
        by_name = pair_positive(classes)
        positive = (by_value or by_name) if as_written else (by_name or by_value)
        return None if positive is None else classes.index(positive)

    def _positive(self, classes: list[str], log: Log) -> int | None:
        """Returns the positive class by --positive or by a known pair, if there is one."""
        if self.options.positive is None:
            positive = self._pair_positive(classes, as_written=False)
            if positive is not None:
                log.note("positive_by_pair", label=classes[positive], other=classes[1 - positive])
            return positive
        name = self.labels.finder(classes).exactly(self.options.positive)
        if name is None:
            raise InputError(
                "reading.errors.unknown_positive", label=self.options.positive, labels=some(classes, 12)
            )
        log.note("positive_given", label=name)
        return classes.index(name)

    def _scores(self, scoring: Scoring, named: dict[str, Floats] | None) -> Scores | None:
        """Returns the scores of one column, of named columns or of unnamed ones; None if of no use."""
        raw, classes = scoring.raw, scoring.classes
        if named is None and len(raw.arrays) == 1:
            return scoring.lone(self.labels.finder(classes), self._pair_positive(classes, as_written=True))
        if named is None:
            column = self.rows.dataset.column(TRUTH)
            text = column.scan.table.is_text(column.position)
            named = class_scores.by_position(
                raw, classes, self.labels, scoring.predicted, scoring.log, text=text
            )
        if len(named) < 2:
            return None
        code = {name: index for index, name in enumerate(classes)}
        order = class_scores.sklearn_order(classes, self.labels)
        return scoring.per_class({code[name]: named[name] for name in order})
