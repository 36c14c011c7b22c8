"""Times whole processes, with their peak memory. It imports little, since children inherit its peak."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
WORK = Path(os.environ.get("REPORTGEN_BENCHMARK_DIR", Path(tempfile.gettempdir(), "reportgen-benchmark")))
REPORTGEN = Path(sys.executable).with_name("reportgen")
# Timing needs cached bytecode.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def once(*command):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            map(str, command), cwd=WORK, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return Timing(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def median(timings):
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def timed(*command):
    """The median of three runs, or one run that takes over three seconds."""
    first = once(*command)
    return first if first.seconds > 3 else median([first, once(*command), once(*command)])


def cached(path):
    """Reads a file, so that whoever comes next finds it in the page cache."""
    with path.open("rb") as file:
        while file.read(1 << 24):
            pass
    return path


def module(name, *arguments):
    """What one of the benchmark's own modules prints."""
    command = [sys.executable, "-m", f"tests.benchmarks.{name}", *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def data(name):
    path = WORK / name
    if not path.exists():
        draft = WORK / "drafts" / name
        draft.parent.mkdir(parents=True, exist_ok=True)
        module("inputs", draft)
        draft.rename(path)
    return path


def table(*heads):
    print()
    row(*heads)
    row("---", *["--:"] * (len(heads) - 1))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
