"""Generated files must be read exactly; mangled ones may be refused, but only with a message."""

import csv
import gzip
import io
import os
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from tests.reading.views import pairs, said, scores

ROUNDS = int(os.environ.get("REPORTGEN_FUZZ_ROUNDS", "60"))
LABELS = [
    ["0", "1"],
    ["Ya", "Tidak"],
    ["a, b", 'say "no"', "x;y"],
    ["晴", "雨", "雪"],
    ["1", "2", "10"],
    ["True", "False"],
    ["Total", "Average", "real"],
]
HEADERS = [("y_true", "y_pred"), ("Label Asli", "Hasil Prediksi"), ("label", "prediction"), ("obs", "pred")]
NOTES = ["plain", "hasil prediksi, aktual", 'a "quoted"\nline', "", "1,5", "total", "a|b;c\td"]


def generated(rng):
    labels, (truth, pred) = rng.choice(LABELS), rng.choice(HEADERS)
    rows = rng.randint(3, 40)
    true = labels * 2 + rng.choices(labels, k=rows)
    columns = {truth: true, pred: labels + rng.choices(labels, k=len(true) - len(labels))}
    if rng.random() < 0.5:
        shares = np.random.default_rng(rng.randrange(1000)).dirichlet([1] * len(labels), len(true)).round(6)
        columns |= {f"prob_{label}": share.tolist() for label, share in zip(labels, shares.T, strict=True)}
    if rng.random() < 0.5:
        columns["comment"] = rng.choices(NOTES, k=len(true))
    if rng.random() < 0.5:
        columns["No"] = list(range(1, len(true) + 1))
    return pd.DataFrame(dict(rng.sample(list(columns.items()), len(columns)))), truth, pred


def as_text(frame, rng):
    separator = rng.choice(",;\t|")
    text = frame.to_csv(
        index=rng.random() < 0.3,
        sep=separator,
        decimal=rng.choice(".,"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    return (
        rng.choice(["", "\ufeff"]) + rng.choice(["", "", "Hasil uji\n\n"]) + text + rng.choice(["", "\n\n"])
    ).encode()


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


WRITERS = {
    "csv": as_text,
    "csv.gz": lambda frame, rng: gzip.compress(as_text(frame, rng), mtime=0),
    "json": lambda frame, rng: frame.to_json(orient=rng.choice(["records", "columns", "split"])).encode(),
    "jsonl": lambda frame, rng: frame.to_json(orient="records", lines=True).encode(),
    "parquet": lambda frame, rng: saved(frame.to_parquet),
    "xlsx": lambda frame, rng: saved(lambda stream: frame.to_excel(stream, startrow=rng.randrange(3))),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_generated_files_are_read_exactly(files, suffix):
    for seed in range(ROUNDS * 3 if suffix == "csv" else ROUNDS // 4):
        rng = random.Random(seed)
        frame, truth, pred = generated(rng)
        predictions = files.read(files.write(f"{seed}.{suffix}", WRITERS[suffix](frame, rng)))
        assert pairs(predictions) == Counter(zip(frame[truth], frame[pred], strict=True)), seed
        assert scores(predictions) == {
            name[5:]: frame[name].tolist() for name in frame if name.startswith("prob_")
        }, seed


SCRAPS = [
    b'"',
    b",",
    b"\n",
    b"\r",
    b"\x00",
    b"\xff",
    b"[",
    b"]",
    b"{",
    b"NA",
    b"-",
    b"%",
    b"1e999",
    b" ",
    b"\\ud800",
    b"null",
    b"0.5",
    "²".encode(),
]
OPTIONS = [
    {}, {}, {}, {"drop_incomplete": True}, {"multilabel": True}, {"matrix": "truth-rows"}, {"count": "No"},
    {"by": ("comment,No",), "drop_incomplete": True}, {"id": "No", "fold": "comment", "mistakes": 3},
    {"truth": "#1", "pred": ("#2",)},
    {"truth": "#2", "score": ("#1", "#3")},
    {"threshold": 0.3, "positive": "1"},
    {"score_kind": "logit", "weight": "No", "cluster": "comment"},
    {"labels": "0=x,1=y", "ordered": True},
    {"encoding": "utf-16"}, {"score": ("#3",), "score_kind": "confidence", "keep_case": True},
]  # fmt: skip
OTHERS = [
    b",true a,true b,class precision\npred. a,5,1,83%\npred. b,4,3,43%\nclass recall,56%,75%,\n",
    b"inst#,actual,predicted,error,prediction\n1,2:Y,2:Y,,0.9\n2,1:N,2:Y,+,0.6\n3,1:N,1:N,,0.7\n",
    b'{"label": 1, "scores": [0.1, 0.9], "pred": 1}\n{"label": 0, "scores": [0.6, 0.4], "pred": 0}\n',
    b'No,y_true,y_pred,scores\n1,"a,b",a,[0.9 0.2]\n2,,b,[0.1 0.7]\n3,b,b,[0.3 0.8]\n',
    b"No,y_true,score\n1,1,91%\n2,0,12%\n3,1,40%\n",
    b"1\n0\n1\n",
    saved(lambda stream: np.save(stream, np.array([[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]]))),
]


def mangled(content, rng):
    for _ in range(rng.randrange(4)):
        start = rng.randrange(len(content) + 1)
        end = rng.choice([start, start + 1, start + rng.randrange(20), len(content)])
        content = content[:start] + rng.choice([b"", rng.randbytes(1), *SCRAPS]) + content[end:]
    return content


@pytest.mark.parametrize("suffix", [*WRITERS, "other"])
def test_mangled_files_give_a_result_or_a_message(files, suffix):
    for seed in range(ROUNDS * 5 if suffix in ("csv", "other") else ROUNDS):
        rng = random.Random(seed)
        content = rng.choice(OTHERS) if suffix == "other" else WRITERS[suffix](generated(rng)[0], rng)
        path, options = files.write(f"{seed}.{suffix}", mangled(content, rng)), dict(rng.choice(OPTIONS))
        if rng.random() < 0.2:
            options["truth_file"] = str(files.write("truth.txt", rng.choice([content, b"1\n0\n1\n"])))
        try:
            models = files.models(path, **options) if rng.random() < 0.3 else [files.read(path, **options)]
        except InputError as error:
            said(error.code, error.params)
            continue
        for model in models:
            if model.task == "regression":
                assert np.isfinite(model.truth + model.predicted).all(), seed
                continue
            assert len(model.truth) and 0 <= model.truth.min() <= model.truth.max() < len(
                model.sets or model.classes
            ), seed
            assert model.scores or model.predicted is not None, seed
            assert all(np.isfinite(score).all() for score in scores(model).values()), seed
