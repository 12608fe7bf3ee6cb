"""What numbers mean, on each side."""

import json
from itertools import permutations

import datasets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import stance_eval
from stance_eval.evaluation.numbers import best_order, confusion, gain

from .conftest import GOLD, GUESS, RIGHT, TRUTH, WORDS, advice

OTHER_ORDERS = [np.array(order) for order in permutations(range(3))][1:]


def frame(values):
    return GOLD[["id"]].assign(stance=values)


@pytest.mark.parametrize("order", OTHER_ORDERS, ids=str)
@pytest.mark.parametrize("gold", [WORDS[TRUTH], TRUTH], ids=["words", "numbers"])
def test_predictions_in_another_order_are_refused_until_it_is_stated(score, order, gold):
    better, as_read, *_ = advice(score(frame(order[GUESS]), gold=frame(gold), fails=True))
    assert score(frame(order[GUESS]), *better, gold=frame(gold)) == RIGHT
    assert (
        np.sum(score(frame(order[GUESS]), *as_read, gold=frame(gold)), axis=1).tolist() == np.bincount(TRUTH).tolist()
    )


@pytest.mark.parametrize("order", OTHER_ORDERS, ids=str)
def test_gold_in_another_order(score, order):
    gold = frame(order[TRUTH])
    assert score(frame(WORDS[GUESS]), *advice(score(frame(WORDS[GUESS]), gold=gold, fails=True))[0], gold=gold) == RIGHT
    mapping = [f"--label={order[label]}={word}" for label, word in enumerate(WORDS)]
    _, same, _ = advice(score(frame(order[GUESS]), *mapping, gold=gold, fails=True))
    assert score(frame(order[GUESS]), *mapping, *same, gold=gold) == RIGHT


def test_a_mapping_reaches_only_gold_that_means_nothing_without_it():
    swapped = np.array(["NONE", "FAVOR", "AGAINST"])[GUESS]
    assert stance_eval.score(swapped, gold=GOLD, labels={"favor": "against", "against": "favor"}).confusion == RIGHT
    signs, meanings = np.array([0, -1, 1]), {-1: "against", 1: "favor"}
    assert stance_eval.score(signs[GUESS], gold=signs[TRUTH], labels=meanings).confusion == RIGHT
    with pytest.raises(stance_eval.StanceEvalError, match="gold_labels="):
        stance_eval.score(GUESS, gold=signs[TRUTH], labels=meanings)
    assert stance_eval.score(GUESS, gold=signs[TRUTH], gold_labels=meanings).confusion == RIGHT


def test_the_gold_can_show_the_order_of_a_system_that_knows_nothing():
    noise = np.random.default_rng(1).integers(0, 3, 120)
    named = datasets.Dataset.from_pandas(GOLD).class_encode_column("stance")
    for predictions, gold in ((noise, named), (frame((TRUTH + 1) % 3).assign(pred=noise), GOLD)):
        with pytest.raises(stance_eval.StanceEvalError, match=r"labels=.'0': '(against|favor)'"):
            stance_eval.score(predictions, gold=gold)


def test_weak_systems_are_seldom_refused():
    random, refused = np.random.default_rng(0), 0
    for size in [10, 30, 100, 300, 3_000] * 200:
        truth, guess = (random.choice(3, size, p=random.dirichlet([1] * 3)) for _ in range(2))
        refused += best_order(confusion(truth, guess)).is_far
    assert refused < 10
    assert stance_eval.score([0] * 120, gold=GOLD)["recall_neutral"] == 100


@given(st.integers(0, 999), st.sampled_from(OTHER_ORDERS))
def test_the_gain_is_in_cohens_kappa(seed, order):
    truth, guess = np.random.default_rng(seed).integers(0, 3, (2, 600))
    guess = np.where(truth == 1, 2, guess)
    expected = cohen_kappa_score(truth, order[guess]) - cohen_kappa_score(truth, guess)
    assert gain(confusion(truth, guess), tuple(order)).kappa == pytest.approx(expected, abs=0.03)


def test_each_system_has_its_own_mapping(cli, tmp_path):
    for name, values in {
        "a": GUESS,
        "b": 2 - GUESS,
        "c": pd.Series(GUESS).map("LABEL_{}".format),
        "gold": TRUTH,
    }.items():
        frame(values).to_csv(tmp_path / f"{name}.csv", index=False)
    command = ["compare", *(tmp_path / f"{name}.csv" for name in "abc"), "--gold", tmp_path / "gold.csv", "--json"]
    command += [f"--label=c:LABEL_{label}={word}" for label, word in enumerate(WORDS)]
    own = advice(cli(*command, fails=True))[0]
    assert own[:2] == ["--label", "b:0=favor"]
    assert [s["confusion"]["gold_by_predicted"] for s in json.loads(cli(*command, *own))["systems"]] == [RIGHT] * 3
    with pytest.raises(stance_eval.StanceEvalError, match="a would fit"):  # a mapping for all does not vouch for each
        stance_eval.compare({"b": 2 - GUESS, "a": GUESS}, gold=GOLD, labels=dict(enumerate(WORDS[::-1])))
    with pytest.raises(stance_eval.StanceEvalError, match="the system 'z'"):
        stance_eval.compare({"b": GUESS, "a": GUESS}, gold=GOLD, labels={"z": {0: "favor"}})


def test_numbers_in_answers_get_the_same_checks():
    for answers, options in (([f"Answer: {n}" for n in 2 - GUESS], {}), ((2 - GUESS).astype(str), {"parser": int})):
        with pytest.raises(stance_eval.StanceEvalError, match="in another order"):
            stance_eval.score(answers, gold=GOLD, invalid="wrong", **options)
    for coding in (GUESS - 1, GUESS + 1):
        with pytest.raises(stance_eval.StanceEvalError, match="cannot tell what"):
            stance_eval.score(coding, gold=GOLD, invalid="wrong")
    failed = [-1, "Answer: -1", "1.5", *GUESS[3:]]
    assert stance_eval.score(failed, gold=GOLD, invalid="wrong")["invalid_rate"] == 100 * 3 / 120


def test_losses_and_one_file_in_its_own_order_are_refused():
    with pytest.raises(stance_eval.StanceEvalError, match="the lowest of"):
        stance_eval.score(pd.DataFrame(-np.eye(3)[GUESS] + 0.5, columns=WORDS).add_prefix("loss_"), gold=GOLD)
    with pytest.raises(stance_eval.StanceEvalError, match="unlike the other files"):
        stance_eval.score([GUESS, GUESS, 2 - GUESS], gold=[TRUTH] * 3)
