"""Times a site of 200 runs, and adding one to it: python -m tests.benchmarks.site"""

import shutil
import sys
from datetime import date, timedelta

from tests.benchmarks.timing import REPORTGEN, WORK, module, once, row, table

RUNS, MODELS = 200, 5


def site_times():
    """Seconds to build the site from nothing, and then to add one run."""
    home = WORK / "site"
    shutil.rmtree(home, ignore_errors=True)
    module("site", "results")
    newest = home / "results" / f"{RUNS}.json"
    held_back = newest.rename(home / "newest")
    command = (REPORTGEN, "site", home / "results", "-o", home / "public")
    whole = once(*command).seconds
    held_back.rename(newest)
    return whole, once(*command).seconds


def write_results():
    """Synthetic binary models with probabilities, three groups and a gate, on two test sets."""
    import numpy as np

    import reportgen

    for run in range(RUNS + 1):
        truth = (np.random.default_rng(int(run > RUNS // 2)).random(2000) < 0.3) * 1
        scores = 1 / (1 + np.exp(2 - 2 * np.random.default_rng(run).normal(2 * truth, 1) + 1))
        reportgen.evaluate(
            truth,
            scores=scores,
            by=np.array(["north", "south", "east"])[np.arange(len(truth)) % 3],
            require="f1>=0.7",
            name=f"model-{run % MODELS}",
            time=str(date(2026, 1, 1) + timedelta(run)),
        ).save(WORK / "site" / "results" / f"{run}.json")


if __name__ == "__main__":
    if sys.argv[1:] == ["results"]:
        write_results()
    else:
        whole, one_more = site_times()
        table("Site", "Time", "Goal")
        row(f"{RUNS} runs", f"{whole:.1f} s", "under 16 s")
        row("One run more", f"{one_more:.1f} s", "under 3 s")
