"""The speed benchmark. It prints the Markdown tables of docs/speed.md."""

import argparse
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

from tests.benchmarks import cases
from tests.benchmarks.timing import (
    REPORTGEN,
    ROOT,
    WORK,
    cached,
    data,
    median,
    module,
    once,
    row,
    table,
    timed,
)

# The name of each environment, what is installed in it, and its title.
PEERS = {
    "evidently": (["evidently==0.7.23", "pandas<3.1"], "Evidently"),
    "sklearn": (["scikit-learn", "pandas", "matplotlib"], "scikit-learn script"),
    "forecast": (["utilsforecast", "pandas", "pyarrow", "matplotlib"], "utilsforecast script"),
    "text": (["sacrebleu", "jiwer", "rouge-score", "pandas"], "sacreBLEU, jiwer and rouge-score"),
}
# A small input of each peer's kind.
WARM_UPS = {
    "evidently_regression": "regression-1000.csv",
    "forecast_page": "panel-20.parquet --train history-20.parquet",
    "text_table": "sentences-100.csv",
}
INPUT = re.compile(r"[a-z]+-\d[\d-]*\..+")


def peer(script):
    """The command of a peer, which gets an environment of its own."""
    name = script.partition("_")[0]
    python = WORK / name / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[name][0]], check=True, stdout=sys.stderr)
    return python, Path(__file__).with_name("peers") / f"{script}.py"


def inputs(arguments):
    """The input files among the arguments, made and in the page cache."""
    return [cached(data(word)) for word in arguments.split() if INPUT.fullmatch(word)]


def command(arguments):
    """Of reportgen, with its inputs made and in the page cache."""
    words = [cached(data(word)) if INPUT.fullmatch(word) else word for word in arguments.split()]
    return REPORTGEN, *words, *(() if "-o" in words else ("-o", "out.html"))


def plain():
    return command(f"report {cases.SMALL}")


@cache
def warm_up(script, output):
    """Every tool gets the same: one small run that is not timed, to compile and cache its libraries."""
    small = WARM_UPS.get(script, "binary-1000.csv")
    once(*peer(script), *inputs(small), "peer.html")
    once(*command(f"report {small} -o {output}"))


def peers(wanted):
    table("Input", "reportgen", "Peak memory", "Against", "Its time", "Ratio", "Goal")
    for race in (race for race in cases.RACES if wanted(race.title)):
        ours, theirs = [], {script: [] for script in race.goals}
        for script in theirs:
            warm_up(script, race.output)
        # They take turns, so that a slow minute slows them all.
        for _ in range(race.rounds):
            ours.append(once(*command(f"report {race.arguments} -o {race.output}")))
            for script, timings in theirs.items():
                timings.append(once(*peer(script), *inputs(race.arguments), "peer.html"))
        seconds, megabytes = median(ours)
        cells = race.title, f"{seconds:.2f} s", f"{megabytes:,.0f} MB"
        for script, goal in race.goals.items():
            other, name = median(theirs[script]).seconds, PEERS[script.partition("_")[0]][1]
            row(*cells, name, f"{other:.1f} s", f"{other / seconds:.1f}x", f"{goal}x" if goal else "")
            cells = "", "", ""


def beside_plain(listed, wanted):
    table("Input", "Time", "Times a plain report", "Peak memory")
    usual = None
    for title, arguments in ({"A plain report: 10,000 rows": f"report {cases.SMALL}"} | listed).items():
        if usual is None or wanted(title):
            try:
                seconds, megabytes = timed(*command(arguments))
            except RuntimeError as error:
                print(error, file=sys.stderr)
                row(title, "failed", "", "")
                continue
            usual = usual or seconds
            row(title, f"{seconds:.2f} s", f"{seconds / usual:.1f}", f"{megabytes:,.0f} MB")


def options(wanted):
    table("Option", "Without", "With", "More", "Ratio", "Goal, at most", "Peak memory")
    for title, (arguments, added, goal) in cases.OPTIONS.items():
        if wanted(title):
            rounds = [
                [once(*command(words)) for words in (arguments, f"{arguments} {added}")] for _ in range(3)
            ]
            (before, _), (after, megabytes) = map(median, zip(*rounds, strict=True))
            times = (f"{seconds:.2f} s" for seconds in (before, after, after - before))
            row(title, *times, f"{after / before:.1f}x", goal, f"{megabytes:,.0f} MB")


def interfaces(wanted):
    table("Input", "Command", "Python script")
    shutil.copy(Path(__file__).with_name("user_metrics.py"), WORK)
    for arguments in cases.SAVED:
        once(*command(arguments))
    for title, (arguments, call) in cases.INTERFACES.items():
        if wanted(title):
            script = f"import reportgen; reportgen.{call}.save('out.html')"
            timings = timed(*command(arguments)), timed(sys.executable, "-c", script)
            row(title, *(f"{timing.seconds:.2f} s" for timing in timings))


def memory(_):
    ours, theirs = map(float, module("in_process", 10_000_000).split())
    table("In one process", "`evaluate`", "scikit-learn", "Ratio")
    row("10 million rows, binary with scores", f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x")


TABLES = {
    "peers": peers,
    "site": lambda _: print(module("site"), end=""),
    "width": lambda wanted: beside_plain(cases.WIDE, wanted),
    "options": options,
    "features": lambda wanted: beside_plain(cases.FEATURES, wanted),
    "interfaces": interfaces,
    "memory": memory,
    "scale": lambda wanted: beside_plain(cases.PARQUET, wanted),
    "reading": lambda _: print(module("reading_overhead"), end=""),
}


def prepare():
    for race in cases.RACES:
        inputs(race.arguments)
        for script in race.goals:
            warm_up(script, race.output)
    listed = cases.WIDE | cases.FEATURES | cases.PARQUET
    for arguments in (*listed.values(), *(case[0] for case in cases.OPTIONS.values())):
        inputs(arguments)


class Echoed(StringIO):
    def write(self, text):
        print(text, end="", file=sys.__stdout__, flush=True)
        return super().write(text)


def update(name, printed):
    """Replaces the table that follows the comment `<!-- NAME -->`."""
    page = ROOT / "docs" / "speed.md"
    old = re.compile(rf"(?<=<!-- {name} -->\n)\n*(\|.*\n)+")
    page.write_text(old.sub(lambda _: f"\n{printed.strip()}\n", page.read_text("utf-8")), "utf-8")


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{', '.join(TABLES)}; by default, all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--prepare", action="store_true", help="only install the peers and write the inputs")
    mode.add_argument("--rows", default="", metavar="PATTERN", help="only the rows whose titles match")
    mode.add_argument("--update", action="store_true", help="also put each table in docs/speed.md")
    given = parser.parse_args()
    if unknown := set(given.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    once(*plain())
    if given.prepare:
        prepare()
        return
    for name in given.tables or TABLES:
        with redirect_stdout(Echoed()) as printed:
            TABLES[name](re.compile(given.rows, re.IGNORECASE).search)
        if given.update:
            update(name, printed.getvalue())


if __name__ == "__main__":
    main()
