import json
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score

import stance_eval

from ..conftest import run
from ..dataset.leaks import configs

GOLD = pd.DataFrame({"ID": list("abcdef"), "Target": list("xxxyyy"), "Tweet": "t"}).assign(
    Stance=["FAVOR", "AGAINST", "NONE"] * 2
)
GUESS = GOLD.assign(Stance=["FAVOR", "FAVOR", "UNKNOWN", "AGAINST", "AGAINST", "NONE"])
F1 = 100 * f1_score([2, 1, 0] * 2, [2, 2, 0, 1, 1, 0], average="macro")


@pytest.fixture
def gold(tmp_path):
    GOLD.to_csv(tmp_path / "gold.txt", sep="\t", index=False)
    return tmp_path / "gold.txt"


WRITERS = {
    "SemEval, reordered": lambda path: GUESS[::-1].to_csv(path, sep="\t", index=False),
    "SemEval without a header": lambda path: GUESS[::-1].to_csv(path, sep="\t", index=False, header=False),
    "words": lambda path: path.write_text("\n".join(GUESS["Stance"]) + "\n\n"),
    "integers": lambda path: path.write_text("2\n2\n0\n1\n1\n0"),
    "a JSON list": lambda path: path.write_text("[2, 2, 0, 1, 1, 0]"),
    "pairs": lambda path: GUESS[["ID", "Stance"]][::-1].to_csv(path, index=False, header=False),
    "beside the gold": lambda path: GOLD.assign(Prediction=GUESS["Stance"]).to_csv(path),
    "JSON Lines": lambda path: GUESS[::-1].to_json(path, orient="records", lines=True),
    "Parquet": lambda path: GUESS[::-1].to_parquet(path),
    "xlsx": lambda path: GUESS[::-1].to_excel(path, startrow=2, engine="openpyxl"),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_form_of_predictions(cli, gold, tmp_path, form):
    WRITERS[form](path := tmp_path / "guess.xlsx")  # the name is not what tells the format
    assert json.loads(cli("score", path, "--gold", gold, "--json"))["f1"] == pytest.approx(F1)


def test_the_api_takes_data_in_memory():
    for predictions in (GUESS[::-1], [2, 2, 0, 1, 1, 0], np.eye(3)[[2, 2, 0, 1, 1, 0]]):
        assert stance_eval.score(predictions, gold=GOLD)["f1"] == pytest.approx(F1)
    assert stance_eval.score(["favor", "none"], gold=["favor", "against"]).two_class


def test_the_report(cli, gold, tmp_path):
    GUESS.to_csv(tmp_path / "p.csv")
    report = stance_eval.score(tmp_path / "p.csv", gold=gold)
    assert report.confusion == confusion_matrix([2, 1, 0] * 2, [2, 2, 0, 1, 1, 0]).tolist()
    text = cli("score", tmp_path / "p.csv", "--gold", gold)
    assert text == f"{report}\n"
    for part in ("three-class macro F1, pooled", "mean over targets", f"{F1:.2f}", "95% interval", "Majority", "†"):
        assert part in text
    assert "classes:3|aggregate:pooled" in report.signature
    assert stance_eval.score(GUESS, gold=GUESS.copy()).signature != stance_eval.score(GUESS, gold=GOLD).signature


@pytest.mark.parametrize(
    ("guess", "message"),
    [
        (GUESS[1:], "1 missing ('a')"),
        (GUESS.assign(ID=list("abcdez")), "1 missing ('f'); 1 not in the gold ('z')"),
        (pd.concat([GUESS, GUESS[:1]]), "1 repeated ('a')"),
        (GUESS.assign(ID=list("aacdef")), "1 repeated ('a')"),
        (GUESS[["Stance"]][1:], "has 5 rows"),
        (GUESS.assign(Stance=[0, 1, 2, 3, 1, 1]), "line 5: cannot tell"),
        (GUESS.assign(Stance=[0, 1, None, 2, 1, 1]), "line 4: the stance is empty"),
        (GUESS.assign(ID="9.2E+17"), "line 2: the ID 9.2E+17 was rounded"),
    ],
)
def test_rows_that_do_not_match_are_refused(cli, gold, tmp_path, guess, message):
    guess.to_csv(tmp_path / "p.csv", index=False)
    assert message in cli("score", tmp_path / "p.csv", "--gold", gold, fails=True)


@pytest.mark.parametrize("prefix", ["", "x"])
def test_large_files_are_joined_too(tmp_path, prefix):
    random, size = np.random.default_rng(0), 120_000
    ids = [f"{prefix}{10**17 + 7919 * n % size}" for n in range(size)]
    gold, guess = (pd.DataFrame({"id": ids, "stance": random.integers(0, 3, size)}) for _ in range(2))
    gold.to_csv(tmp_path / "gold.csv", index=False)
    guess.sample(frac=1, random_state=0).to_csv(tmp_path / "p.csv", index=False)
    report = stance_eval.score(tmp_path / "p.csv", gold=tmp_path / "gold.csv")
    assert report.confusion == confusion_matrix(gold["stance"], guess["stance"]).tolist()
    pd.concat([guess, guess[:1]]).to_csv(tmp_path / "p.csv", index=False)
    shutil.copy(tmp_path / "p.csv", tmp_path / "copy.csv")
    for truth in ("gold.csv", "copy.csv"):
        with pytest.raises(stance_eval.StanceEvalError, match="1 repeated"):
            stance_eval.score(tmp_path / "p.csv", gold=tmp_path / truth)


def test_by_position_and_labels(cli, gold, tmp_path):
    GUESS.assign(ID=range(6), Stance=[1, 1, 0, -1, -1, 0]).to_csv(tmp_path / "p.csv")
    command = ("score", tmp_path / "p.csv", "--gold", gold, "--json", "--label", "1=favor", "--label", "-1=against")
    assert "--by-position" in cli(*command, fails=True)
    assert json.loads(cli(*command, "--by-position"))["f1"] == pytest.approx(F1)


def test_zeros_and_ones_are_not_guessed_for_two_classes():
    with pytest.raises(stance_eval.StanceEvalError, match=r"labels=.'0': 'against'"):
        stance_eval.score(pd.DataFrame({"label": [0, 1]}), gold=["against", "favor"])


def test_free_text_answers(tmp_path):
    answers = GUESS.assign(Stance=["Stance: favor", "", "No idea", "favor!", "against", "none"])
    report = stance_eval.score(answers, gold=GOLD, invalid="wrong")
    assert (report["accuracy"], report["invalid_rate"]) == pytest.approx((400 / 6, 200 / 6))
    assert "unreadable" in str(report)
    (tmp_path / "answers.txt").write_text("Well, favor\nagainst\nnone\n")
    assert stance_eval.score(tmp_path / "answers.txt", gold=[2, 1, 0], invalid="wrong")["f1"] == 100


def test_folds_from_one_file_or_one_each(cli, built, tmp_path, metric):
    folds = [fold["validation"].assign(prediction=lambda rows: rows["group"] % 3) for fold in configs(built, "sample")]
    rows, where = pd.concat(folds), ("--dataset", built, "--corpus", "sample", "--json")
    expected = metric.compute(
        predictions=rows["prediction"],
        references=rows["stance"],
        folds=rows["fold"],
        groups=rows["group"],
        confidence=0.95,
    )
    rows[["id", "prediction", "sentiment"]].sample(frac=1, random_state=0).to_csv(tmp_path / "all.csv")
    (tmp_path / "each").mkdir()
    for number, fold in enumerate(folds):
        fold["prediction"].to_csv(tmp_path / f"each/{number}.txt", index=False, header=False)
    for predictions in ([tmp_path / "all.csv"], [tmp_path / "each"], sorted((tmp_path / "each").iterdir())):
        scores = json.loads(cli("score", *predictions, *where))
        assert {key: scores[key] for key in expected} == pytest.approx(expected)
        assert (
            len(scores["folds"]) == 5 and "mean-over-folds" in scores["signature"] and "groups" in scores["signature"]
        )
        assert "sentiment_f1" not in scores  # beside "prediction", that column is the gold's own
    one = stance_eval.score(tmp_path / "each/3.txt", dataset=built, corpus="sample_fold3")
    assert one["f1"] == scores["folds"]["3"]["f1"]
    rows["prediction"].to_csv(tmp_path / "bare.txt", index=False)
    assert "order of the rows" in cli("score", tmp_path / "bare.txt", *where, fails=True)


def test_sentiment_and_the_two_class_corpus(built):
    rows = pd.concat(fold["validation"] for fold in configs(built, "climate"))[::-1]
    report = stance_eval.score(rows[["id", "stance", "sentiment"]], dataset=built, corpus="climate")
    assert (report["f1"], report["sentiment_accuracy"]) == (100, 100)
    assert "two-class macro F1" in str(report)


def test_mistakes_are_one_line(cli, built, gold):
    assert "No such file" in cli("score", "absent.csv", "--gold", gold, fails=True)
    assert "either as --gold" in cli("score", gold, fails=True)
    assert "it holds climate" in cli("score", gold, "--dataset", built, "--corpus", "x", fails=True)
    assert "no split 'dev'" in cli("score", gold, "--dataset", built, "--corpus", "fixed", "--split", "dev", fails=True)


def test_scoring_imports_no_heavy_library(gold):
    program = (
        "import sys; from stance_eval.cli.commands import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    )
    loaded = run(sys.executable, "-c", program, "score", shutil.copy(gold, f"{gold}.2"), "--gold", gold).stdout.split()
    assert not {"pandas", "datasets", "evaluate", "sklearn"} & set(loaded)


def test_published_values(cli, real, sources, real_predictions):
    def headline(scores):
        return [round(scores[key], 2) for key in ("f1", "f1_favor_against", "f1_favor_against_target_mean")]

    def score(*arguments):
        return json.loads(cli("score", *arguments, "--json"))

    theirs, official = real_predictions / "transformer", sources / "semeval/testdata-taskA-all-annotations.txt"
    assert "--by-position" in cli("score", theirs / "predicted.txt", "--gold", official, fails=True)
    for gold in (["--gold", theirs / "gold.txt"], ["--gold", official, "--by-position"]):
        scores = score(theirs / "predicted.txt", *gold)
        assert (round(scores["accuracy"], 2), headline(scores)) == (68.29, [65.19, 69.15, 60.19])
    targets = ("atheism", "climate", "feminist", "hillary", "abortion")
    guesses, golds = ([real_predictions / f"tweeteval/{t}.{kind}.txt" for t in targets] for kind in ("pred", "gold"))
    for gold in (["--gold", *golds, "--each", "target"], ["--dataset", real, "--corpus", "semeval"]):
        assert headline(scores := score(*guesses, *gold)) == [69.61, 72.44, 62.79]
    assert headline(scores["majority"]) == [43.48, 65.22, 40.09]
