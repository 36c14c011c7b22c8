"""The speed benchmark: python -m tests.benchmarks [peers] [width] [scale]. It prints Markdown tables."""

import json
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.timing import REPORTGEN, WORK, data, median, module, once, row, table, timed

PEERS = {
    "evidently": ["evidently==0.7.23", "pandas<3.1"],
    "sklearn": ["scikit-learn", "pandas", "matplotlib"],
}
# Input, file, runs of each peer, and the goals against them.
RACES = [
    ("10,000 rows, binary with scores", "binary-10000.csv", 5, (4, 1.7)),
    ("1 million", "binary-1000000.csv", 3, (10, 3)),
    ("10 million", "binary-10000000.csv", 1, (30, 7)),
    ("1 million, 10 classes with probabilities", "ten-1000000.csv", 1, (40, 15)),
]
# Feature, file, usual number of rows, and options.
WIDTH = [
    *((name, f"binary-{{}}.{name}", 100_000, {}) for name in ("csv", "csv.gz", "parquet", "json", "jsonl")),
    ("xlsx", "binary-{}.xlsx", 20_000, {}),
    ("ods", "binary-{}.ods", 2_000, {}),
    ("npy, with truth in a txt file", "binary-{}.npy", 100_000, {"truth_file": "truth-{}.txt"}),
    ("labels only, 10 classes", "labels-{}.csv", 1_000_000, {}),
    ("1,000 classes with probabilities", "thousand-{}.csv", 5_000, {}),
    ("200 unused columns", "wide-{}.csv", 50_000, {}),
    ("50 groups", "extras-{}.csv", 100_000, {"by": "site"}),
    ("10 folds", "extras-{}.csv", 100_000, {"fold": "split"}),
    ("weights", "extras-{}.csv", 100_000, {"weight": "w"}),
    ("clusters", "extras-{}.csv", 100_000, {"cluster": "subject"}),
    ("multilabel, 10 labels with scores", "multilabel-{}.csv", 50_000, {"multilabel": True}),
    ("compare, 5 scored models", "models-{}.csv", 100_000, {}),
    ("audit profile", "binary-{}.csv", 100_000, {"profile": "audit"}),
    *(
        (f"to {kind}", "binary-{}.csv", 100_000, {"output": f"out.{kind}"})
        for kind in ("json", "pdf", "docx", "tex", "md")
    ),
    (
        "figures and tables",
        "binary-{}.csv",
        100_000,
        {"output": "out.json", "figures": "figures", "tables": "tables"},
    ),
]


def peer(name):
    """The command of a peer, which gets an environment of its own."""
    python = WORK / name / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[name]], check=True, stdout=sys.stderr)
    return python, Path(__file__).with_name("peers") / f"{name}_page.py"


def peers():
    small = data(RACES[0][1])
    for command in (*((*peer(name), small, "peer.html") for name in PEERS), (REPORTGEN, "report", small)):
        once(*command)
    table(
        "Input",
        "reportgen",
        "Peak memory",
        "Evidently",
        "Ratio (goal)",
        "scikit-learn script",
        "Ratio (goal)",
    )
    for title, file, runs, goals in RACES:
        ours, theirs = [], {name: [] for name in PEERS}
        # Interleaved, so that a slow minute slows all three.
        for _ in range(runs):
            for name in PEERS:
                # The first run is left out: it brings the file and the libraries back into the page cache.
                ours += [once(REPORTGEN, "report", data(file), "-o", "out.html") for _ in range(3)][1:]
                theirs[name].append(once(*peer(name), data(file), "peer.html"))
        seconds, megabytes = median(ours)
        cells = []
        for timings, goal in zip(theirs.values(), goals, strict=True):
            cells += [
                f"{median(timings).seconds:.1f} s",
                f"{median(timings).seconds / seconds:.1f}x ({goal}x)",
            ]
        row(title, f"{seconds:.2f} s", f"{megabytes:.0f} MB", *cells)

    table("Also", "Time")
    row("`reportgen --help`", f"{timed(REPORTGEN, '--help', runs=9).seconds:.2f} s")
    row("PDF from 10,000 rows", f"{timed(REPORTGEN, 'report', small, '-o', 'out.pdf', runs=5).seconds:.2f} s")
    ours, theirs = map(float, module("in_process", "memory", 10_000_000).split())
    row("`evaluate` on 10 million rows in memory", f"{ours:.2f} s")
    row("The scikit-learn calls for the same values", f"{theirs:.1f} s, {theirs / ours:.1f}x (10x)")


def width():
    table("Feature", "Rows", "CLI", "API", "CLI, 10x rows", "API, 10x rows", "Peak memory, 10x rows")
    for title, pattern, usual, given in WIDTH:
        command = "compare" if title.startswith("compare") else "report"
        cells = []
        for rows in (usual, 10 * usual):
            file, options = data(pattern.format(rows)), {"output": "out.html"} | given
            options |= {
                key: str(WORK / options[key]) for key in options.keys() & {"output", "figures", "tables"}
            }
            if "truth_file" in options:
                options["truth_file"] = str(data(options["truth_file"].format(rows)))
            flags = [
                f"--{key.replace('_', '-')}" + f"={value}" * (value is not True)
                for key, value in options.items()
            ]
            seconds, megabytes = timed(REPORTGEN, command, file, *flags)
            cells += [
                f"{seconds:.2f} s",
                f"{float(module('in_process', command, file, json.dumps(options))):.2f} s",
            ]
        row(title, f"{usual:,}", *cells, f"{megabytes:.0f} MB")
    print(module("site"), end="")


def scale():
    print(module("reading_overhead"), end="")
    table("Input", "Time", "Peak memory")
    for title, kind in (("labels only", "labels"), ("binary with scores", "binary")):
        parts = [data(f"{kind}-5000000-{part}.parquet") for part in range(20)]
        seconds, megabytes = once(REPORTGEN, "report", *parts, "-o", "out.html")
        row(f"100 million rows in 20 Parquet files, {title}", f"{seconds:.1f} s", f"{megabytes:,.0f} MB")


PARTS = {"peers": peers, "width": width, "scale": scale}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
