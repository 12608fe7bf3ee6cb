import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.coverage import simulate
from metric_script.significance import holm, welch


def macro_f1(guess, gold, axis=-1):
    hits = [((guess == c) & (gold == c)).sum(axis) for c in range(3)]
    sizes = [(guess == c).sum(axis) + (gold == c).sum(axis) for c in range(3)]
    return 100 * np.mean([2 * h / np.maximum(s, 1) for h, s in zip(hits, sizes, strict=True)], axis=0)


def system(random, gold, skill):
    return np.where(random.random(len(gold)) < skill, gold, random.integers(0, 3, len(gold)))


def test_interval_equals_scipys(metric):
    random = np.random.default_rng(0)
    guess = system(random, gold := random.integers(0, 3, 400), 0.5)
    ours = metric.compute(predictions=guess, references=gold, confidence=0.9, resamples=20_000)
    theirs = stats.bootstrap((guess, gold), macro_f1, paired=True, method="percentile", confidence_level=0.9, rng=1)
    assert (ours["f1_low"], ours["f1_high"]) == pytest.approx(tuple(theirs.confidence_interval), abs=0.15)


def test_interval_by_fold_and_group_equals_resampling_by_hand(metric):
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(120), random.integers(1, 7, 120))
    guess = system(random, gold := random.integers(0, 3, 120)[groups], 0.5)
    for part in np.array_split(random.permutation(len(groups)), 3):  # groups span batches
        metric.add_batch(
            predictions=guess[part], references=gold[part], groups=groups[part] * 1000, folds=groups[part] % 2
        )
    ours = metric.compute(confidence=0.9, resamples=20_000)
    members = [np.flatnonzero(groups == group) for group in range(120)]

    def draw(fold):
        rows = np.concatenate([members[group] for group in random.choice(np.arange(fold, 120, 2), 60)])
        return macro_f1(guess[rows], gold[rows])

    theirs = np.quantile([(draw(0) + draw(1)) / 2 for _ in range(4000)], [0.05, 0.95])
    assert (ours["f1_low"], ours["f1_high"]) == pytest.approx(tuple(theirs), abs=0.3)


def test_paired_tests_equal_scipys(metric):
    random = np.random.default_rng(3)
    gold = random.integers(0, 3, 300)
    first, second = system(random, gold, 0.55), system(random, gold, 0.45)
    ours = metric.compare(first, second, references=gold, resamples=20_000)

    def gap(one, other, truth=gold, axis=-1):
        return macro_f1(one, truth, axis) - macro_f1(other, truth, axis)

    shuffled = stats.permutation_test((first, second), gap, permutation_type="samples", vectorized=True, rng=0)
    drawn = stats.bootstrap((first, second, gold), gap, paired=True, method="percentile", rng=0)
    seen = gap(first, second)
    assert 0.01 < shuffled.pvalue < 0.6
    assert ours["f1_difference"] == pytest.approx(seen)
    assert ours["f1_p_randomization"] == pytest.approx(shuffled.pvalue, abs=0.02)
    assert ours["f1_p_bootstrap"] == pytest.approx(
        np.mean(abs(drawn.bootstrap_distribution - seen) >= abs(seen)), abs=0.02
    )
    assert (ours["f1_difference_low"], ours["f1_difference_high"]) == pytest.approx(
        tuple(drawn.confidence_interval), abs=0.3
    )


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.slow
def test_coverage_and_false_alarms_by_simulation(metric, clustered):
    random, trials = np.random.default_rng(0), 600
    truth = 100 * (0.5 + 0.5 / 3)  # balanced classes, right by skill half of the time
    covered, covered_by_rows, alarms = 0, 0, np.zeros(2)
    for _ in range(trials):
        rows = np.repeat(np.arange(300), random.geometric(0.3, 300) if clustered else 1)
        gold = random.integers(0, 3, 300)
        first, second, gold = system(random, gold, 0.5)[rows], system(random, gold, 0.5)[rows], gold[rows]
        options = {"references": gold, "confidence": 0.95, "resamples": 400}
        by_rows = metric.compute(predictions=first, **options)
        options["groups"] = rows if clustered else None
        scores, tests = metric.compute(predictions=first, **options), metric.compare(first, second, **options)
        covered += scores["f1_low"] <= truth <= scores["f1_high"]
        covered_by_rows += by_rows["f1_low"] <= truth <= by_rows["f1_high"]
        alarms += [tests["f1_p_bootstrap"] < 0.05, tests["f1_p_randomization"] < 0.05]
    assert covered / trials == pytest.approx(0.95, abs=0.025)
    assert alarms / trials == pytest.approx([0.05, 0.05], abs=0.025)
    assert (covered_by_rows / trials < 0.75) == clustered


def test_many_small_targets_do_not_shrink_the_interval(metric):
    random = np.random.default_rng(0)
    guess = system(random, gold := random.integers(0, 3, 300), 0.5)
    plain, split = (
        metric.compute(predictions=guess, references=gold, targets=targets, confidence=0.95)
        for targets in (None, np.arange(300))
    )
    assert split["f1_high"] - split["f1_low"] == pytest.approx(plain["f1_high"] - plain["f1_low"], rel=0.15)


def test_identical_systems_give_p_of_one(metric):
    guess, gold, folds = np.random.default_rng(0).integers(0, 3, (3, 200))
    tests = metric.compare(guess, guess, references=gold, folds=folds, groups=np.arange(200) // 2)
    assert {value for key, value in tests.items() if "_p_" in key} == {1}
    assert metric.welch([60, 61, 62], [60, 61, 62]) == metric.welch([60, 60], [60, 60]) == 1


def test_intervals_are_seeded_and_ignore_row_order(metric):
    guess, gold, groups = np.random.default_rng(0).integers(0, [[3], [3], [90]], (3, 200))
    first, again, other = (
        metric.compute(
            predictions=guess[order], references=gold[order], groups=groups[order], confidence=0.95, seed=seed
        )
        for order, seed in ((slice(None), 0), (slice(None, None, -1), 0), (slice(None), 1))
    )
    assert first == again != other


def test_a_rare_class_is_marked(metric):
    gold = [0] * 5 + [1, 2] * 50
    scores = metric.compute(predictions=gold, references=gold, confidence=0.95)
    marked = {key.removesuffix("_rare") for key in scores if key.endswith("_rare")}
    assert marked == {"f1", "f1_neutral", "precision_neutral", "recall_neutral"}


@given(st.integers(0, 10**6), st.integers(2, 10), st.integers(2, 10))
def test_welch_equals_scipys(seed, size, other_size):
    random = np.random.default_rng(seed)
    first, second = random.normal(60, 1, size), random.normal(61, 3, other_size)
    assert welch(first, second) == pytest.approx(stats.ttest_ind(first, second, equal_var=False).pvalue, rel=1e-4)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(("targets", "rows", "folds"), [(5, 30, 0), (200, 6, 0), (200, 0, 0), (40, 15, 5)])
def test_a_mean_over_targets_is_covered(targets, rows, folds):
    covered, holds_its_score = simulate(targets, rows, folds, trials=200)
    assert covered > 0.9 and holds_its_score == 1


def test_the_jackknife_equals_leaving_groups_out_by_hand(metric):
    random = np.random.default_rng(0)
    groups, targets, gold = random.integers(0, [[150], [4], [3]], (3, 400))
    first, second = system(random, gold, 0.6), system(random, gold, 0.5)

    def gap(keep):
        parts = [keep & (targets == target) for target in range(4)]
        return np.mean([macro_f1(first[part], gold[part]) - macro_f1(second[part], gold[part]) for part in parts])

    left_out = np.array([gap(groups != group) for group in set(groups)])
    error, seen = np.sqrt((len(left_out) - 1) * left_out.var()), gap(groups >= 0)
    ours = metric.compare(first, second, references=gold, targets=targets, groups=groups)
    assert ours["f1_target_mean_difference_high"] - seen == pytest.approx(stats.t.ppf(0.975, 140) * error, rel=0.02)
    assert ours["f1_target_mean_p_bootstrap"] == pytest.approx(2 * stats.t.sf(abs(seen) / error, 140), rel=0.1)


def test_a_mean_over_many_small_folds_is_inside_its_interval(metric):
    random = np.random.default_rng(0)
    guess = system(random, gold := random.integers(0, 3, 1_200), 0.6)
    scores = metric.compute(predictions=guess, references=gold, folds=np.arange(1_200) % 200, confidence=0.95)
    assert scores["f1"] - scores["f1_low"] == pytest.approx(scores["f1_high"] - scores["f1"])
