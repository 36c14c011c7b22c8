"""The command prints a PDF in a second process."""

import os
import subprocess
import sys

import reportgen


def run(folder, *arguments):
    (folder / "scratch").mkdir(exist_ok=True)
    command = [sys.executable, "-m", "reportgen", *map(str, arguments)]
    environment = os.environ | {"TMPDIR": str(folder / "scratch")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_it_gives_the_same_bytes_and_leaves_no_temporary_files(tmp_path, examples):
    reportgen.evaluate(examples / "rimpang.csv").save(tmp_path / "r.json")
    reportgen.load(tmp_path / "r.json").save(tmp_path / "python.pdf", profile="brief")
    assert run(tmp_path, "report", "r.json", "--profile", "brief", "-o", "command.pdf").returncode == 0
    assert (tmp_path / "command.pdf").read_bytes() == (tmp_path / "python.pdf").read_bytes()
    assert list((tmp_path / "scratch").iterdir()) == []


def test_its_refusal_reaches_the_user_as_a_message(tmp_path, examples):
    options = "--profile", "brief", "--title", "\U0010fffd", "-o", "a.pdf"
    finished = run(tmp_path, "report", examples / "rimpang.csv", *options)
    assert finished.returncode == 2 and "font" in finished.stderr and "Traceback" not in finished.stderr
