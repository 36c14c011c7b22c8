"""Whether a table holds free text, and which of its columns are references and answers."""

import re
from typing import Literal

import polars as pl

from reportgen.contract.measures import measured_column
from reportgen.errors import InputError, Question, Reading
from reportgen.reading import cells, names
from reportgen.reading.classes.naming import are_tags
from reportgen.reading.readers import class_option
from reportgen.reading.roles.models import Model, Plan, model_specs
from reportgen.reading.roles.predictions import settled_models
from reportgen.reading.roles.search import MOST_TRIED, Columns, Confirmation, Search, TaskRoles, reading
from reportgen.reading.roles.side_columns import folds_and_samples
from reportgen.reading.roles.stacked import ask_if_stacked
from reportgen.reading.roles.truth import outside_truth
from reportgen.reading.values.data import TRUTH, ColumnRole, ColumnSpec
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile, loaded

Evidence = Literal["labels", "unclear", "text"]
_SENTENCE_WORDS = 5
_UNSPACED_SENTENCE = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{8}"
_MANY_STRAY_ANSWERS = 200
_FEWEST_TO_ASK = 5


class TextRoles(TaskRoles):
    name, kind = "text", "text"

    def plan_by_layout(self) -> Plan | None:
        search = self.search
        columns = _text_columns(search)
        if columns is None:
            return None
        references, answers = columns
        search.take(references)
        models = settled_models(search, [Model(c.name, c) for c in answers] or [Model("", None)])
        measures = search.listed(*map(measured_column, search.options.measure))
        ask_if_stacked(search, (references or _questions(search) or measures or search.columns)[0], self.kind)
        return self._plan(references, models)

    def last_question(self) -> Question | None:
        """Returns which unnamed sentences are the answers, or else which grades are to be reported."""
        search = self.search
        worded = (c for c in search.columns[:MOST_TRIED] if not cells.all_numbers(c.first_values))
        sentences = [column for column in loaded(worded) if _holds_sentences(column)]
        references = [column for column in sentences if _part_of(column.heading) == "reference"]
        unnamed = [column for column in sentences if _is_unnamed(column.heading)]
        if len(references) == 1 and unnamed:
            readings = [reading(truth=references[0], pred=[column]) for column in unnamed]
            return _confirmation(search, "answers", readings, unnamed)
        grades = [column for column in search.named(_names_a_grade) if _may_hold_grades(column)]
        if sentences and grades and not references:
            every = [grades] if len(grades) > 1 else []
            readings = [_as_measures(columns) for columns in [*every, *([one] for one in grades)]]
            return _confirmation(search, "measures", readings, grades)
        return None

    def claims(self, truth: ColumnProfile, predictions: Columns) -> bool:
        if class_option(self.search.options):
            return False
        if not predictions:
            # Sentences that seldom recur are no classes, so a score beside them is a grade.
            is_text = not (truth.is_numeric or truth.has_at_most(FEW_VALUES) or _recurs(truth))
            if is_text and (question := self.last_question()):
                raise question
            return False
        evidence = _evidence(truth, predictions[0])
        if evidence == "labels":
            return False
        if evidence == "text" and self.search.from_arrays:
            return True
        raise _text_or_labels(truth, predictions[0], named=not self.search.from_arrays)

    def plan(self, truth: ColumnProfile, models: list[Model]) -> Plan:
        return self._plan([truth], models)

    def _plan(self, references: Columns, models: list[Model]) -> Plan:
        """Returns the plan for these columns. Without references, the questions identify the test set."""
        specs = model_specs(models, "text")
        for index, column in enumerate(references):
            specs[ColumnRole("reference", index) if index else TRUTH] = ColumnSpec(column, "text")
        if not references:
            specs |= {
                ColumnRole("question"): ColumnSpec(column, "text") for column in _questions(self.search)
            }
        return self.search.plan(self.name, specs, models, folds_and_samples(self.search))


ROLES = TextRoles


def _evidence(truth: ColumnProfile, answer: ColumnProfile) -> Evidence:
    """Returns what the values show. Labels recur, and a classifier's wrong answers are other rows' labels."""
    if truth.is_numeric or not truth.filled or _holds_label_lists(truth, answer):
        return "labels"
    recur = _recurs(truth)
    are_sentences = _holds_sentences(truth)
    if truth.has_at_most(FEW_VALUES) and not are_sentences and not _is_all_different(truth):
        return "labels"
    true, given = (column.texts.str.strip_chars().str.to_lowercase().unique() for column in (truth, answer))
    strays = len(given.filter(~given.is_in(true.implode()) & (given != "")))
    if are_sentences and _holds_sentences(answer) and (not recur or strays >= len(true)):
        return "text"
    if recur:
        is_open = len(true) > FEW_VALUES and strays > min(len(true), _MANY_STRAY_ANSWERS)
        return "unclear" if is_open else "labels"
    return "unclear" if strays and not truth.is_date else "labels"


def _is_all_different(column: ColumnProfile) -> bool:
    return column.is_unique and column.filled >= _FEWEST_TO_ASK


def _holds_sentences(column: ColumnProfile) -> bool:
    """Returns whether most of its different values are several words long."""
    texts = column.stored.values.cast(pl.String) if column.stored.values.dtype == pl.String else column.texts
    texts = texts.filter(texts != "").unique()
    is_sentence = (texts.str.count_matches(r"\S+") >= _SENTENCE_WORDS) | texts.str.contains(
        _UNSPACED_SENTENCE
    )
    return 2 * is_sentence.sum() > len(texts)


def _holds_label_lists(truth: ColumnProfile, answer: ColumnProfile) -> bool:
    """Returns whether they are the tags of a sequence, or the labels of multilabel data."""
    if are_tags(set(re.findall(r"[\w.$-]+", " ".join(truth.first_values)))):
        return True
    written = "".join(answer.first_values)
    separators = sum(map(written.count, f",;|{cells.ITEM_SEPARATOR}"))
    return separators > written.count(" ") / 2 and separators > len(answer.first_values) / 10


def _text_or_labels(truth: ColumnProfile, answer: ColumnProfile, *, named: bool) -> Question:
    """Returns the question of the task. With `named`, the reading as text names its columns."""
    as_text = reading(truth=truth, pred=[answer])
    options = {"task": "text", **(as_text.options if named else {})}
    readings = [Reading(options, as_text.examples), Reading({"task": "classification"})]
    return Question("text.questions.task", readings, file=truth.scan.file, column=truth.name)


def _confirmation(search: Search, code: str, readings: list[Reading], columns: Columns) -> Question:
    """Returns a question about these columns, each of whose readings is as text."""
    as_text = [one._replace(options={"task": "text", **one.options}) for one in readings]
    named = cells.some(column.name for column in columns)
    question = Confirmation(f"text.questions.{code}", as_text, file=search.table.file, columns=named)
    question.otherwise = _no_columns(search, has_references=code == "answers")
    return question


def _is_unnamed(name: str) -> bool:
    return not (_part_of(name) or names.mentions(name, "about_text", "question", "id"))


def _names_a_grade(name: str) -> bool:
    return names.parse(name).role == "score" or names.mentions(name, "grade", "judgement")


def _may_hold_grades(column: ColumnProfile) -> bool:
    """Returns whether it holds numbers, or two values as pass and fail are."""
    return column.filled > 0 and (column.is_numeric or column.distinct == 2)


def _as_measures(columns: Columns) -> Reading:
    """Returns the reading of these columns as measures, without the rows that a judge failed to grade."""
    measures = reading(measure=columns)
    if all(column.filled == column.scan.height for column in columns):
        return measures
    return measures._replace(options={**measures.options, "drop_incomplete": True})


def _ask_about_numbers(search: Search, reference: ColumnProfile, answer: ColumnProfile) -> None:
    """Raises a question about numbers that answer questions: they may be to match, or to come near to."""
    headings = f"{reference.heading} {answer.heading}"
    if not (reference.is_numeric and names.mentions(headings, "reference_or_answer")) or _recurs(reference):
        return
    if any(map(_holds_sentences, _questions(search))):
        named = reading(truth=reference, pred=[answer])
        readings = [
            named._replace(options={"task": task, **named.options}) for task in ("text", "regression")
        ]
        raise Question("text.questions.numbers", readings, file=search.table.file, column=reference.name)


def _recurs(column: ColumnProfile) -> bool:
    """Returns whether a value stands in two rows or more on average, as labels do."""
    return 2 * column.distinct <= column.filled


def _text_columns(search: Search) -> tuple[Columns, Columns] | None:
    """Returns the references and the answers; or None for a table that is not shown to hold text."""
    options = search.options
    is_asked = options.task == "text"
    if search.table.is_matrix or (class_option(options) and not is_asked):
        return None
    references, answers = _nominees(search)
    if not references and options.measure and (is_asked or not search.named(_names_a_target)):
        return [], answers if len(answers) == 1 else []
    if not (references and answers):
        if is_asked:
            raise _no_columns(search, has_references=bool(references))
        return None
    if not is_asked and not _is_text(search, references, answers):
        _ask_about_numbers(search, references[0], answers[0])
        return None
    if len({_without_digits(column) for column in references}) > 1 and options.truth is None:
        raise search.question("truth", [reading(truth=column) for column in references], references)
    return references, answers


def _names_a_target(name: str) -> bool:
    """Returns whether a name is like `Predicted_Price`, whose truth may be `Price`."""
    return names.mentions(name, "pred", "forecast") and bool(names.parse(name).rest)


def _is_text(search: Search, references: Columns, answers: Columns) -> bool:
    """Returns whether every nominee holds text. Raises a question where they may as well be labels."""
    # A model that failed gives one reply throughout, which shows nothing about the task.
    answers = [column for column in answers if not column.has_at_most(1)]
    if not answers:
        is_named = _part_of(references[0].heading) == "reference" or search.options.truth is not None
        other_truths = [column for column in search.named_as("truth", "weak") if column not in references]
        return is_named and _holds_sentences(references[0]) and not other_truths
    # A review beside its predicted class is no reference, whatever its name.
    if any(column.is_numeric or (column.has_at_most(FEW_VALUES) and _recurs(column)) for column in answers):
        return False
    if not any(map(str.isalpha, "".join(references[0].first_values))):  # such as durations
        return False
    evidence = {_evidence(column, answers[0]) for column in references}
    if "labels" in evidence:
        return False
    is_generic = search.options.truth is None and names.consists_of(references[0].heading, "any_text")
    if is_generic and evidence != {"text"}:
        return False
    has_text_names = any(names.mentions(column.heading, "of_text") for column in search.columns)
    is_text = evidence == {"text"} or (has_text_names and not _recurs(references[0]))
    if is_generic or not is_text:
        raise _text_or_labels(references[0], answers[0], named=is_generic)
    return True


def _nominees(search: Search) -> tuple[Columns, Columns]:
    """Returns the columns of the surest names. One such as `answer` takes whichever part is left open."""
    outside = outside_truth(search)
    references = [outside] if outside else _given_references(search)
    for column in references:
        search.refuse_as_output(column)

    def named(part: str) -> Columns:
        columns = [c for c in search.named(lambda name: _part_of(name) == part) if c not in references]
        return [column for column in columns if not column.is_numeric] or columns

    answers = search.given_predictions or named("filtered") or named("answer")
    references = references or named("reference")
    if references and not answers:
        answers = named("either")
    if answers and not references:
        references = named("either")
    if outside and not answers:
        answers = [column for column in search.free if not column.is_id][:2]
        answers = answers if len(answers) == 1 else []
    return references, answers


def _given_references(search: Search) -> Columns:
    """Returns the columns of `--truth`, in which `a,b` is two unless one has that name."""
    entry = search.options.truth
    if not entry:
        return []
    is_one = search.table.find(entry) is not None or search.options.task != "text"
    return [search.column(name.strip(), "truth") for name in ([entry] if is_one else entry.split(","))]


def _part_of(name: str) -> str:
    """Returns the part that a heading names, or nothing."""
    role = names.parse(name).role
    if role == "score" or names.mentions(name, "about_text", "question", "id"):
        return ""
    if names.compact(name) == "filteredresps":  # lm-eval's answers, beside the raw ones in `resps`
        return "filtered"
    if names.compact(name) == "actualoutput" or role == "pred":  # DeepEval's, beside `expected_output`
        return "answer"
    if role == "truth" or names.mentions(name, "reference"):
        return "reference"
    is_models = names.mentions(name, "model") and names.mentions(name, "reference_or_answer")
    if names.mentions(name, "answer") or is_models:
        return "answer"
    return "either" if role == "weak" or names.mentions(name, "reference_or_answer") else ""


def _without_digits(column: ColumnProfile) -> names.Words:
    return tuple(word for word in names.without_numbers(column.heading) if len(word) > 1)


def _no_columns(search: Search, *, has_references: bool) -> InputError:
    code = "no_answers" if has_references else "no_references"
    return InputError(f"text.errors.{code}", file=search.table.file, columns=search.table.described())


def _questions(search: Search) -> Columns:
    return search.named(lambda name: names.says_only(name, "question"))[:1]
