"""What cmd and PowerShell do differently from bash."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reportgen.cli import commands, streams
from reportgen.language.catalogue import built_in_sentences


def test_wildcards_are_expanded_in_inputs_only(cli, examples):
    Path("runs [1]").mkdir()
    for name in "ba":
        shutil.copy(examples / "rimpang.csv", f"runs [1]/{name}.csv")
    assert cli("compare", "runs [1]/*.csv", "--dataset", "runs*", "-o", "out.json").status == 0
    saved = Path("out.json").read_text("utf-8")
    assert re.search(r'"a".*"b"', saved) and json.dumps("runs*") in saved
    status, _, err = cli("report", "none*.csv")
    assert status == 2 and "none*.csv" in err


def test_windows_opens_the_report_with_its_own_program(monkeypatch):
    opened = []
    monkeypatch.setattr(os, "startfile", opened.append, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    commands._open(Path("a b.html"))
    assert opened == [Path("a b.html")]


@pytest.mark.parametrize(("number", "forgiven"), [(errno.EINVAL, True), (errno.ENOSPC, False)])
def test_windows_tells_of_a_closed_pipe_as_an_invalid_argument(monkeypatch, number, forgiven):
    monkeypatch.setattr(sys, "platform", "win32")
    assert streams._closed_pipe(OSError(number, "")) == forgiven


def test_redirected_output_is_utf8_whatever_the_code_page():
    script = "import sys; sys.stdout.reconfigure(encoding='cp1252'); from reportgen.cli import main; main()"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    done = subprocess.run(
        [sys.executable, "-c", script, "explain", "mcc"], capture_output=True, env=environment
    )
    assert "−" in done.stdout.decode("utf-8")


def test_commands_in_messages_work_in_every_shell():
    """cmd knows no single quotes, PowerShell 5.1 no &&, and a bare > or # means something to all."""
    unsafe = re.compile(r"""--[a-z-]+ (['#]|[\w.\[\]]+[<>])|'[\w.\[\]]+[<>]=?[-\d]|&&""")
    found = {
        key: sentence
        for lang in ("en", "id")
        for key, sentence in built_in_sentences(lang).items()
        if unsafe.search(sentence)
    }
    assert found == {}
