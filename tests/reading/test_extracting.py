"""Answers inside longer replies."""

import json
import re

import numpy as np
import polars as pl
import pytest

import reportgen
from reportgen.errors import InputError
from reportgen.reading.extracting import answers_in

RANDOM = np.random.default_rng(0)
CLASSES = ["billing", "log in", "refund"]
TRUTH = RANDOM.choice(CLASSES, 120).tolist()
ANSWERS = [label if RANDOM.random() < 0.8 else str(RANDOM.choice(CLASSES)) for label in TRUTH]
ACCURACY = np.mean(np.array(TRUTH) == ANSWERS)
WRAPPINGS = [
    "Let me see, case {number}.\nCategory: {answer}\nThanks.",
    '```json\n{{"reason": "case {number}", "label": "{answer}"}}\n```',
    "<think>{number}</think><answer>{answer}</answer>",
    "**Category:** {answer}",
    "The answer is {answer}. That was case {number}.",
    '{{"case": {number}, "result": {{"reason": "none", "label": "{answer}"}}}}',
    "{{'category': '{answer}', 'case': {number}}}",
]


def wrapped(wrapping, answers=ANSWERS):
    return [wrapping.format(number=number, answer=answer) for number, answer in enumerate(answers)]


def written(path, **columns):
    pl.DataFrame(columns).write_csv(path / "replies.csv")
    return path / "replies.csv"


def suggested(setting):
    return re.fullmatch(r'--extract "(.*)"', setting)[1]


@pytest.mark.parametrize(
    ("option", "reply", "answer"),
    [
        (r"Category: (\w+)", "Category: a\nCategory: b", "a"),
        (r"\d+", "about 42 or so", "42"),
        (r"A=(\w)|B=(\w)", "B=x", "x"),
        ("json:label", '{"other": {"label": "b"}, "label": "\\u00e9"}', "é"),
        ("json:other.label", '{"other": {"label": "b"}}', "b"),
        ("json:a.b", '{"a.b": 2.5}', "2.5"),
        ("json:final answer", 'Sure: {"final answer": true}.', "true"),
        ("json:label", '{"label": "cut', None),
        ("json:label", '{"label": null}', None),
        (r"^(a+)+$", "a" * 5000 + "b", None),  # a backtracking engine never ends
    ],
)
def test_the_answer_in_a_reply(option, reply, answer):
    assert answers_in(pl.Series([reply, None]), option).to_list() == [answer, None]


@pytest.mark.parametrize("heading", ["y_pred", "response"])
@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_the_refusal_names_an_option_that_works(tmp_path, wrapping, heading):
    file = written(tmp_path, y_true=TRUTH, **{heading: wrapped(wrapping)})
    with pytest.raises(InputError) as refusal:
        reportgen.evaluate(file)
    result = reportgen.evaluate(file, extract=suggested(refusal.value.params["setting"])).data
    assert result.metrics["accuracy"].value == pytest.approx(ACCURACY)


def test_the_finding_names_it_and_bare_answers_stay():
    replies = [json.dumps({"label": answer}) for answer in ANSWERS[:20]] + ANSWERS[20:]
    [finding] = [f for f in reportgen.evaluate(TRUTH, replies).data.findings if f.code == "invalid_answers"]
    assert finding.params["setting"] == '--extract "json:label"'
    result = reportgen.evaluate(TRUTH, replies, extract="json:label").data
    assert result.metrics["accuracy"].value == pytest.approx(ACCURACY)
    assert [note.params["rest"] for note in result.source.notes if "extracted" in note.code] == [100]


def test_no_option_is_named_for_replies_without_a_class():
    findings = reportgen.evaluate(TRUTH, ["Sorry: I cannot say"] * 20 + ANSWERS[20:]).data.findings
    assert ["setting" in f.params for f in findings if f.code == "invalid_answers"] == [False]


def test_quantities_are_extracted_before_the_task_is_judged(tmp_path):
    truth = np.round(RANDOM.normal(50, 9, 120), 1)
    file = written(tmp_path, y_true=truth, y_pred=wrapped("The answer is {answer}.", np.round(truth + 2, 1)))
    with pytest.raises(InputError) as refusal:
        reportgen.evaluate(file)
    result = reportgen.evaluate(file, extract=suggested(refusal.value.params["setting"])).data
    assert result.metrics["mae"].value == pytest.approx(2)


def test_only_predictions_are_extracted(tmp_path):
    file = written(tmp_path, y_true=TRUTH, y_pred=wrapped("= {answer}"), model=["a= b", "c= b"] * 60)
    assert list(reportgen.evaluate(file, extract="= (.+)", by="model").data.groups["model"]) == [
        "a= b",
        "c= b",
    ]


def test_a_model_with_bare_answers_is_compared_beside_one_with_replies():
    models = {"bare": ANSWERS, "wordy": wrapped(WRAPPINGS[0])}
    compared = reportgen.compare(TRUTH, models, extract="Category: (.+)").data
    assert [model.metrics["accuracy"].value for model in compared.models.values()] == [ACCURACY] * 2


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ("(", "bad_pattern"),
        (r"(?<=:)\w", "bad_pattern"),
        (r"(\w{999}){999}", "bad_pattern"),
        ("x(y)z", "no_match"),
    ],
)
def test_a_useless_pattern_is_refused(option, code):
    with pytest.raises(InputError) as refusal:
        reportgen.evaluate(TRUTH, ANSWERS, extract=option)
    assert refusal.value.code == f"answers.{code}"
