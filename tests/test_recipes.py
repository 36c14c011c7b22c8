"""Follows each recipe of docs/development.md, in a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
FINDING = """
@CHECKS.declare("round_size", topic="data", applies=lambda result: result.n % 10 == 0)
def _round_size(case):
    yield Finding("round_size", "info", {"n": case.options.lucky})
"""
SECTION = """
from reportgen.document.declaring import section
from reportgen.tasks.regression.result import Regression

@section("thanks", Regression)
def write(ctx, result):
    yield ctx.say("report.thanks.text")
"""
TASK = """
from reportgen.contract.metric import Metric
from reportgen.contract.task import Role, Task

METRICS = [
    Metric("same_length", per_row=lambda y, p: [len(a) == len(b) for a, b in zip(y, p)], task="spelling",
           family="spelling", interval="wilson", range=(0, 1), printed="percent")
]
TASK = Task("spelling", METRICS, roles=[Role("truth", kind="text"), Role("pred", kind="text")])
"""
# Each change is a file, the text after which to write (or "" for the end), and what to write.
RECIPES = {
    "A metric": [
        (
            "tasks/regression/metrics.py",
            "\nDECLARED = (",
            'regression_metric("rse", "squared / size", Ratio(RowErrors.squared, RowErrors.absolute_truth)),',
        ),
        (
            "tasks/regression/locales/en/regression.toml",
            "",
            '[metrics.rse]\nname = "RSE"\nabout = "Squares by size."',
        ),
    ],
    "A finding": [
        ("study/checks.py", "", FINDING),
        ("language/locales/en/findings.toml", "", '[round_size]\ntitle = "It is round"\ntext = "Lucky {n}."'),
    ],
    "A section": [
        ("tasks/regression/sections/thanks.py", "", SECTION),
        (
            "tasks/regression/sections/__init__.py",
            "",
            "from reportgen.tasks.regression.sections import thanks",
        ),
    ],
    "A profile": [
        (
            "document/profiles.py",
            "\nPROFILES = {",
            '"memo": Profile(("findings", "metrics", "thanks"), (), citations="apa"),',
        ),
        ("settings/document.py", "Profile = Literal[", '"memo", '),
    ],
    "An option": [
        ("settings/analysis.py", "", "    lucky: int = 0"),
        ("language/locales/en/options.toml", "\nseed = ", '"The seed."\nlucky = "A lucky number."\n# '),
    ],
    "A task": [
        ("tasks/spelling.py", "", TASK),
        ("tasks/__init__.py", "", "from reportgen.tasks import spelling"),
        ("tasks/__init__.py", "", 'register_built_in("spelling", spelling.__name__, spelling.METRICS)'),
        ("language/locales/en/spelling.toml", "", '[metrics.same_length]\nname = "fit"\nabout = "It fits."'),
    ],
    "A column name that the reader knows": [("reading/vocabulary.toml", "\ntruth = [", '"oracle", ')],
    "A work to cite": [
        (
            "language/works.toml",
            "",
            '[test2020]\nauthors = ["Test, A."]\nyear = 2020\ntitle = "A"\nkind = "book"',
        ),
        ("language/locales/en/report.toml", "", '[thanks]\ntext = "With thanks {@test2020}."'),
    ],
}


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """Runs Python beside a copy of the package that has every change."""
    folder = tmp_path_factory.mktemp("recipes")
    shutil.copytree(ROOT / "reportgen", folder / "reportgen")
    shutil.copytree(ROOT / "templates", folder / "reportgen/templates")
    for name, after, text in (change for changes in RECIPES.values() for change in changes):
        file = folder / "reportgen" / name
        old = file.read_text("utf-8") if file.exists() else ""
        assert after in old
        file.write_text(old.replace(after, after + text, 1) if after else f"{old}\n{text}\n", "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "reportgen", *arguments]
        environment = os.environ | {"PYTHONPATH": str(folder)}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return folder, run


def test_every_recipe_is_followed():
    table = (ROOT / "docs/development.md").read_text("utf-8").partition("| To add |")[2].partition("\n\n")[0]
    assert [line.split(" | ")[0].removeprefix("| ") for line in table.splitlines()[2:]] == list(RECIPES)


def test_the_additions_reach_a_report(changed):
    folder, run = changed
    truth = np.arange(20) + 0.5
    (folder / "a.csv").write_text("oracle,y_pred\n" + "".join(f"{y},{y + 0.25}\n" for y in truth))
    run("report", "a.csv", "--profile", "memo", "--lucky", "7", "-o", "a.md", "-o", "a.json")
    stored = json.loads((folder / "a.json").read_text())
    assert stored["metrics"]["rse"]["value"] == pytest.approx(20 * 0.25**2 / truth.sum())
    page = (folder / "a.md").read_text("utf-8")
    assert [
        text for text in ("Squares by size.", "Lucky 7.", "With thanks (Test, 2020)") if text not in page
    ] == []


def test_a_new_task_gets_a_report(changed):
    folder, run = changed
    (folder / "b.csv").write_text("y_true,y_pred\n" + "ab,cd\nab,c\n" * 5)
    run("report", "b.csv", "--task", "spelling", "-o", "b.json")
    run("report", "b.json", "--require", "same_length>=0.5", "-o", "b.md")
    page = (folder / "b.md").read_text("utf-8")
    assert "It fits." in page and "50.00%" in page
