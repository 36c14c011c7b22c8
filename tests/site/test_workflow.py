import shutil
import subprocess

import pytest


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_example_workflow_passes_actionlint(examples):
    checked = subprocess.run(["actionlint", examples / "github-pages.yml"], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
