import pickle
import re
import statistics

import datasets
import evaluate
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

import stance_eval

from ..conftest import ROOT

METRIC = evaluate.load(stance_eval.METRIC)
# Each case draws from a subset of the classes, so that absent classes are common.
classes = st.sets(st.integers(0, 2), min_size=1).map(sorted).map(st.sampled_from)
pairs = st.tuples(classes, classes).flatmap(lambda both: st.lists(st.tuples(*both), min_size=1, max_size=40))


def loop_f1(rows, labels=(0, 1, 2)):
    total = 0
    for label in labels:
        hits = sum(guess == gold == label for guess, gold in rows)
        precision = hits / max(1, sum(guess == label for guess, _ in rows))
        recall = hits / max(1, sum(gold == label for _, gold in rows))
        total += 2 * precision * recall / (precision + recall) if hits else 0
    return 100 * total / len(labels)


@given(pairs)
def test_scores_equal_scikit_learn_and_a_plain_loop(rows):
    guess, gold = map(list, zip(*rows, strict=True))
    scores = METRIC.compute(predictions=guess, references=gold)
    expected = {"accuracy": accuracy_score(gold, guess)}
    for key, labels in (("f1", [0, 1, 2]), ("f1_favor_against", [1, 2])):
        expected[key] = f1_score(gold, guess, labels=labels, average="macro", zero_division=0)
        assert scores[key] == pytest.approx(loop_f1(rows, labels))
    per_class = precision_recall_fscore_support(gold, guess, labels=[0, 1, 2], zero_division=0)
    for name, values in zip(("precision", "recall", "f1"), per_class, strict=False):
        expected |= {f"{name}_{label}": v for label, v in zip(("neutral", "against", "favor"), values, strict=True)}
    assert scores == pytest.approx({key: 100 * value for key, value in expected.items()})
    assert {type(value) for value in scores.values()} == {float}


def test_a_large_input_is_counted_like_a_small_one(metric):
    guess, gold = np.random.default_rng(0).integers(0, 3, (2, 50_000))
    scores = metric.compute(predictions=guess, references=gold)
    assert scores["f1"] == pytest.approx(100 * f1_score(gold, guess, average="macro"))


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3, st.sampled_from(["a", "b/c"])), min_size=1, max_size=60))
def test_folds_and_targets_equal_a_plain_loop(rows):
    guess, gold, folds, targets = map(list, zip(*rows, strict=True))
    scores = METRIC.compute(
        predictions=guess,
        references=gold,
        folds=np.array(folds),
        targets=targets,
        sentiment_predictions=gold,
        sentiment_references=guess,
    )
    by_fold = [[row for row in rows if row[2] == fold] for fold in set(folds)]
    pooled = [loop_f1([row[:2] for row in fold]) for fold in by_fold]
    over_targets = [
        statistics.mean(loop_f1([row[:2] for row in fold if row[3] == t], (1, 2)) for t in {row[3] for row in fold})
        for fold in by_fold
    ]
    assert scores["f1"] == pytest.approx(statistics.mean(pooled)) == scores["sentiment_f1"]
    assert scores["f1_favor_against_target_mean"] == pytest.approx(statistics.mean(over_targets))
    assert scores.get("f1_std") == (pytest.approx(statistics.stdev(pooled), abs=1e-9) if len(by_fold) > 1 else None)
    assert {key.rpartition("/")[0] for key in scores} == {"", *targets}


@given(pairs, st.integers(0, 40))
def test_add_and_add_batch_equal_one_call(rows, cut):
    guess, gold = map(list, zip(*rows, strict=True))
    for one, other in rows[:cut]:
        METRIC.add(prediction=one, reference=other)
    METRIC.add_batch(predictions=guess[cut:], references=gold[cut:])
    assert len(METRIC) == len(rows)
    assert METRIC.compute() == METRIC.compute(predictions=guess, references=gold)


def test_add_takes_logits_and_optional_inputs(metric):
    metric.add(prediction=[0.1, 0.2, 0.9], reference="favor", folds=0)
    metric.add(prediction="deny", reference=2, folds=1)
    assert metric.compute()["accuracy_std"] == pytest.approx(statistics.stdev([100, 0]))


def test_a_refused_batch_leaves_earlier_ones_intact(metric):
    metric.add_batch(predictions=[0, 1], references=[0, 2])
    for bad in ({"predictions": [1, 7]}, {"folds": [0, 1]}, {"fold": [0, 1]}, {"sentiment_predictions": [0, 1]}):
        for method in (metric.add_batch, metric.compute):
            with pytest.raises(ValueError):
                method(**{"predictions": [1, 1], "references": [1, 1]} | bad)
    with pytest.raises(ValueError, match="confidence is 95"):
        metric.compute(predictions=[1], references=[1], confidence=95)
    assert metric.compute()["accuracy"] == 50
    with pytest.raises(ValueError, match="no rows"):
        metric.compute()


def test_memory_does_not_grow_with_the_rows(metric):
    metric.add_batch(predictions=[0, 1], references=[0, 2], folds=[0, 1])
    before = len(pickle.dumps(metric))
    for _ in range(200):
        metric.add_batch(predictions=[0, 1], references=[0, 2], folds=[0, 1])
    assert len(pickle.dumps(metric)) == before
    assert len(pickle.loads(pickle.dumps(metric))) == 402


def test_combine(metric):
    combined = evaluate.combine({"three": metric, "two": evaluate.load(stance_eval.METRIC, "two_class")})
    combined.add(prediction=1, reference=1)
    combined.add(prediction=2, reference=2)
    combined.add_batch(predictions=[2], references=[2])
    scores = combined.compute()
    assert (scores["three_f1"], scores["two_f1"]) == (pytest.approx(200 / 3), 100)


def test_two_class():
    metric = evaluate.load(stance_eval.METRIC, "two_class")
    assert metric.compute(predictions=np.array([[3.0, 1], [0, 2]]), references=[1, 2])["f1"] == 100
    assert metric.compute(predictions=[0, 2], references=[1, 2])["f1"] == 50
    metric.add(prediction=1, reference=1)
    with pytest.raises(ValueError, match=r"references\[0\] is neutral"):
        metric.add(prediction=1, reference=0)
    with pytest.raises(ValueError, match="Unknown config 'binary'"):
        evaluate.load(stance_eval.METRIC, "binary")


def test_summarize_equals_folds(metric):
    guess, gold = np.random.default_rng(1).integers(0, 3, (2, 5, 30))
    results = [metric.compute(predictions=p, references=r, confidence=0.9) for p, r in zip(guess, gold, strict=True)]
    together = metric.compute(predictions=guess.ravel(), references=gold.ravel(), folds=np.arange(150) // 30)
    assert metric.summarize(results) == pytest.approx(together)
    with pytest.raises(ValueError, match="differ in these keys"):
        metric.summarize([results[0], {"f1": 1.0}])


def test_any_number_of_targets_but_not_of_folds(metric):
    scores = metric.compute(predictions=[1] * 30_000, references=[1, 2] * 15_000, targets=range(30_000), confidence=0.9)
    assert scores["f1_target_mean_low"] < scores["f1_target_mean"] == pytest.approx(100 / 6)
    with pytest.raises(ValueError, match="limit is 2,000"):
        metric.compute(predictions=[0] * 3000, references=[0] * 3000, folds=range(3000))


@pytest.mark.filterwarnings("ignore:.*pin_memory")
def test_the_cards_examples_run(monkeypatch, tiny_encoder, tmp_path, capsys):
    from transformers import AutoModel, AutoTokenizer, TrainingArguments

    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "metric_script/README.md").read_text("utf-8"), re.DOTALL)
    assert len(examples) == 5
    spaces = [{} for _ in examples]
    for example, names in zip(examples, spaces, strict=True):  # each alone
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"^print.*  # (.*)", example, re.MULTILINE) != []

    for kind in (AutoModel, AutoTokenizer):  # without its three-class head
        kind.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    rows = datasets.Dataset.from_dict({"clean_text": ["hoax", "planet"] * 16, "stance": [1, 2] * 16})
    args = TrainingArguments(tmp_path, num_train_epochs=10, learning_rate=5e-3, save_strategy="no", report_to="none")
    trainer = spaces[1]["two_class_trainer"](datasets.DatasetDict(train=rows, validation=rows), tmp_path, args)
    trainer.train()
    assert trainer.evaluate()["eval_f1"] == 100


def test_unknown_arguments_are_refused_and_macro_is_not():
    for argument, message in (({"average": "weighted"}, 'only "macro"'), ({"pos_label": 2}, "Unknown argument")):
        with pytest.raises(ValueError, match=message):
            evaluate.load(stance_eval.METRIC, **argument)
    combined = evaluate.combine([evaluate.load(stance_eval.METRIC, average="macro")])
    assert combined.compute(predictions=[0, 1, 2], references=[0, 1, 2], average="macro")["f1"] == 100
    with pytest.raises(ValueError, match='only "macro"'):
        combined.compute(predictions=[0], references=[0], average="micro")


def test_two_class_refuses_an_unshifted_argmax():
    metric = evaluate.load(stance_eval.METRIC, "two_class")
    for predictions in ([0, 1], np.array([0, 0]), ["0", "1"], iter([0, 1])):
        with pytest.raises(ValueError, match="add 1 to their argmax"):
            metric.compute(predictions=predictions, references=[1, 2])
    with pytest.raises(ValueError, match="add 1"):
        metric.compare([1, 2], [0, 1], references=[1, 2])
    for predictions in (["neutral", "against"], np.eye(3)[:2]):
        assert metric.compute(predictions=predictions, references=[2, 1])["accuracy"] == 50
    for prediction in (1, 0, 2):  # a first few rows may well lack a class
        metric.add(prediction=prediction, reference=2)
    assert metric.compute()["recall_favor"] == pytest.approx(100 / 3)


def test_the_default_config_says_once_that_two_class_exists(metric, recwarn):
    metric.compute(predictions=[1] * 99, references=[1] * 99)
    metric.compute(predictions=[1] * 200, references=[0] + [1] * 199)
    assert not recwarn
    for _ in range(2):
        metric.compute(predictions=[1] * 100, references=[1, 2] * 50)
    assert ["two_class" in str(warning.message) for warning in recwarn] == [True]


@pytest.mark.parametrize("form", [list, pd.Series, lambda values: pd.Series(values, dtype="Int64"), pa.array])
@pytest.mark.parametrize("more", [(), ("folds",), ("folds", "groups", "targets")])
def test_rows_without_a_gold_sentiment_count_for_stance_alone(metric, form, more):
    random = np.random.default_rng(0)
    names = "predictions", "references", "sentiment_predictions", "sentiment_references", *more
    rows = {name: random.integers(0, 30 if name == "groups" else 3, 200) for name in names}
    has_gold = random.random(200) < 0.7
    if more:
        rows["folds"] = rows["groups"] % 3 if "groups" in more else rows["folds"]
    gaps = form(
        [int(own) if known else None for own, known in zip(rows["sentiment_references"], has_gold, strict=True)]
    )
    found = metric.compute(**rows | {"sentiment_references": gaps}, confidence=0.9)
    assert found["f1"] == metric.compute(**rows)["f1"]
    assert (
        found["sentiment_f1"] == metric.compute(**{name: own[has_gold] for name, own in rows.items()})["sentiment_f1"]
    )
    assert found["sentiment_f1_low"] < found["sentiment_f1"] < found["sentiment_f1_high"]
    assert "sentiment_f1" not in metric.compute(**rows | {"sentiment_references": [None] * 200}, confidence=0.9)


def test_a_gap_is_none_and_never_minus_one(metric):
    for truth in (None, 2):
        metric.add(prediction=1, reference=1, sentiment_predictions=2, sentiment_references=truth)
    assert metric.compute()["sentiment_accuracy"] == 100
    with pytest.raises(ValueError, match=r"sentiment_references\[1\] is -1"):
        metric.compute(
            predictions=[1, 1], references=[1, 1], sentiment_predictions=[0, 0], sentiment_references=[None, -1]
        )
