"""Gold is never scored as the prediction."""

import pandas as pd
import pytest

import stance_eval

from .conftest import GOLD, GUESS, ORDER, RIGHT, SCORES, TRUTH, WORDS, advice

SAID, LETTERS = WORDS[GUESS], pd.Series(GUESS).map({0: "C", 1: "B", 2: "A"})
PROBABILITIES = dict(zip(("p_none", "p_against", "p_favor"), SCORES.T, strict=True))


@pytest.mark.parametrize(
    "columns",
    [
        {"stance": WORDS[TRUTH], "roberta_pred": SAID},
        {"label": TRUTH, "y_hat": GUESS},
        {"y_true": TRUTH, "svm": GUESS},
        {"Ground Truth": WORDS[TRUTH], "Stance": SAID},
        {"label": WORDS[TRUTH], "response": SAID},
        {"label": WORDS[TRUTH]} | PROBABILITIES,
        {"label": SAID} | PROBABILITIES,
        {"pred_id": (GUESS + 1) % 3, "pred_label": SAID, "pred_prob": SCORES.max(axis=1)},
        {"stance": SAID, "correct": (GUESS == TRUTH) * 1, "seed": 1, "model": "bert", "seen": ORDER % 2},
        {"Haltung": SAID},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_one_column_is_plainly_it(score, columns):
    assert score(GOLD[["id"]].assign(**columns)) == RIGHT


@pytest.mark.parametrize(
    "columns",
    [
        {"stance": WORDS[TRUTH], "bert": SAID},
        {"label": TRUTH, "svm": GUESS},
        {"pred_a": SAID, "pred_b": SAID[ORDER]},
        {"llm_stance": SAID, "pred_round": ORDER % 2 + 1},
        {"label": SAID, "other": SAID[ORDER]},
        {"stance": WORDS[TRUTH], "bert": GUESS, "svm": GUESS[ORDER]},
    ],
    ids=lambda columns: ",".join(columns),
)
@pytest.mark.parametrize("header", [True, False])
def test_several_could_be_and_the_advice_works(score, columns, header):
    predictions = GOLD[["id"]].assign(**columns)
    options = advice(score(predictions, fails=True, header=header))
    assert len(options) == len(columns) and RIGHT in [score(predictions, *own, header=header) for own in options]


@pytest.mark.parametrize("rival", [LETTERS, GUESS == 2, SCORES[:, 2], "Stance: " + pd.Series(SAID)])
def test_a_copy_of_the_gold_beside_predictions_in_another_coding(score, rival):
    assert "'label' looks like a copy of the gold" in score(
        GOLD[["id"]].assign(label=WORDS[TRUTH], run1=rival), fails=True
    )


def test_an_empty_column_of_predictions_does_not_hand_over_to_the_gold(score):
    assert "looks like a copy of the gold" in score(GOLD.assign(pred=None), fails=True)


def test_a_column_named_as_gold_is_not_scored_unasked(score):
    assert "holds the gold labels" in score(GOLD[["id"]].assign(gold_label=SAID), fails=True)
    assert score(GOLD[["id"]].assign(gold_label=SAID), "--stance-column", "gold_label") == RIGHT


def test_one_table_for_both_sides(cli, tmp_path, built):
    both = GOLD.assign(bert=SAID)
    both.to_csv(path := tmp_path / "both.csv")
    (tmp_path / "link.csv").hardlink_to(path)
    for predictions, gold in ((both, both), (path, tmp_path / "link.csv")):
        assert stance_eval.score(predictions, gold=gold).confusion == RIGHT
        with pytest.raises(stance_eval.StanceEvalError, match="the same column"):
            stance_eval.score(predictions, gold=gold, stance_column="stance")
    assert "the same column" in cli(
        "score", built / "fixed/test.parquet", "--dataset", built, "--corpus", "fixed", fails=True
    )


def test_the_golds_sentiment_is_not_scored_either():
    gold = GOLD.assign(sentiment=pd.Series(ORDER % 3).map({0: "neg", 1: "other", 2: "pos"}))
    report = stance_eval.score(gold.assign(stance=SAID), gold=gold)
    assert "sentiment_f1" not in report.scores and "equals the gold's sentiment" in str(report)
    assert stance_eval.score(gold.assign(stance=SAID), gold=gold, sentiment_column="sentiment")["sentiment_f1"] == 100
    mine = gold.assign(stance=SAID, sentiment=ORDER % 3 - 1)
    with pytest.raises(stance_eval.StanceEvalError, match="sentiment_labels="):
        stance_eval.score(mine, gold=gold)
    meanings = {-1: "negative", 0: "neutral", 1: "positive"}
    assert (
        stance_eval.score(mine, gold=gold, sentiment_labels=meanings, sentiment_column="sentiment")["sentiment_f1"]
        == 100
    )


def test_the_report_says_what_was_read():
    report = stance_eval.score(GOLD.assign(key=GOLD["id"], pred=GUESS).drop(columns="id")[::-1], gold=GOLD)
    for part in (
        "stance from 'pred'",
        "1 = against",
        "by ID ('key' to the gold's 'id')",
        "Not used: column 1, 'target'",
        "Gold in",
    ):
        assert part in str(report)
    read = report.to_dict()["read"]
    assert read["predictions"]["columns"] == {"id": "'key'", "stance": "'pred'"}
    assert read["gold"]["labels"]["stance"] == {"AGAINST": "against", "FAVOR": "in favor", "NONE": "neutral"}


def test_a_results_file_with_both_sides_and_a_models_targets():
    both = pd.DataFrame(
        {"Predicted Target": GOLD["text"], "Predicted Stance": SAID, "Ground Truth Target": GOLD["target"]}
    )
    both = both.assign(**{"Ground Truth Stance": WORDS[TRUTH], "Stance_Correct": GUESS == TRUTH, "target1": "x"})
    report = stance_eval.score(both, gold=both, invalid="wrong")
    assert (report.confusion[1][:3], report.targets) == (RIGHT[1], ["buses", "ferries", "trams"])
    with pytest.raises(stance_eval.StanceEvalError, match="could each be the gold"):
        stance_eval.score(SAID, gold=pd.DataFrame({"label": WORDS[TRUTH], "stance": SAID}))
    with pytest.raises(stance_eval.StanceEvalError, match="spells its numbers out otherwise"):
        stance_eval.score(2 - GUESS, gold=pd.DataFrame({"label": WORDS[TRUTH], "true": 2 - TRUTH}), gold_column="true")
