"""Each generated claim, checked over seeded data against what the rows themselves show."""

import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from sklearn import metrics

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Table
from tests.document.audited import words
from tests.settings import presentation

NUMBER = r"([−+]?\d[\d,]*(?:\.\d+)?%?)"
NAMES = r"((?:“[^”]+”(?:, | and )?)+)"
ESTIMATE = rf"{NUMBER} \(95% CI \[?{NUMBER}(?:–|, ){NUMBER}\]?\)"
CLAIMS = {}


def claim(pattern):
    def declare(check):
        CLAIMS[pattern] = check
        return check

    return declare


def number(text):
    return float(text.replace(",", "").replace("−", "-").rstrip("%")) / (100 if "%" in text else 1)


def near(text, value):
    step = 10 ** -len(text.rstrip("%").partition(".")[2]) / (100 if "%" in text else 1)
    return abs(number(text) - value) <= step / 2 + 1e-9


def named(text):
    return set(re.findall("“([^”]+)”", text))


class Case:
    """A small file, in which ties, reversals and failures are common."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        self.scores = None
        rows, options = int(random.choice([12, 40, 500])), {}
        if seed % 2:
            names = np.array(list("abcd"))[: random.integers(3, 5)]
            self.truth = np.resize(names, rows) if seed % 3 == 0 else random.choice(names, rows)
            wrong = random.random(rows) < random.choice([0, 0.1, 0.5, 0.95])
            self.predicted = np.where(wrong, random.choice(np.unique(self.truth), rows), self.truth)
            frame = {"y_pred": self.predicted}
        else:
            risk = 1 / (1 + np.exp(-random.normal(random.choice([-3, -1, 0]), 1, rows)))
            self.truth = np.append((random.random(rows - 2) < risk[2:]) * 1, [0, 1])
            risk = np.roll(risk, -2)
            self.scores = [risk, risk / 3, 1 - risk, risk**0.3][seed // 2 % 4].round(4)
            self.predicted, frame = (self.scores >= 0.5) * 1, {"score": self.scores}
            options = {"favourable": "0", "threshold": 0.5} if seed % 3 == 0 else {}
        self.group = random.choice(["x", "y", "z"], rows)
        self.limits = random.random(seed % 4).round(2)
        options["require"] = [f"accuracy>={limit}" for limit in self.limits]
        frame |= {"y_true": self.truth, "site": self.group}
        self.result = reportgen.evaluate(frame, by=["site"], **options).data
        self.accuracy = np.mean(self.truth == self.predicted)
        self.shares = {str(name): count / rows for name, count in Counter(self.truth.tolist()).items()}
        self.failed = int(np.sum(self.accuracy < self.limits))

    def f1(self):
        names = np.unique(self.truth)
        return dict(
            zip(names, metrics.f1_score(self.truth, self.predicted, labels=names, average=None), strict=True)
        )

    def benefit(self, threshold):
        """The model's net benefit over the better of the two simple policies."""
        worth = np.where(self.truth, 1, -threshold / (1 - threshold))
        return np.mean(worth * (self.scores >= threshold)) - max(worth.mean(), 0)


@claim(r"That is better than the baseline|The model is ahead")
def ahead(case):
    return case.accuracy > max(case.shares.values())


@claim(r"baseline of always answering \S+ scores more")
def behind(case):
    return case.accuracy < max(case.shares.values())


@claim(rf"best on {NAMES} \({NUMBER}\) and worst on {NAMES} \({NUMBER}\)")
def best_and_worst(case, best, high, worst, low):
    f1 = case.f1()
    ends = [{name for name in f1 if near(end, f1[name])} for end in (high, low)]
    return (
        ends == [named(best), named(worst)] and near(high, max(f1.values())) and near(low, min(f1.values()))
    )


@claim(rf"(?:runs?|takes recall|and specificity) from {NUMBER}[^.]*? to {NUMBER}(?![\d.]*\d? \()")
def a_range_has_two_ends(case, one, other):
    return one != other


@claim(rf"shares run from {NUMBER} for {NAMES} down to {NUMBER} for {NAMES}")
def class_sizes(case, high, largest, low, smallest):
    ends = [
        {name for name, share in case.shares.items() if share == end(case.shares.values())}
        for end in (max, min)
    ]
    return ends == [named(largest), named(smallest)] and number(high) > number(low)


@claim(rf"gives “(\w+)” {NUMBER} of the weight and “(\w+)” only {NUMBER}")
def weights(case, largest, high, smallest, low):
    return (
        near(high, case.shares[largest]) and near(low, case.shares[smallest]) and number(high) > number(low)
    )


@claim(r"None of the automatic checks raised a concern")
def no_concern(case):
    return not case.result.findings and not case.failed


@claim(r"The other checks add nothing")
def only_gates(case):
    return not case.result.findings and case.failed


@claim(r"(The requirement is|Both requirements are|All \w+ requirements are) met")
def all_met(case, subject):
    return not case.failed and subject.split()[0] == ["The", "Both", "All"][len(case.limits) - 1]


@claim(r"fail (one|two) of the (two|three) requirements")
def some_failed(case, failed, count):
    counts = ["none", "one", "two", "three"]
    return counts.index(failed) == case.failed < counts.index(count) == len(case.limits)


@claim(r"requirement is not met|Neither requirement|fail all three")
def all_failed(case):
    return case.failed == len(case.limits)


@claim(rf"than acting on all rows or on none at threshold probabilities from {NUMBER} to {NUMBER}")
def useful(case, low, high):
    steps = np.arange(round(100 * number(low)), round(100 * number(high)) + 1) / 100
    return (
        all(case.benefit(step) > 0 for step in steps[steps > 0]) and np.sum(case.scores >= number(high)) >= 10
    )


@claim(rf"The risks are too (low|high): .*? is {ESTIMATE}")
def risks_off(case, side, ratio, low, high):
    return near(ratio, case.truth.sum() / case.scores.sum()) and (
        number(low) >= 1 if side == "low" else number(high) <= 1
    )


@claim(rf"{ESTIMATE}, which is compatible with the ideal of (\d)")
def compatible(case, value, low, high, ideal):
    return number(low) <= int(ideal) <= number(high)


@claim(r"the model expects (more|fewer) than it gets")
def expects(case, side):
    return (case.scores.sum() > case.truth.sum()) == (side == "more")


@claim(
    rf"It goes to {NUMBER} of “(\w)” and {NUMBER} of the reference group “(\w)”, an impact ratio of {NUMBER}"
)
def impact(case, low, group, high, reference, ratio):
    own, top = (np.mean(case.predicted[case.group == name] == 0) for name in (group, reference))
    return near(low, own) and near(high, top) and near(ratio, own / top)


def lower_limits(case):
    gaps = case.result.disparities["site"].gaps
    shown = gaps.keys() & {"roc_auc", "observed_expected"} if case.result.risks_only else gaps
    return [gaps[key].difference.low or 0 for key in shown]


@claim(r"no group is shown to be worse")
def none_worse(case):
    return not any(group.worse for group in case.result.disparities["site"].groups.values())


@claim(r"No interval there lies above zero")
def no_gap(case):
    return max(lower_limits(case)) <= 0


@claim(r"interval of the gap lies above zero for")
def a_gap(case):
    return max(lower_limits(case)) > 0


@cache
def reports():
    cases = [Case(seed) for seed in range(72)]
    return [
        (case, build(case.result, presentation(profile=profile)))
        for case in cases
        for profile in ("standard", "audit")
    ]


@pytest.mark.parametrize("pattern", CLAIMS, ids=[check.__name__ for check in CLAIMS.values()])
def test_a_claim_is_made_only_where_it_holds(pattern):
    made = [(case, found) for case, document in reports() for found in re.finditer(pattern, words(document))]
    assert made, "the seeded cases never lead to this claim"
    assert [found[0] for case, found in made if not CLAIMS[pattern](case, *found.groups())] == []


def test_nothing_rests_on_a_cut_that_nobody_chose():
    documents = [(case, document) for case, document in reports() if case.result.risks_only]
    assert documents
    for _, document in documents:
        tables = {block.key for block in document.blocks if isinstance(block, Table)}
        assert not tables & {"confusion-matrix", "per-class", "label-metrics", "groups-1-selection"}
        assert {"calibration-measures", "groups-1-calibration"} <= tables
        of_the_cut = r"classified|operating point, where|always answer|Recall (is \d|runs)|at least 0.5"
        assert not re.search(of_the_cut, words(document))
