"""The sections on an experiment: its runs, the effect of each factor, the tests and the best run."""

import numpy as np

import reportgen
from tests.document.written import chapter

TRUTH = np.arange(200) % 2


def wrong_on(count):
    return np.where(np.arange(200) < count, 1 - TRUTH, TRUTH)


def grid(errors):
    """Returns the chapter on algorithms and scalers, from each algorithm's errors with each scaler."""
    runs = {
        (algorithm, scaler): (TRUTH, wrong_on(count))
        for algorithm, counts in errors.items()
        for scaler, count in zip(("none", "range", "z"), counts, strict=True)
    }
    return chapter(reportgen.compare(runs, scenario=["Algorithm", "Scaler"], metric="accuracy"))


def test_a_level_that_wins_most_settings_is_not_said_to_win_only_some():
    text = grid({"A": (2, 4, 20), "B": (10, 12, 18), "C": (30, 32, 34)})
    assert "Keunggulan “A” terlihat pada dua dari tiga kombinasi" in text
    assert "“A” hanya unggul pada satu dari tiga" in grid(
        {"A": (2, 22, 24), "B": (40, 20, 18), "C": (50, 52, 54)}
    )


def test_the_step_between_two_levels_is_named_once():
    text = grid({"A": (30, 32, 34), "B": (2, 4, 6)})
    assert text.count("dari “A” menjadi “B”") == 1 and "Dengan perubahan itu, rata-rata recall naik" in text


def test_one_set_of_identical_runs_is_named_and_the_others_are_counted():
    text = grid({"A": (2, 2, 6), "B": (8, 8, 10)})
    assert (
        "“A / none” dan “A / range” identik pada semua metrik. Hal yang sama terjadi pada satu kelompok"
        in text
    )


def test_the_captions_on_the_best_run_name_it_and_a_sweep_speaks_of_no_other_factor():
    text = chapter(reportgen.compare(TRUTH, {f"k={k}": wrong_on(2 * k) for k in range(1, 9)}))
    assert "Confusion matrix hasil pengujian: skenario “k=1”" in text
    assert "terhadap pesaing terdekatnya." in text and "berbeda pada satu faktor" not in text


def test_the_table_of_pairs_says_which_pairs_have_which_test():
    runs = {"A": (TRUTH, wrong_on(4)), "B": (TRUTH, wrong_on(8)), "C": (TRUTH[:150], wrong_on(12)[:150])}
    text = chapter(reportgen.compare(runs, metric="accuracy"))
    assert "uji McNemar jika datanya dapat dipasangkan, atau dengan uji tidak berpasangan" in text
