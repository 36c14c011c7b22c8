"""The example workflow's own shell steps, run against a local repository."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.site.saving import column


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_example_workflow_passes_actionlint(examples):
    checked = subprocess.run(["actionlint", examples / "github-pages.yml"], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


class Build:
    """One run of the workflow. Cloning stands in for the checkout action, and one folder for the artifact."""

    def __init__(self, workflow, number, wrong):
        self.workflow, self.home = workflow, Path(f"build-{number}").absolute()
        self.home.mkdir()
        self.env = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_COMMITTER_DATE": f"2026-03-01T09:00:0{number}Z",
            "MODEL": "my-model",
            "RUNNER_TEMP": str(self.home),
            "GITHUB_RUN_NUMBER": str(number),
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_SHA": str(number) * 40,
            "GITHUB_STEP_SUMMARY": str(self.home / "job.md"),
        }
        lines = [f"{row % 2},{(row + (row < wrong)) % 2}\n" for row in range(100)]
        Path("work/predictions.csv").write_text("y_true,y_pred\n" + "".join(lines))
        commit = "git add .; git -c user.name=test -c user.email=test@example.com commit -m change"
        assert self.shell(f"{commit}; git push ../origin.git HEAD:main", "work").wait() == 0
        self.check_out("evaluate", "main")
        self.check_out("keep", "main")

    def shell(self, script, folder):
        return subprocess.Popen(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=self.env)

    def check_out(self, job, branch):
        origin = Path("origin.git").absolute().as_uri()
        subprocess.run(["git", "clone", "-q", "--depth=1", "-b", branch, origin, self.home / job], check=True)

    def start(self, job, step):
        script = re.search(rf"- name: {step}\n +run: \|?(.*\n(?: {{10}}.*\n|\n)*)", self.workflow)[1]
        return self.shell(textwrap.dedent(script), self.home / job)


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs on Linux")
def test_three_quick_pushes_lose_no_result(tmp_path, monkeypatch, examples, program):
    monkeypatch.chdir(tmp_path)
    subprocess.run([program("git"), "init", "-q", "--bare", "origin.git"], check=True)
    subprocess.run(["git", "init", "-q", "work"], check=True)
    workflow = (examples / "github-pages.yml").read_text()
    assert "concurrency:" not in workflow.split("\n  publish:")[0]

    # The last push finishes first, and then all three race to start the branch.
    quick = [Build(workflow, number, wrong) for number, wrong in ((1, 30), (2, 8), (3, 5))]
    assert [build.start("evaluate", "Evaluate").wait() for build in quick[::-1]] == [0, 0, 1]
    assert [job.wait() for job in [build.start("keep", "Keep the result") for build in quick]] == [0, 0, 0]

    # This one passes its own gate, and fails the one against the run before.
    last = Build(workflow, 4, 15)
    assert last.start("evaluate", "Evaluate").wait() == 1
    assert "−10.00 pp" in (last.home / "job.md").read_text("utf-8")
    assert last.start("keep", "Keep the result").wait() == 0
    last.check_out("publish", "results")
    assert last.start("publish", "Build the site").wait() == 0

    monkeypatch.chdir(last.home)
    assert [file.name for file in Path("publish").glob("[!.]*")] == ["my-model"]
    assert column("index.html", "model-list", "Model") == ["my-model 4 runs"]
    assert column("index.html", "run-list", "Gates") == [
        *("✗ 1 of 2 failed", "✓ 1 passed", "✓ 1 passed", "✗ 1 of 1 failed")
    ]
    assert "✗" in Path("public/models/my-model.svg").read_text("utf-8")
