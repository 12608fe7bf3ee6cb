import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch

CODES, WORDS = [2, 1, 0, 2], ["Believer", " deny ", "NONE", "in_favor"]
LOGITS = np.eye(3)[CODES]


def shuffled_column(values):
    return datasets.Dataset.from_dict({"x": values[::-1]}).select([3, 2, 1, 0])["x"]


FORMS = {
    "tuple": tuple(CODES),
    "words": WORDS,
    "mixed": [2, "against", 0.0, np.int64(2)],
    "uint64": np.array(CODES, np.uint64),
    "int8": np.array(CODES, np.int8),
    "floats": np.array(CODES, float),
    "strided": np.repeat(CODES, 2)[::2],
    "column vector": np.array(CODES)[:, None],
    "numpy words": np.array(WORDS),
    "tensor": torch.tensor(CODES),
    "list of tensors": list(torch.tensor(CODES)),
    "series": pd.Series(CODES, index=[9, 8, 7, 6]),
    "nullable series": pd.Series(CODES, dtype="Int64"),
    "series of words": pd.Series(WORDS),
    "categorical": pd.Series(WORDS, dtype="category"),
    "arrow": pa.array(CODES),
    "chunked words": pa.chunked_array([WORDS[:1], WORDS[1:]]),
    "dataset column": shuffled_column(CODES),
    "dataset words": shuffled_column(WORDS),
    "digits": ["2", " 1", "0.0", "2"],
    "logits": LOGITS,
    "logits and hidden states": (LOGITS, np.ones((4, 9, 8))),
    "scores by name": pd.DataFrame(LOGITS[:, [2, 0, 1]], columns=["p_favor", "p_none", "p_against"]),
    "lists of logits": LOGITS.tolist(),
    "dataset logits": shuffled_column(LOGITS.tolist()),
    "bfloat16 with gradients": torch.tensor(LOGITS, requires_grad=True).bfloat16(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_container_is_read(metric, form):
    assert metric.compute(predictions=FORMS[form], references=CODES)["f1"] == 100


@pytest.mark.parametrize("container", [list, lambda values: pd.Series(values, dtype=object)])
@pytest.mark.parametrize(
    "bad", [0.9, 7, -1, 3, 200, 258, 10**30, None, float("nan"), "maybe", "-1", True, b"favor", {}]
)
def test_anything_else_is_named_with_its_position(metric, container, bad):
    with pytest.raises(ValueError) as error:
        metric.compute(predictions=container([1, 1, bad, 1]), references=CODES)
    assert f"predictions[2] is {bad!r}" in str(error.value)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.array([0, 1, -1, 2]), r"\[2\] is -1"),
        (np.array([0, 1, 256, 2]), r"\[2\] is 256"),
        (np.array([0.0, 1.9, 1, 2]), r"\[1\] is 1.9"),
        (np.array([True] * 4), r"\[0\] is True"),
        (np.ma.array(CODES, mask=[0, 1, 0, 0]), r"\[1\] is None"),
        (pa.array([0, None, 1, 2]), r"\[1\] is None"),
        (pd.Series(["favor", "none", None, "favor"]), r"\[2\] is None"),
        (np.where(LOGITS == 1, np.nan, 0), r"\[0\].*NaN"),
        (np.ones((4, 2)), "two_class"),
        ((LOGITS, LOGITS), "any could be the logits"),
        (pd.DataFrame(LOGITS, columns=["id", "label", "score"]), "has the columns"),
        ([[1, 0, 0], [1, 0]] * 2, "as many in every row"),
        ([0, 1], "2 predictions for 4 references"),
        ("favor", "one value per row"),
        (None, "one value per row"),
    ],
)
def test_bad_columns(metric, bad, message):
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=bad, references=CODES)


@pytest.mark.parametrize("folds", [[0, None, 1, 1], np.array([0, np.nan, 1, 1]), pd.Series(["a", None, "b", "b"])])
def test_a_missing_fold_is_refused(metric, folds):
    with pytest.raises(ValueError, match=r"folds\[1\]"):
        metric.compute(predictions=CODES, references=CODES, folds=folds)


def test_a_class_label_in_another_order_is_refused(metric):
    features = datasets.Features({"x": datasets.ClassLabel(names=["against", "favor", "none"])})
    with pytest.raises(ValueError, match="numbers its classes"):
        metric.compute(predictions=CODES, references=datasets.Dataset.from_dict({"x": CODES}, features)["x"])


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("Stance: **Favor**.", 2),
        ("The author is in favour. So: FAVOR", 2),
        ("Against, as it does not support the bill", 1),
        ('{"stance": "none"}', 0),
        ("Support.", 2),
        ("favor or against", None),
        ("It is not in favor", None),
        ("isn't really against it", None),
        ("My favorite", None),
        ("", None),
        (None, None),
        (7, None),
    ],
)
def test_free_text(metric, answer, label):
    scores = [metric.compute(predictions=[answer], references=[gold], invalid="wrong") for gold in range(3)]
    assert [own["accuracy"] for own in scores] == [100 * (gold == label) for gold in range(3)]
    assert scores[0]["invalid_rate"] == 100 * (label is None)


def test_references_are_never_read_leniently(metric):
    with pytest.raises(ValueError, match=r"references\[0\]"):
        metric.compute(predictions=["favor"], references=["Stance: favor"], invalid="wrong")
