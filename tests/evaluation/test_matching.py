"""Rows are matched by position only when nothing else could match them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import stance_eval

from .conftest import GOLD, GUESS, ORDER, RIGHT, TRUTH, WORDS, advice

ALL = GOLD.rename(columns={"stance": "gold"}).assign(pred=WORDS[GUESS])
SHUFFLED = ALL.iloc[ORDER]
CLEANED = SHUFFLED["text"].str.replace("@anna", "@user").str.upper().str.rstrip("!") + " #SemST"


@pytest.mark.parametrize(
    "columns",
    [
        {"guid": SHUFFLED["id"]},
        {"": SHUFFLED["id"] * 1.0},
        {"sentence": SHUFFLED["text"]},
        {"input_str": CLEANED},
        {"row": np.arange(120), "uid": SHUFFLED["id"]},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_ids_or_texts_under_any_name_decide(score, columns):
    assert score(pd.DataFrame(columns | {"pred": SHUFFLED["pred"]})) == RIGHT


def test_the_golds_ids_may_have_another_name_too(score):
    assert score(SHUFFLED[["id", "pred"]], gold=GOLD.rename(columns={"id": "example"})) == RIGHT


@pytest.mark.parametrize(
    "columns",
    [
        {"target": SHUFFLED["target"]},
        {"gold": SHUFFLED["gold"]},
        {"prompt": "Tweet: " + SHUFFLED["text"] + " What is its stance?"},
        {"text": SHUFFLED["text"].str[6:25]},
        {"id": GOLD["id"].to_numpy(), "gold": SHUFFLED["gold"]},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_whatever_shows_another_order_causes_a_refusal(score, columns):
    assert "with rows matched by" in score(pd.DataFrame(columns | {"pred": SHUFFLED["pred"]}), fails=True)
    in_order = {name: cells.sort_index() if name != "id" else cells for name, cells in columns.items()}
    assert score(pd.DataFrame(in_order | {"pred": ALL["pred"]})) == RIGHT


@pytest.mark.parametrize(
    ("predictions", "gold"),
    [
        (SHUFFLED[["pred"]].reset_index(), GOLD),  # a shuffled index
        (SHUFFLED[["pred"]].reset_index(names=""), GOLD.assign(id=np.arange(1, 121))),  # off by one as IDs
        (SHUFFLED[["pred"]].reset_index(names="id"), GOLD.drop(columns="id")),
        (SHUFFLED[["text", "pred"]].assign(id=GOLD["id"].to_numpy()), GOLD),  # numbered anew
        (SHUFFLED[["text", "pred"]].assign(id=np.arange(120)), GOLD),
        (SHUFFLED[["pred"]].assign(id=np.arange(120), source_id=SHUFFLED["id"]), GOLD),
        (SHUFFLED[["pred"]].assign(id=GOLD["id"].to_numpy(), source_id=SHUFFLED["id"]), GOLD),
        (ALL[["pred"]].assign(index=np.arange(120)), GOLD.assign(id=ORDER)),
        (ALL[["pred"]].assign(id=np.arange(120)), GOLD),
    ],
)
def test_two_ways_of_matching_are_refused_and_the_advice_works(score, predictions, gold):
    results = []
    for options in advice(score(predictions, gold=gold, fails=True)):
        try:
            results.append(score(predictions, *options, gold=gold))
        except AssertionError:  # the other way may meet a further refusal
            continue
    assert RIGHT in results


def test_ids_and_texts_that_repeat_under_several_targets(score):
    gold = GOLD.assign(id=GOLD.groupby("target").cumcount())
    gold["text"] = GOLD["text"].to_numpy()[gold["id"]]
    mine = gold.assign(stance=WORDS[GUESS]).iloc[ORDER]
    assert score(mine, gold=gold) == score(mine.drop(columns="id"), gold=gold) == RIGHT
    assert "stands more than once" in score(mine[["text", "stance"]], gold=gold, fails=True)


def test_files_in_another_order_than_the_golds_targets(tmp_path):
    for target, rows in ALL.groupby("target"):
        rows["pred"].to_csv(tmp_path / target, index=False, header=False)
    with pytest.raises(stance_eval.StanceEvalError, match="trams, ferries, buses"):
        stance_eval.score(tmp_path, gold=GOLD)
    assert stance_eval.score([tmp_path / name for name in ("trams", "ferries", "buses")], gold=GOLD).confusion == RIGHT


@pytest.mark.parametrize("key", ["id", "text"])
def test_a_subset(score, key):
    some, expected = SHUFFLED[[key, "pred"]][:50], confusion_matrix(TRUTH[ORDER[:50]], GUESS[ORDER[:50]]).tolist()
    assert advice(score(some, fails=True)) == [["--subset"]]
    assert score(some, "--subset") == expected
    report = stance_eval.score(some, gold=GOLD, subset=True)
    assert "|subset:50/120|" in report.signature and "50 of the 120 rows" in str(report)
    assert "subset" not in stance_eval.score(ALL, gold=GOLD, subset=True).signature
    assert "not in the gold" in score(some, "--subset", gold=GOLD[:100], fails=True)
    assert "repeated" in score(pd.concat([some, some[:1]]), "--subset", fails=True)


def test_systems_are_compared_on_the_rows_that_all_predicted():
    result = stance_eval.compare({"a": ALL[:90], "b": ALL[30:]}, gold=GOLD, subset=True)
    expected = confusion_matrix(TRUTH[30:90], GUESS[30:90]).tolist()
    assert [report.confusion for report in result.systems.values()] == [expected] * 2


def test_by_position_for_one_system_does_not_spoil_another(cli, tmp_path):
    for name, rows in {"a": ALL.assign(id=range(120)), "b": SHUFFLED, "gold": GOLD.assign(pred=GOLD["stance"])}.items():
        rows[["id", "pred"]].set_axis(["id", "stance"], axis=1).to_csv(tmp_path / f"{name}.csv", index=False)
    command = ("compare", tmp_path / "a.csv", tmp_path / "b.csv", "--gold", tmp_path / "gold.csv", "--json")
    assert "--match b:id" in cli(*command, "--by-position", fails=True)
    systems = json.loads(cli(*command, *advice(cli(*command, fails=True))[0]))["systems"]
    assert [system["confusion"]["gold_by_predicted"] for system in systems] == [RIGHT] * 2


def test_oversampled_copies_are_never_scored(built):
    train = pd.read_parquet(path := built / "sample/fold0/train.parquet").assign(pred=lambda rows: rows["group"] % 3)
    own = train[~train["is_copy"]]
    for predictions in (train[["id", "pred"]][::-1], train["pred"].tolist(), train, own[["id", "pred"]]):
        report = stance_eval.score(predictions, gold=path)
        assert report.confusion == confusion_matrix(own["stance"], own["pred"]).tolist()
    assert f"{train['is_copy'].sum()} marked as oversampled copies" in str(report)


def test_ids_wrapped_in_words_and_indexes_kept_in_json(score):
    assert score(SHUFFLED[["pred"]].assign(custom_id="request-" + SHUFFLED["id"].astype(str))) == RIGHT
    assert "--match row" in score(SHUFFLED[["pred"]].assign(guid=[f"test-{row}" for row in ORDER]), fails=True)
    for orient in ("split", "index", "dict"):
        assert stance_eval.score(SHUFFLED.set_index("id")[["pred"]].to_dict(orient), gold=GOLD).confusion == RIGHT


def test_some_row_numbers_may_count_from_0_or_1(score):
    some = ALL[:50].assign(row=np.arange(1, 51))[["row", "pred"]]
    _, from_one = advice(score(some, "--subset", "--match", "row", fails=True))
    assert score(some, "--subset", *from_one) == confusion_matrix(TRUTH[:50], GUESS[:50]).tolist()


def test_the_gold_shows_rows_or_files_in_another_order(tmp_path):
    with pytest.raises(stance_eval.StanceEvalError, match="in the order of the gold's column 1"):
        stance_eval.score(ALL["pred"], gold=SHUFFLED["gold"])
    assert stance_eval.score(SHUFFLED["pred"].tolist(), gold=SHUFFLED["gold"]).confusion == RIGHT
    assert "no better than chance" in str(stance_eval.score(GUESS[ORDER], gold=TRUTH))
    with pytest.raises(stance_eval.StanceEvalError, match="fits part 2 of the gold far better"):
        stance_eval.score([GUESS[60:], GUESS[:60]], gold=[TRUTH[:60], TRUTH[60:]])
    for number, part in enumerate(np.split(GUESS, 12)):
        np.save(tmp_path / f"part{number}.npy", part)
    assert stance_eval.score(tmp_path, gold=GOLD).confusion == RIGHT
