import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dataset_script.splits.dealing import deal
from dataset_script.splits.oversampling import oversample

rows = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1), st.integers(0, 60)), min_size=1, max_size=200)


@given(rows)
def test_groups_stay_whole(rows):
    stance, target, group = np.array(rows).T
    part = deal(stance, target, group, 5)
    assert len(set(zip(group, part, strict=True))) == len(set(group))
    assert set(part) <= set(range(5))


@given(rows)
def test_single_rows_are_spread_evenly_by_class_and_target(rows):
    stance, target, _ = np.array(rows).T
    part = deal(stance, target, np.arange(len(rows)), 5)
    for chosen in [stance >= 0] + [(stance == c) & (target <= t) for c in range(3) for t in range(2)]:
        assert np.ptp(np.bincount(part[chosen], minlength=5)) <= 1


@given(st.lists(st.integers(0, 2), min_size=1, max_size=100).map(np.array))
def test_oversampling_keeps_every_original_and_evens_the_classes(stance):
    positions, is_copy = oversample(stance)
    assert sorted(positions[~is_copy]) == list(range(len(stance)))
    assert set(np.bincount(stance[positions])) - {0} == {np.bincount(stance).max()}
