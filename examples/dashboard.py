"""Builds a dashboard of three synthetic models, ten runs each: python examples/dashboard.py [FOLDER]

The results go to FOLDER/results and the site to FOLDER/public. FOLDER is build/dashboard unless given.
"""

import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

import reportgen

CLASSES = np.array(["negative", "neutral", "positive"])
# How far apart each model sets the classes, run by run. The transformer has one bad release.
SKILL = {
    "naive-bayes": [1.15, 1.2, 1.2, 1.25, 1.3, 1.3, 1.3, 1.3, 1.35, 1.35],
    "linear-svm": [1.3, 1.4, 1.55, 1.6, 1.7, 1.7, 1.75, 1.8, 1.85, 1.9],
    "transformer": [1.5, 1.8, 2.05, 1.5, 2.2, 2.25, 2.25, 2.3, 2.3, 2.75],
}


def reviews(name, rows, shares, seed):
    random = np.random.default_rng(seed)
    truth = random.choice(len(CLASSES), rows, p=shares)
    channel = random.choice(["app", "web", "chat"], rows, p=[0.5, 0.3, 0.2])
    return name, truth, channel, random.standard_normal((rows, len(CLASSES)))


def probabilities(truth, channel, difficulty, skill, random):
    """Rows that are hard for one model are mostly hard for the others, and chat is hard for all."""
    evidence = 0.95 * difficulty + 0.3 * random.standard_normal(difficulty.shape)
    evidence[np.arange(len(truth)), truth] += skill * np.where(channel == "chat", 0.8, 1)
    odds = np.exp(skill * evidence)
    return odds / odds.sum(axis=1, keepdims=True)


def write_results(folder):
    first = reviews("reviews-q1", 2000, [0.3, 0.25, 0.45], 1)
    second = reviews("reviews-q2", 2400, [0.44, 0.28, 0.28], 2)
    random = np.random.default_rng(3)
    for hour, (model, skills) in enumerate(SKILL.items()):
        for week, skill in enumerate(skills):
            dataset, truth, channel, difficulty = first if week < 6 else second
            scores = probabilities(truth, channel, difficulty, skill, random)
            result = reportgen.evaluate(
                CLASSES[truth],
                CLASSES[scores.argmax(axis=1)],
                scores=dict(zip(CLASSES, scores.T, strict=True)),
                by={"channel": channel},
                require=("f1_macro>=0.75", "recall[negative]>=0.7"),
                name=model,
                dataset=dataset,
                run=f"v1.{week}",
                time=(datetime(2026, 2, 23, 9 + hour) + timedelta(weeks=week)).isoformat(),
                tag=f"commit={random.bytes(4).hex()[:7]}",
            )
            result.save(folder / f"{model}-{week}.json")


if __name__ == "__main__":
    home = Path(sys.argv[1] if sys.argv[1:] else "build/dashboard")
    write_results(home / "results")
    command = ["site", home / "results", "-o", home / "public", "--lang", "en", "--lang", "id"]
    sys.exit(subprocess.call([sys.executable, "-m", "reportgen", *command, "--title", "Review sentiment"]))
