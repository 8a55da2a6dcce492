import numpy as np
import pytest

from ists.study.evaluation import bootstrap
from ists.study.evaluation.bootstrap import gain_over_seeds, holm, mean_over_seeds, resample
from ists.study.evaluation.metric import METRICS, PairCounts, pool


def run_of(shares):
    """One link a pair, matched by the given share on both sides."""
    return [
        PairCounts(str(n), (1.0, *[share] * 4), (1.0, *[share] * 4))
        for n, share in enumerate(shares)
    ]


def test_a_resample_is_the_official_metric_of_the_pairs_drawn():
    random = np.random.default_rng(1)

    def side():
        total = float(random.integers(0, 6))
        return (total, *total * random.random(4))

    counts = [PairCounts(str(n), side(), side()) for n in range(9)]
    (run,) = resample([counts], resamples=20)
    draws = np.random.default_rng(bootstrap.SEED).integers(9, size=(20, 9))
    expected = [list(pool([counts[i] for i in draw]).to_dict().values()) for draw in draws]
    np.testing.assert_allclose(run.samples, expected)
    assert run.scores == pool(counts)


def test_the_interval_of_a_proportion_is_the_textbook_one():
    (run,) = resample([run_of([1.0] * 280 + [0.0] * 120)])
    half = 1.96 * (0.7 * 0.3 / 400) ** 0.5
    interval = run.interval("ali_f1")
    assert (interval.low, interval.high) == pytest.approx((0.7 - half, 0.7 + half), abs=0.004)


def test_pairing_finds_a_small_steady_gain_that_overlapping_intervals_hide():
    shares = np.random.default_rng(2).uniform(0, 0.9, 100)
    better, worse = resample([run_of(shares + 0.01), run_of(shares)])
    assert better.interval("type_f1").low < worse.interval("type_f1").high
    difference = better.minus(worse, "type_f1")
    assert difference.value == pytest.approx(0.01)
    assert difference.p < 0.001
    assert worse.minus(better, "type_f1").p == difference.p


@pytest.mark.parametrize("gains", [1, 4, 7])
def test_a_gain_in_a_few_pairs_gets_the_sign_tests_p(gains):
    better, worse = resample([run_of([0.9] * gains + [0.5] * 50), run_of([0.5] * (gains + 50))])
    assert better.minus(worse, "type_score_f1").p == pytest.approx(2 / 2**gains, rel=0.2)


def test_each_metric_is_tested_on_its_own_counts():
    def run(typed):
        side = (2.0, 2.0, typed, 2.0, 0.0)
        return [PairCounts(str(n), side, (3.0, *side[1:])) for n in range(30)]

    better, worse = resample([run(2.0), run(1.0)])
    assert [better.minus(worse, metric).p < 0.001 for metric in METRICS] == [0, 1, 0, 0]


def test_equal_runs_have_no_difference():
    first, second = resample([run_of([0.1, 0.7, 0.3])] * 2)
    difference = first.minus(second, "score_f1")
    assert (difference.value, difference.p) == (0, 1)
    assert (difference.interval.low, difference.interval.high) == (0, 0)


@pytest.mark.slow
def test_systems_of_equal_merit_are_told_apart_about_one_time_in_twenty():
    random = np.random.default_rng(3)
    runs = resample([run_of(random.random(80)) for _ in range(600)], resamples=500)
    false_claims = [
        a.minus(b, "ali_f1").p < 0.05 for a, b in zip(runs[::2], runs[1::2], strict=True)
    ]
    assert 0.02 < np.mean(false_claims) < 0.09


def test_an_interval_does_not_depend_on_the_other_runs():
    own, other = (run_of(np.random.default_rng(seed).random(150)) for seed in (4, 5))
    alone, beside = resample([own])[0], resample([other, own])[1]
    assert [alone.interval(m) for m in METRICS] == [beside.interval(m) for m in METRICS]


def test_a_run_without_links_scores_zero():
    empty = [PairCounts("1", (0, 0, 0, 0, 0), (2, 0, 0, 0, 0))]
    assert resample([empty])[0].interval("ali_f1") == bootstrap.Interval(0, 0)


def test_runs_on_different_pairs_are_not_paired():
    short, long = run_of([1.0]), run_of([1.0, 0.0])
    with pytest.raises(ValueError, match="same pairs"):
        resample([short, long])
    with pytest.raises(ValueError, match="same pairs"):
        resample([short])[0].minus(resample([long])[0], "ali_f1")


def test_holm_scales_by_rank_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]


def test_the_interval_of_a_correlation_is_close_to_fishers():
    gold, noise = np.random.default_rng(6).normal(size=(2, 400))
    (interval,) = bootstrap.pearson_intervals([list(zip(gold + 3, gold + noise, strict=True))])
    z = np.arctanh(np.corrcoef(gold, gold + noise)[0, 1])
    fisher = np.tanh([z - 1.96 / 397**0.5, z + 1.96 / 397**0.5])
    assert (interval.low, interval.high) == pytest.approx(fisher, abs=0.012)


def test_draws_of_equal_scores_are_left_out_of_a_correlation():
    assert bootstrap.pearson_intervals([[(0, 1), (0, 1), (5, 4)]]) == [bootstrap.Interval(1, 1)]


def test_seeds_that_disagree_widen_the_interval_and_hide_a_gain():
    def seeds(*shares):
        return resample([run_of([share] * 50) for share in shares])

    mean, interval = mean_over_seeds(seeds(0.4, 0.5, 0.9), "ali_f1")
    assert (mean, interval.low, interval.high) == pytest.approx((0.6, 0.4, 0.9))
    steady = gain_over_seeds(seeds(0.5, 0.6, 1.0), seeds(0.4, 0.5, 0.9), "ali_f1")
    shaky = gain_over_seeds(seeds(0.3, 0.8, 1.0), seeds(0.4, 0.5, 0.9), "ali_f1")
    assert steady.value == pytest.approx(0.1) == shaky.value
    assert steady.p < 0.001 and shaky.p > 0.05 and shaky.interval.low < 0
