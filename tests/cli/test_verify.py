import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(0, 2, 80)
SCORES = (TRUTH * 0.3 + RANDOM.random(80) * 0.7).round(3)
GROUPS = ["x", "y"] * 40
RUNS = {
    "one": "report a.csv --by group --threshold 0.4 --require recall>=0.99 --mistakes-file m.csv",
    "anonymous": "report a.csv --anonymous --history log.csv --mistakes 3",
    "truth file": "report bare.csv --truth-file sub/truth.csv --history log.csv",
    "folds": "report a.csv b.csv --fold file",
    "comparison": "compare a.csv b.csv",
    "named": "compare a.csv b.csv --name B --name A",
    "anonymous comparison": "compare a.csv b.csv --anonymous",
    "anonymous and named": "compare a.csv b.csv --anonymous --name k=1 --name k=3",
    "regression": "report values.csv --profile thesis",
    "regression mistakes": "report values.csv --mistakes-file m.csv",
}


@pytest.fixture
def files(cli):
    table = pd.DataFrame({"y_true": TRUTH, "score": SCORES, "group": GROUPS})
    table.to_csv("a.csv", index=False)
    table.assign(score=SCORES[::-1]).to_csv("b.csv", index=False)
    table[["score"]].to_csv("bare.csv", index=False)
    Path("sub").mkdir()
    table[["y_true"]].to_csv("sub/truth.csv", index=False)
    pd.DataFrame({"actual": SCORES * 9, "predicted": SCORES * 8 + 0.3}).to_csv("values.csv", index=False)
    Path("log.csv").write_text("loss,val_loss\n3,3\n2,2.5\n")


def edit(change):
    tree = json.loads(Path("r.json").read_text())
    change(tree)
    Path("r.json").write_text(json.dumps(tree))


@pytest.mark.parametrize("name", RUNS)
def test_a_result_agrees_with_its_files_in_any_order(cli, files, name):
    words = RUNS[name].split()
    assert cli(*words, "-o", "r.json").status < 2
    inputs = [word for word in words if word.endswith(".csv") and word != "m.csv"]
    outcome = cli("verify", "r.json", *reversed(inputs))
    assert (outcome.status, outcome.err) == (0, "")
    assert "sub" not in Path("r.json").read_text().replace("subset", "")
    with Path(inputs[0]).open("a") as file:
        file.write("\n")
    outcome = cli("verify", "r.json", *inputs)
    assert outcome.status == 1 and "is not the data" in outcome.err


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda tree: tree["metrics"]["f1"].update(value=0.99), "metrics.f1.value: saved 0.99"),
        (lambda tree: tree["groups"]["group"]["x"]["metrics"]["recall"].update(low=0.01), "group.x.metrics"),
        (lambda tree: tree.update(n=81), "n: saved 81, computed 80"),
        (lambda tree: tree.update(findings=[]), "findings."),
        (lambda tree: tree["gates"][0].update(passed=True), "gates[0].passed"),
        (lambda tree: tree.pop("gates"), "gates[0]"),
        (lambda tree: tree["run"]["settings"].update(threshold=0.6), "metrics.accuracy.value"),
    ],
)
def test_an_edit_is_named(cli, files, change, named):
    cli(*RUNS["one"].split(), "-o", "r.json")
    edit(change)
    outcome = cli("verify", "r.json", "a.csv")
    assert outcome.status == 1 and named in outcome.err


def test_models_may_be_renamed_but_not_swapped(cli, files):
    cli("compare", "a.csv", "b.csv", "-o", "r.json")
    assert cli("verify", "r.json", shutil.copy("b.csv", "d.csv"), shutil.copy("a.csv", "c.csv")).status == 0
    edit(lambda tree: tree.update(models=dict(zip("ba", tree["models"].values(), strict=True))))
    assert cli("verify", "r.json", "a.csv", "b.csv").status == 1


def test_an_audit_pdf_from_a_saved_result_with_a_new_gate(cli, files):
    cli("report", "a.csv", "-o", "r.json")
    audit = "--profile", "audit", "--sections", "provenance", "--require", "f1>=0.1"
    cli("report", "r.json", *audit, "-o", "r.pdf")
    outcome = cli("verify", "r.pdf", "a.csv", "--lang", "id")
    assert outcome.status == 0 and "sesuai" in outcome.out
    assert cli("verify", "r.pdf", "values.csv").status == 1


def test_bad_input_is_not_a_disagreement(cli, files):
    cli("report", "a.csv", "--history", "log.csv", "-o", "h.json")
    cli("report", "a.csv", "-o", "r.json")
    Path("x.pdf").write_bytes(b"%PDF-1.7 and no more")
    for given in (
        "",
        "r.json",
        "r.json r.json",
        "r.json no.csv",
        "a.csv a.csv",
        "x.pdf a.csv",
        "h.json a.csv",
    ):
        assert cli("verify", *given.split()).status == 2, given


def test_stored_settings_name_no_file(cli, files):
    cli("report", "a.csv", "-o", "r.json")
    edit(lambda tree: tree["run"].update(settings={"config": "a.csv"}))
    assert "run.settings.config" in cli("verify", "r.json", "a.csv").err


def test_data_from_python(cli, files):
    reportgen.evaluate(TRUTH, scores=SCORES, by=GROUPS, history={"loss": [2, 1]}).save("r.json")
    assert reportgen.verify("r.json", TRUTH, scores=SCORES, by=GROUPS)
    assert reportgen.verify("r.json", reportgen.evaluate(TRUTH, scores=SCORES, by=GROUPS))
    assert "not the hashes" in str(same := reportgen.verify("r.json", "a.csv")) and same
    other = reportgen.verify("r.json", TRUTH, scores=SCORES + 1e-12, by=GROUPS)
    assert not other and other.differences[0].path == "sha256:data"


def test_a_typed_matrix_needs_no_file(cli):
    cli("report", "--cells", "5 4; 1 4", "--matrix", "truth-rows", "-o", "r.json")
    assert cli("verify", "r.json").status == 0


@pytest.mark.parametrize(("shift", "status"), [(1e-6, 0), (1e-3, 1)])
def test_a_fitted_limit_may_differ_only_beyond_its_printed_digits(cli, files, shift, status):
    cli("report", "a.csv", "-o", "r.json")
    saved = json.loads(Path("r.json").read_text("utf-8"))
    saved["metrics"]["calibration_intercept"]["low"] += shift
    Path("r.json").write_text(json.dumps(saved), "utf-8")
    assert cli("verify", "r.json", "a.csv").status == status
