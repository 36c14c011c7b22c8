import json
import random
from pathlib import Path

import jiwer
import numpy as np
import polars as pl
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

import reportgen
from tests.findings.text_pairs import sentences

EXAMPLE = Path(__file__).parents[3] / "examples" / "summaries.csv"
REFERENCES, ANSWERS = sentences(0), sentences(1)


def values(result):
    return {key: estimate.value for key, estimate in result.data.metrics.items()}


def untidy(seed):
    rng = random.Random(seed)
    words = [
        "a",
        "The",
        "the",
        "cat,",
        "it's",
        "3.5",
        "x-y",
        "sat.",
        "(on)",
        "mat",
        "3.",
        ".5",
        "1,",
        "2-",
        "&amp;",
        "a.,b",
    ]
    return [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(80)]


def test_metrics_equal_the_libraries():
    references, answers = untidy(0), ["", *untidy(1)[1:]]
    result = reportgen.evaluate(references, answers, task="text")
    words, scorer = jiwer.process_words(references, answers), RougeScorer(["rouge1", "rouge2", "rougeL"])
    rouge = [scorer.score(*pair) for pair in zip(references, answers, strict=True)]
    expected = {
        "wer": words.wer,
        "cer": jiwer.cer(references, answers),
        "bleu": sacrebleu.corpus_bleu(answers, [references]).score / 100,
        "chrf": sacrebleu.corpus_chrf(answers, [references]).score / 100,
    } | {f"rouge_{n.lower()}": np.mean([row[f"rouge{n}"].fmeasure for row in rouge]) for n in "12L"}
    assert {key: values(result)[key] for key in expected} == pytest.approx(expected)
    assert result.data.overview.sums["wer"][:3] == (words.substitutions, words.deletions, words.insertions)


def test_bleu_splits_at_line_breaks_and_tabs_as_sacrebleu_does():
    rng = random.Random(0)
    pieces = ["a", "b", "1", ".", ",", "-", " ", " ", "\n", "\t", "\xa0", "&quot;", "<skipped>"]
    references, answers = ([f"a{''.join(rng.choices(pieces, k=30))}1." for _ in range(200)] for _ in "ra")
    expected = sacrebleu.corpus_bleu(answers, [references])
    sums = reportgen.evaluate(references, answers, task="text").data.overview.sums["bleu"]
    assert sums == (expected.sys_len, expected.ref_len, *expected.counts, *expected.totals)


@pytest.mark.parametrize("layout", ["columns", "lists", "printed"])
def test_several_references(layout):
    first, second, answers = untidy(0), untidy(2), untidy(1)
    pairs = list(map(list, zip(first, second, strict=True)))
    columns = {
        "columns": {"ref1": first, "ref2": second},
        "lists": {"references": pairs},
        "printed": {"references": list(map(str, pairs))},
    }[layout]
    got = values(reportgen.evaluate(pl.DataFrame(columns | {"hypothesis": answers}), task="text"))
    assert got["bleu"] == pytest.approx(sacrebleu.corpus_bleu(answers, [first, second]).score / 100)
    assert got["chrf"] == pytest.approx(sacrebleu.corpus_chrf(answers, [first, second]).score / 100)


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("我爱北京", "我爱南京"),
        ("это наш старый дом", "Это наш новый дом"),
        ("यह मेरी किताब है", "यह तेरी किताब है"),
    ],
)
def test_any_script(reference, answer):
    got = values(reportgen.evaluate([reference] * 2, [answer] * 2, task="text"))
    assert got["rouge_l"] == got["token_f1"] == 0.75


@pytest.mark.parametrize(
    ("truth", "pred"),
    [
        ("reference", "prediction"),
        ("ground_truth", "answer"),
        ("answer", "response"),
        ("transcript", "hypothesis"),
        ("expected_output", "actual_output"),
        ("y_true", "y_pred"),
    ],
)
def test_sentences_are_read_as_text(truth, pred):
    result = reportgen.evaluate(pl.DataFrame({pred: ANSWERS, truth: REFERENCES}))
    assert result.data.source.columns == {"truth": (truth,), "pred": (pred,)}
    assert result.data.task == "text"


def test_lm_eval_samples(tmp_path):
    records = [
        {
            "doc_id": at,
            "doc": {"answer": text},
            "target": text,
            "resps": [["raw"]],
            "filtered_resps": [ANSWERS[at]],
        }
        | {"target_hash": "ab", "exact_match": at % 2}
        for at, text in enumerate(REFERENCES)
    ]
    (tmp_path / "samples.jsonl").write_text("\n".join(map(json.dumps, records)))
    got = values(reportgen.evaluate(tmp_path / "samples.jsonl", measure="exact_match"))
    assert got["wer"] == pytest.approx(jiwer.wer(REFERENCES, ANSWERS))
    assert (got["exact_match"], got["mean_exact_match"]) == (0, 0.5)


def test_labels_beside_text_stay_classes_and_take_a_measure():
    frame = pl.DataFrame({"text": REFERENCES, "label": ["a", "b"] * 30, "prediction": ["a", "b", "b"] * 20})
    result = reportgen.evaluate(frame.with_columns(ms=pl.int_range(60)), measure="ms:lower")
    assert (result.data.task, values(result)["ms"]) == ("classification", 29.5)


def test_measures_need_no_references(tmp_path):
    frame = pl.DataFrame(
        {"question": REFERENCES, "response": ANSWERS, "verdict": ["pass", "pass", "fail"] * 20}
    )
    result = reportgen.evaluate(frame, measure="verdict", require="verdict>=70%")
    assert values(result) == {"verdict": pytest.approx(2 / 3)}
    assert not result.passed
    result.save(tmp_path / "report.md")


def test_a_long_text_is_refused():
    with pytest.raises(reportgen.InputError, match="50,000"):
        reportgen.evaluate(["a", "b"], ["a", "b" * 50_001], task="text")


@pytest.mark.parametrize(
    ("references", "answers", "code"),
    [
        ([["a"] * 1001, ["b"]], ["a", "b"], "many_references"),
        (["a", "b"], [["a", "c"], ["b"]], "several_answers"),
    ],
)
def test_lists_that_cannot_be_scored_are_refused(references, answers, code):
    with pytest.raises(reportgen.InputError) as caught:
        reportgen.evaluate(pl.DataFrame({"reference": references, "response": answers}), task="text")
    assert caught.value.code == f"text.errors.{code}"


def test_a_chapter_gives_the_metrics_that_suit_its_texts(tmp_path):
    for profile in ("thesis", "paper"):
        reportgen.evaluate(REFERENCES, ANSWERS, profile=profile).save(tmp_path / "report.md")
        text = (tmp_path / "report.md").read_text()
        assert "ROUGE-2" in text and "Exact match" not in text


@pytest.mark.parametrize("profile", ["standard", "audit", "thesis", "paper", "brief"])
def test_a_report_holds_no_text(profile, tmp_path):
    result = reportgen.evaluate(
        EXAMPLE, by="channel", measure="judge", slices=True, profile=profile, lang="id"
    )
    assert {"group_worse", "weak_slice"} <= {finding.code for finding in result.findings}
    for name in ("report.html", "result.json"):
        result.save(tmp_path / name)
        assert "spare parts" not in (tmp_path / name).read_text()


def test_mistakes_stay_text_and_the_result_verifies(tmp_path):
    pl.DataFrame(
        {"reference": REFERENCES, "response": ["<i>x</i>", *ANSWERS[1:]], "judge": range(60)}
    ).write_csv(tmp_path / "in.csv")
    result = reportgen.evaluate(tmp_path / "in.csv", mistakes=60, measure="judge")
    result.save(tmp_path / "report.html")
    result.save(tmp_path / "result.json")
    assert "&lt;i&gt;x" in (tmp_path / "report.html").read_text()
    assert reportgen.verify(tmp_path / "result.json", tmp_path / "in.csv")


def test_a_paired_comparison(tmp_path):
    result = reportgen.compare(REFERENCES, {"old": ANSWERS, "new": REFERENCES[:20] + ANSWERS[20:]})
    assert (result.data.metric, result.data.pairs[0].verdict.better) == ("rouge_l", "new")
    result.save(tmp_path / "report.html")
    assert "tok:13a" in (tmp_path / "report.html").read_text()
