"""What should worry the reader about a classifier. A healthy model on ample data has no findings."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from reportgen.contract.checks import FEW_ROWS, Case, Checks
from reportgen.results.base import Estimate, Finding, Params, Severity
from reportgen.settings import flag
from reportgen.stats.distributions import ALPHA
from reportgen.stats.intervals import spread
from reportgen.stats.significance import rejected
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.groups import rows_of
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.calibration import miss_p

_RARE_CLASS = 10
_RARE_AMONG_FEW_ROWS = 5
_IMBALANCE = 4
_DOMINANT_SHARE = 0.7
_FAR_BELOW = 0.1
_NEAR_PERFECT = 0.999
_MISCALIBRATED = 0.05
_GROSSLY_OFF_BY = 2  # the factor by which the whole interval of O/E misses 1
_FOUR_FIFTHS = 0.8
_EXAMPLES = 3
_LONGEST_EXAMPLE = 24  # a longer invalid answer is free text, which may quote its row

CHECKS = Checks()


def _true_classes(result: Classification) -> list[str]:
    """Returns the classes that occur in the truth."""
    return [label for label, counts in result.per_class.items() if counts.support]


def _has_one_class(result: Classification) -> bool:
    return len(_true_classes(result)) == 1 and not result.multilabel


def _has_classes(result: Classification) -> bool:
    return not _has_one_class(result)


def _value(result: Classification, key: str) -> float | None:
    return result.metrics[key].value if key in result.metrics else None


@CHECKS.declare("single_class", topic="performance", applies=_has_one_class)
def _single_class(case: Case[Classification]) -> Iterator[Finding]:
    yield Finding("single_class", "critical", {"label": _true_classes(case.result)[0]})


@CHECKS.declare("invalid_answers", topic="performance", applies=lambda result: result.invalid)
def _invalid_answers(case: Case[Classification]) -> Iterator[Finding]:
    """Yields the answers that name no class, with scikit-learn's macro F1, which makes each a class."""
    result, rows = case.result, case.rows
    assert isinstance(rows, ClassificationData) and rows.predicted is not None
    sizes = np.bincount(rows.predicted, rows.counts)[len(rows.classes) :]
    answers = [rows.invalid[code] for code in np.argsort(-sizes, kind="stable") if sizes[code]]
    f1 = [
        counts.metrics["f1"].value or 0 for counts in result.per_class.values() if counts.support or counts.fp
    ]
    share = sum(result.invalid) / (result.total_weight or result.n)
    params: Params = {"count": int(sizes.sum()), "share": share, "f1": result.metrics["f1_macro"].value or 0}
    params["sklearn_f1"] = sum(f1) / (len(f1) + len(answers))
    if rows.rescuing_option:
        params |= {"variant": "wrapped", "setting": rows.rescuing_option}
    elif examples := [answer for answer in answers if 0 < len(answer) <= _LONGEST_EXAMPLE][:_EXAMPLES]:
        params["classes"] = examples
    else:
        params["variant"] = "unquoted"
    yield Finding("invalid_answers", "warning", params)


@CHECKS.declare(
    "auc_below_half", "class_auc_below_half", "auc_near_chance", topic="performance", applies=_has_classes
)
def _ranking(case: Case[Classification]) -> Iterator[Finding]:
    """Yields a finding if the scores rank the wrong way round, or no better than chance."""
    result = case.result
    key = "roc_auc" if "roc_auc" in result.metrics else "roc_auc_macro"
    if _value(result, key) is None:
        return
    value, low, high = spread(result.metrics[key])
    aucs = {
        label: of_class.metrics["roc_auc"]
        for label, of_class in result.per_class.items()
        if "roc_auc" in of_class.metrics
    }
    reversed_classes = [label for label, auc in aucs.items() if auc.high is not None and auc.high < 0.5]
    if value < 0.5:
        unclear: Params = {"variant": "unclear", "low": low, "high": high} if high >= 0.5 else {}
        yield Finding("auc_below_half", "warning" if unclear else "critical", {"value": value} | unclear)
    elif reversed_classes:
        yield Finding("class_auc_below_half", "warning", {"classes": reversed_classes})
    elif low <= 0.5 and not result.decides:
        yield Finding("auc_near_chance", "warning", {"value": value, "low": low, "high": high})


@CHECKS.declare(
    *("no_better_than_baseline", "no_better_than_common_labels"),
    *("accuracy_paradox", "accuracy_undersells", "imbalance"),
    topic="performance",
    applies=_has_classes,
)
def _balance(case: Case[Classification]) -> Iterator[Finding]:
    """Yields how accuracy stands against the commonest answer, and the most telling account of imbalance."""
    result = case.result
    baseline, accuracy = result.baseline, _value(result, "accuracy")
    assert baseline is not None
    if not result.decides:
        if not result.multilabel and (uneven := _imbalance(result)):
            yield replace(uneven, params=uneven.params | {"variant": "scores"})
        return
    about_imbalance = None if result.multilabel else _accuracy_paradox(result) or _imbalance(result)
    if baseline.beaten is False and accuracy is not None and baseline.p is not None:
        params: Params = {"accuracy": accuracy, "baseline": baseline.metrics["accuracy"] or 0.0}
        if baseline.p < ALPHA:
            params["variant"] = "worse"
        mcc = result.metrics.get("mcc")
        if result.multilabel:
            yield Finding("no_better_than_common_labels", "warning", params)
        elif trades_accuracy_for_recall(result):
            params |= {"variant": "for_recall", "label": baseline.label, "positive": result.positive or ""}
            about_imbalance = Finding(
                "accuracy_undersells", "info", params | {"recall": _value(result, "recall") or 0}
            )
        elif about_imbalance is None or mcc is None or (mcc.low or 0) <= 0:
            yield Finding(
                "no_better_than_baseline", "warning", {**params, "label": baseline.label, "p": baseline.p}
            )
        elif about_imbalance.code == "imbalance":
            with_mcc = {**params, "label": baseline.label, "mcc": spread(mcc)[0]}
            about_imbalance = Finding("accuracy_undersells", "warning", with_mcc)
    if about_imbalance:
        yield about_imbalance


def trades_accuracy_for_recall(result: Classification) -> bool:
    """Whether the user cut a useful score so as to find most positives, at the price of false alarms."""
    chosen = result.chosen_threshold or (result.source and result.source.threshold_given)
    if not chosen or result.positive is None:
        return False
    counts = result.per_class[result.positive]
    tp, fp, fn = counts.tp or 0, counts.fp or 0, counts.fn or 0
    # A threshold that was typed may be on the wrong scale, so its decisions must show skill themselves.
    key, chance = ("roc_auc", 0.5) if result.chosen_threshold else ("mcc", 0)
    skill = result.metrics.get(key)
    has_skill = skill is not None and skill.low is not None and skill.low > chance
    return has_skill and fn < min(tp, fp)


def _accuracy_paradox(result: Classification) -> Finding | None:
    """Returns a finding if accuracy is high only because one class dominates, and the rest are missed."""
    accuracy, total = _value(result, "accuracy"), result.total_weight or result.n
    label, commonest = max(result.per_class.items(), key=lambda item: item[1].support)
    if accuracy is None or min(accuracy, commonest.support / total) < _DOMINANT_SHARE:
        return None
    others = [counts for counts in result.per_class.values() if counts is not commonest]
    recall = sum(counts.tp or 0 for counts in others) / sum(counts.support for counts in others)
    share = commonest.support / total
    # Accuracy far below the commonest answer's flatters nobody.
    if recall >= 0.5 or accuracy < share - _FAR_BELOW:
        return None
    return Finding(
        "accuracy_paradox",
        "critical",
        {"accuracy": accuracy, "label": label, "share": share, "recall": recall},
    )


def _imbalance(result: Classification) -> Finding | None:
    """Returns a note if the largest class is several times the smallest."""
    total = result.total_weight or result.n
    shares = {label: result.per_class[label].support / total for label in _true_classes(result)}
    smallest, *_, largest = sorted(shares, key=shares.__getitem__)
    # Among a handful of rows, classes of one size differ this much by chance.
    if shares[largest] < _IMBALANCE * shares[smallest] or rows_of(result, largest) < 2 * _RARE_CLASS:
        return None
    params: Params = {"largest": largest, "largest_share": shares[largest]}
    return Finding("imbalance", "info", params | {"smallest": smallest, "smallest_share": shares[smallest]})


@CHECKS.declare("suspiciously_perfect", topic="performance", applies=_has_classes)
def _perfect(case: Case[Classification]) -> Iterator[Finding]:
    result = case.result
    # Balanced accuracy, because plain accuracy is near 1 for any model of a very rare class.
    for key in ("balanced_accuracy", "f1_macro", "roc_auc", "roc_auc_macro"):
        value = _value(result, key)
        if value is not None and value >= (1 if "auc" in key else _NEAR_PERFECT) and result.n >= _RARE_CLASS:
            yield Finding("suspiciously_perfect", "warning", {"metric": key, "n": result.n})
            return


@CHECKS.declare("never_predicted", "never_true", "left_out_of_auc", topic="performance", applies=_has_classes)
def _absent_classes(case: Case[Classification]) -> Iterator[Finding]:
    result = case.result
    never_predicted, never_true, unscored = [], [], []
    for label, of_class in result.per_class.items():
        if of_class.support and of_class.tp == 0 and of_class.fp == 0 and result.decides:
            never_predicted.append(label)
        elif not of_class.support and (of_class.fp or result.multilabel):
            never_true.append(label)
        elif (
            "roc_auc_macro" in result.metrics
            and of_class.metrics.get("roc_auc", Estimate(None)).value is None
        ):
            unscored.append(label)
    if never_predicted:
        severity: Severity = "critical" if len(result.classes) == 2 else "warning"
        yield Finding("never_predicted", severity, {"classes": never_predicted})
    if never_true:
        left_out: Params = {"variant": "left_out"} if result.true_classes_only else {}
        yield Finding("never_true", "warning", {"classes": never_true} | left_out)
    if unscored:
        yield Finding("left_out_of_auc", "info", {"classes": unscored})


@CHECKS.declare("clipped_probabilities", topic="scores", applies=lambda result: result.clipped)
def _clipped(case: Case[Classification]) -> Iterator[Finding]:
    yield Finding("clipped_probabilities", "warning", {"count": case.result.clipped})


@CHECKS.declare("miscalibrated", topic="performance", applies=lambda result: result.calibration)
def _miscalibrated(case: Case[Classification]) -> Iterator[Finding]:
    """Yields the plainest fault: the level of the risks, or else their spread, or else any other shape."""
    result = case.result
    ece, lowest_ece, _ = spread(result.metrics["ece"])
    params: Params = {"ece": ece}
    off = rejected(
        {key: _miscalibration_p(result, key) for key in ("observed_expected", "calibration_slope")}
    )
    if "observed_expected" in off:
        ratio, low, high = spread(result.metrics["observed_expected"])
        params |= _observed_expected_params(result) | {"variant": "too_low" if ratio > 1 else "too_high"}
        # Where risks are all that a model gives, it fails at its one job.
        gross = result.risks_only and (low > _GROSSLY_OFF_BY or high < 1 / _GROSSLY_OFF_BY)
        yield Finding("miscalibrated", "critical" if gross else "warning", params)
    elif "calibration_slope" in off:
        slope, low, high = spread(result.metrics["calibration_slope"])
        params |= {"variant": "too_cautious" if slope > 1 else "too_extreme"}
        yield Finding("miscalibrated", "warning", params | {"value": slope, "low": low, "high": high})
    elif ece >= _MISCALIBRATED and lowest_ece >= _MISCALIBRATED / 2:
        yield Finding("miscalibrated", "warning", params)


def _miscalibration_p(result: Classification, key: str) -> float:
    return miss_p(result.metrics[key]) if result.risk else 1.0


def _observed_expected_params(result: Classification) -> Params:
    """Returns O/E with its limits, and the two rates that it compares."""
    risk = result.risk
    assert risk is not None
    value, low, high = spread(result.metrics["observed_expected"])
    rates: Params = {"label": risk.label, "predicted": risk.predicted, "observed": risk.observed.value or 0}
    return rates | {"value": value, "low": low, "high": high}


@CHECKS.declare("sample_miscalibrated", topic="scores", applies=lambda result: result.sample_summary)
def _miscalibrated_samples(case: Case[Classification]) -> Iterator[Finding]:
    samples, summary = case.result.samples, case.result.sample_summary
    assert summary is not None
    others = [name for name in samples if name != summary.headline and summary.samples[name].kind != "train"]
    for name in rejected({name: _miscalibration_p(samples[name], "observed_expected") for name in others}):
        yield Finding(
            "sample_miscalibrated", "warning", _observed_expected_params(samples[name]) | {"sample": name}
        )


@CHECKS.declare("low_impact_ratio", topic="groups", applies=lambda result: result.decides)
def _low_impact(case: Case[Classification]) -> Iterator[Finding]:
    """Yields the groups whose impact ratio is clearly under four fifths, passing over small ones."""
    for column, disparity in case.result.disparities.items():
        if disparity.favourable is None or disparity.reference is None or disparity.grades:
            continue
        ratios = {
            name: spread(ratio)
            for name, group in disparity.groups.items()
            if (ratio := group.impact_ratio) and ratio.high is not None and not group.small
        }
        if names := sorted(
            (name for name in ratios if ratios[name][2] < _FOUR_FIFTHS), key=ratios.__getitem__
        ):
            value, low, high = ratios[names[0]]
            params: Params = {"column": column, "groups": names, "worst": names[0]}
            params |= {"reference": disparity.reference, "label": disparity.favourable}
            yield Finding("low_impact_ratio", "warning", params | {"value": value, "low": low, "high": high})


@CHECKS.declare("grades_too_low", "grades_out_of_order", topic="groups")
def _grades(case: Case[Classification]) -> Iterator[Finding]:
    for column, disparity in case.result.disparities.items():
        if (grades := disparity.grades) is None:
            continue
        members = case.result.groups[column]
        if risks := {name: risk for name in grades.too_low if (risk := members[name].risk)}:
            worst = min(risks, key=lambda name: risks[name].p or 0)
            params: Params = {"column": column, "groups": list(risks), "worst": worst}
            params |= {"predicted": risks[worst].predicted, "observed": risks[worst].observed.value or 0}
            yield Finding("grades_too_low", "warning", params)
        if grades.out_of_order:
            safer, riskier = grades.out_of_order[0]
            params = {"column": column, "worst": safer, "reference": riskier}
            yield Finding("grades_out_of_order", "warning", params)


@CHECKS.declare("threshold_chosen_here", topic="settings", applies=lambda result: result.chosen_threshold)
def _threshold_chosen_here(case: Case[Classification]) -> Iterator[Finding]:
    chosen, summary = case.result.chosen_threshold, case.result.sample_summary
    if chosen and summary and chosen.sample == summary.headline:
        yield Finding("threshold_chosen_here", "warning", {"sample": chosen.sample})


@CHECKS.declare("rare_classes", topic="sample size")
def _rare_classes(case: Case[Classification]) -> Iterator[Finding]:
    result, present = case.result, _true_classes(case.result)
    limit = _RARE_AMONG_FEW_ROWS if (result.effective_n or result.n) < FEW_ROWS else _RARE_CLASS
    rare = [label for label in present if rows_of(result, label) < limit]
    # When every class of a tiny file is rare, "few rows" has said it.
    if rare and (result.n >= FEW_ROWS or len(rare) < len(present)):
        weighted: Params = {} if result.total_weight is None else {"variant": "weighted"}
        yield Finding("rare_classes", "warning", {"classes": rare, "limit": limit, **weighted})


@CHECKS.declare("no_thresholds", "no_prevalence", "no_impact_ratios", topic="settings")
def _unused_settings(case: Case[Classification]) -> Iterator[Finding]:
    """Yields a note for each setting that this data gives no use for."""
    asked = [
        name for name in ("cost_fp", "cost_fn", "min_recall", "min_precision") if getattr(case.options, name)
    ]
    if asked and case.result.thresholds is None and not case.result.label_thresholds:
        yield Finding("no_thresholds", "info", {"options": list(map(flag, asked))})
    if case.options.prevalence and case.result.at_prevalence is None:
        yield Finding("no_prevalence", "info")
    if case.options.favourable and case.result.groups and case.result.risks_only:
        yield Finding("no_impact_ratios", "info")
