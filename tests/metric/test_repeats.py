import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from torch.utils.data import DistributedSampler


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.integers(40, 1_249),
    st.integers(1, 8),
    st.sampled_from([int, str]),
    st.sets(st.sampled_from(["folds", "targets", "groups", "sentiment"])),
)
def test_a_padded_split_scores_as_the_split(metric, size, processes, kind, optional):
    random = np.random.default_rng(size)
    names = ["predictions", "references", *sorted(optional - {"sentiment"})]
    names += ["sentiment_predictions", "sentiment_references"] * ("sentiment" in optional)
    columns = {name: random.integers(0, 3, size) for name in names}
    expected = metric.compute(**columns)
    for rank in range(processes):
        for rows in np.array_split(list(DistributedSampler(range(size), processes, rank)), 3):
            metric.add_batch(**{name: own[rows] for name, own in columns.items()}, ids=(rows + 10**18).astype(kind))
    scores = metric.compute(confidence=0.9, resamples=20)
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    if "folds" not in optional:
        assert scores["f1"] == pytest.approx(
            100 * f1_score(columns["references"], columns["predictions"], average="macro")
        )


def test_an_id_counts_in_each_of_its_targets_and_by_its_first_prediction(metric):
    for guess, gold, target in ((1, 1, "a"), (0, 2, "b"), (2, 1, "a")):
        metric.add(prediction=guess, reference=gold, targets=target, ids="x")
    with pytest.warns(UserWarning, match="1 rows were added again"):
        assert metric.compute()["accuracy"] == 50


@pytest.mark.parametrize(
    ("references", "ids", "message"),
    [
        ([0, 1, 2, 1], [5, 6, 5, 6], "The ID 5 came with two different references"),
        ([0, 1, 0, 1], [5, 6, 5, 6], "two epochs"),
        ([0, 1, 0, 1], np.arange(4) + 1e18, "lost digits"),
        ([0, 1, 0, 1], [1, 2, None, 4], r"ids\[2\] is None"),
        ([0, 1, 0, 1], [1, 2, "1", "2"], "Use one kind"),
        ([0, 1, 0, 1], [1, 2], "2 ids for 4"),
    ],
)
def test_ids_that_cannot_be_right(metric, references, ids, message):
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=[0, 1, 2, 2], references=references, ids=ids)
