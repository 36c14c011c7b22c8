"""Status 1 means a failed gate, and nothing else."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and numbered streams")


def started(*arguments, before="", closed=(), **streams):
    """`before` runs ahead of the command, in its process."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for number in closed:
            os.close(number)

    script = f"{before}\nfrom reportgen.cli import main\nmain()"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, preexec_fn=prepare, text=True, timeout=120, **streams)


@pytest.mark.parametrize(("closed", "least", "status"), [([1], 0.5, 0), ([2], 0.9, 1), ([0, 1, 2], 0.5, 0)])
def test_closed_streams_change_nothing(examples, tmp_path, closed, least, status):
    options = ("-o", tmp_path / "r.html", "--require", f"accuracy>{least}")
    done = started("report", examples / "rimpang.csv", *options, closed=closed)
    assert done.returncode == status and "Traceback" not in done.stderr and "Gate" not in done.stdout
    assert (tmp_path / "r.html").read_text("utf-8").endswith("</html>\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_is_lost_is_an_error():
    with Path("/dev/full").open("w") as full:
        done = started("schema", stdout=full)
    assert done.returncode == 2 and done.stderr.startswith("stdout") and "Traceback" not in done.stderr


PRESS = """
import signal, sys
def hook(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise {error}
sys.addaudithook(hook)
"""


@pytest.mark.parametrize("error", ["KeyboardInterrupt", "ImportError"])
@pytest.mark.parametrize("module", ["reportgen.worker", "typer", "numpy"])
def test_ctrl_c_while_loading(examples, tmp_path, module, error):
    before = PRESS.format(module=module, error=error)
    done = started("report", examples / "rimpang.csv", "-o", tmp_path / "r.html", before=before)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (130, "", [])


@pytest.mark.parametrize("error", ["KeyError", "EOFError", "MemoryError", "BaseException"])
def test_a_bug_has_its_own_status_and_never_blames_a_saved_result(cli, examples, error):
    cli("report", examples / "rimpang.csv", "-o", "saved.json")
    before = f"import reportgen.document.build as b\ndef fail(*_, **__): raise {error}\nb.build = fail"
    done = started("report", "saved.json", "-o", "r.md", "--lang", "id", before=before)
    assert done.returncode == 3 and error in done.stderr and "berasal dari reportgen" in done.stderr
