"""Layouts of public files, with synthetic rows."""

import jiwer
import polars as pl
import pytest

import reportgen
from reportgen.errors import Question
from tests.findings.text_pairs import sentences

REFERENCES, ANSWERS, QUESTIONS = sentences(0), sentences(1), sentences(2)


def readings(table):
    with pytest.raises(Question) as caught:
        reportgen.evaluate(pl.DataFrame(table))
    return [reading.options for reading in caught.value.readings]


def test_a_model_that_always_failed_is_scored_too():
    table = {"ground_truth": REFERENCES, "a_transcript": ANSWERS, "b_transcript": ["[error]"] * 60}
    models = reportgen.compare(pl.DataFrame(table)).data.models.values()
    assert [model.metrics["wer"].value for model in models] == [jiwer.wer(REFERENCES, ANSWERS), 1]
    alone = reportgen.evaluate(pl.DataFrame(table).drop("a_transcript"))
    assert alone.data.metrics["wer"].value == 1


def test_a_constant_class_beside_a_text_stays_a_class():
    table = {"reference": REFERENCES, "label": ["a", "b"] * 30, "prediction": ["a"] * 60}
    assert reportgen.evaluate(pl.DataFrame(table), truth="label").data.task == "classification"


def test_token_ids_are_passed_over():
    ids = [[len(word) for word in text.split()] for text in REFERENCES]
    table = {"gt_ids": ids, "gt_text": REFERENCES, "pred_ids": ids, "pred_text": ANSWERS}
    columns = reportgen.evaluate(pl.DataFrame(table)).data.source.columns
    assert columns == {"truth": ("gt_text",), "pred": ("pred_text",)}


def test_answers_under_a_models_name_are_offered():
    table = {"tgt": REFERENCES, "src": QUESTIONS, "nllb": ANSWERS}
    assert readings(table) == [{"task": "text", "truth": "tgt", "pred": ["nllb"]}]


def test_grades_without_references_are_offered_as_measures():
    grades = {"context_precision": [0.5, 1.0, 0.0] * 20, "context_recall": [1.0, 0.25] * 30}
    table = {"user_input": QUESTIONS, "response": ANSWERS} | grades
    assert readings(table)[0] == {"task": "text", "measure": list(grades)}
    table["context_recall"] = [None, *grades["context_recall"][1:]]
    assert readings(table)[2] == {"task": "text", "measure": ["context_recall"], "drop_incomplete": True}


def test_numbers_that_answer_questions_may_be_matched():
    numbers = [7 * row**2 for row in range(60)]
    table = {"question": QUESTIONS, "correct_answer": numbers, "model_answer": [1, *numbers[1:]]}
    assert [options["task"] for options in readings(table)] == ["text", "regression"]


def test_a_score_beside_answers_alone_is_offered_as_a_measure():
    table = {"question": QUESTIONS, "selected_answer": ANSWERS, "score": [row / 97 for row in range(60)]}
    assert readings(table) == [{"task": "text", "measure": ["score"]}]
