"""Saving from threads and forked processes, and onto files that cannot be written."""

import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import pytest
from msgspec.structs import replace

import reportgen
from tests import shapes
from tests.site.saving import contents, evaluated


@pytest.fixture
def threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(usual)


def test_threads_never_swap_results(tmp_path, threads):
    results = [evaluated(wrong=wrong) for wrong in range(8)]

    def kept(index):
        [path] = results[index % 8].save(tmp_path / f"{index}.json")
        loaded = reportgen.load(path).data
        return replace(loaded, run=replace(loaded.run, reopened=False)) == results[index % 8].data

    assert all(threads.map(kept, range(80)))
    assert len(list(tmp_path.iterdir())) == 80


def test_threads_draw_what_one_thread_does_and_leave_matplotlib_alone(threads):
    result = shapes.result("binary")

    def drawn(profile):
        options = {"profile": profile, "sections": "scores"}
        return result.html(**options), list(result.figures(**options))

    profiles = ["standard", "thesis"]
    alone, before = list(map(drawn, profiles)), dict(matplotlib.rcParams.copy())
    assert list(threads.map(drawn, profiles * 2)) == alone * 2
    assert dict(matplotlib.rcParams.copy()) == before


def test_threads_keep_each_formats_filters_apart(tmp_path, threads):
    def text(name):
        return evaluated().save(tmp_path / name, sections="metrics")[0].read_bytes()

    names = ["a.html", "a.md", "a.tex", "b.tex"]
    alone = list(map(text, names))
    assert list(threads.map(text, names * 2)) == alone * 2


@pytest.mark.parametrize("error", [PermissionError(errno.EACCES, "Locked"), KeyboardInterrupt()])
def test_one_locked_output_leaves_all_as_they_were(tmp_path, monkeypatch, error):
    before = {"a.json": b"old", "c.json": b"open in another program"}
    for name, data in before.items():
        (tmp_path / name).write_bytes(data)
    replace = Path.replace

    def unless_locked(draft, target):
        if target.name == "c.json":
            raise error
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    with pytest.raises((reportgen.InputError, KeyboardInterrupt)) as caught:
        evaluated().save(tmp_path / "a.json", tmp_path / "new/b.json", tmp_path / "c.json")
    assert caught.type is KeyboardInterrupt or "c.json" in str(caught.value)
    assert contents(tmp_path) == before and not (tmp_path / "new").exists()


def test_a_full_disk_names_the_file(tmp_path, full_disk):
    with pytest.raises(reportgen.InputError, match=r"a\.json.*No space"):
        evaluated().save(tmp_path / "a.json")
    assert list(tmp_path.iterdir()) == []


FORKING = """
import faulthandler, os, sys, threading, reportgen
from reportgen.charts.pool import drawing_ahead
from reportgen.locks import TYPESETTING

result = reportgen.load("r.json")
def save(name):
    result.save(f"{name}.html", f"{name}.pdf", sections="scores", explain="none")
def draw_for_a_while():
    with TYPESETTING:
        drawing.set()
        forked.wait(0.3)

drawing, forked = threading.Event(), threading.Event()
with drawing_ahead():
    save("parent")
    threading.Thread(target=draw_for_a_while).start()
    drawing.wait()
    if (child := os.fork()) == 0:
        faulthandler.dump_traceback_later(60, exit=True)
        save("child")
        os._exit(0)
    forked.set()
    save("meanwhile")
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_saves_what_its_parent_does(tmp_path):
    shapes.result("binary").save(tmp_path / "r.json")
    subprocess.run([sys.executable, "-c", FORKING], cwd=tmp_path, check=True, timeout=180)
    for kind in ("html", "pdf"):
        files = list(tmp_path.glob(f"*.{kind}"))
        assert len(files) == 3 and len({file.read_bytes() for file in files}) == 1
