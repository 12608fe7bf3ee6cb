import shutil
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stance_eval
from dataset_script.text.repeats import merge_repeats

from .. import made_up
from ..conftest import ROOT, contents
from .leaks import configs

ROW = st.tuples(st.sampled_from(["a", "b", ""]), st.sampled_from("tu"), st.integers(0, 1), st.integers(0, 1))


def held_out(folder, corpus):
    return pd.concat(fold["validation"] for fold in configs(folder, corpus))


@given(st.lists(ROW, min_size=1, max_size=30))
def test_rows_are_merged_by_text_target_stance_and_fold(keys):
    rows = pd.DataFrame(keys, columns=["clean_text", "target", "stance", "fold"])
    kept, merged = merge_repeats(rows.assign(id=rows.index.astype(str), text="raw", sentiment=-1))
    firsts = [keys.index(key) if key[0] else row for row, key in enumerate(keys)]
    assert dict(zip(kept.index, kept["repeats"], strict=True)) == Counter(firsts)
    assert merged[["id", "kept_id"]].astype(int).values.tolist() == [
        [*own] for own in enumerate(firsts) if own[0] != own[1]
    ]


@pytest.mark.slow
def test_a_viral_tweet_counts_once_in_folds_and_every_time_in_a_test_set(tmp_path):
    rows = made_up.sample().assign(sentiment="")
    viral = rows[:1].assign(text="Nobody mentions the glaciers", stance="against")
    retweets = [viral.assign(id=f"v{n}", text=f"RT @u{n}: {viral['text'][0]} https://t.co/{n}") for n in range(50)]
    retweets[0]["sentiment"], retweets[7]["sentiment"], retweets[8]["sentiment"] = "negative", "positive", "positive"
    rows = pd.concat([rows, *retweets, viral.assign(id="other", stance="neutral")], ignore_index=True)
    stance_eval.build(file=rows, name="x", out=tmp_path / "d")
    built = held_out(tmp_path / "d", "x").set_index("id")
    assert built.loc["v0", ["repeats", "sentiment"]].tolist() == [50, 2] and built["repeats"].sum() == len(rows)
    assert built.loc["other", "repeats"] == 1 and built.loc["other", "fold"] == built.loc["v0", "fold"]

    split = ["test" if key.startswith("v") else "train" for key in rows["id"]]
    stance_eval.build(file=rows.assign(split=split), name="fixed", out=tmp_path / "d")
    test = pd.read_parquet(tmp_path / "d/fixed/test.parquet")
    assert len(test) == 50 and "repeats" not in test


@pytest.mark.slow
def test_old_folds_are_kept_until_replaced_and_old_predictions_say_why_they_do_not_match(tmp_path, cli):
    folder, old = shutil.copytree(ROOT / "tests/format1/dataset", tmp_path / "d"), ROOT / "tests/format1/logistic.csv"
    assert "whose folds differ" in cli("build", "sample", "--out", folder, fails=True)
    assert contents(folder) == contents(ROOT / "tests/format1/dataset")
    cli("build", "sample", "--out", folder, "--replace")
    rows, where = pd.read_csv(old), {"dataset": folder, "corpus": "sample"}
    with_texts = made_up.sample()[["text", "stance"]]
    for predictions, options in [(old, {}), (old, {"subset": True}), (rows["stance"], {}), (with_texts, {})]:
        with pytest.raises(stance_eval.StanceEvalError, match=r"are merged into one.*Score them against that folder"):
            stance_eval.score(predictions, **where, **options)


@pytest.mark.slow
def test_hydrating_in_rounds_keeps_the_texts_of_merged_tweets(tmp_path, made_up_sources):
    tweets = made_up.tweets()
    tweets[3]["full_text"] = tweets[2]["full_text"] = "RT @a: " + tweets[1]["full_text"]
    for number, part in enumerate([tweets[:-30], tweets[-30:]]):
        dump = made_up.write_lines(tmp_path / f"{number}.json", part)
        record = stance_eval.build(tweets=dump, sources=made_up_sources, out=tmp_path / "d").corpora["climate"]
        assert record["merged"] >= 1
    assert held_out(tmp_path / "d", "climate")["repeats"].sum() == len(tweets)
    assert stance_eval.build("climate", sources=made_up_sources, out=tmp_path / "d").unchanged == ["climate"]
    (tmp_path / "d/stance-eval.json").write_text(
        (tmp_path / "d/stance-eval.json").read_text().replace(record["fingerprint"], "of other code")
    )
    assert stance_eval.build("climate", sources=made_up_sources, out=tmp_path / "d").built == ["climate"]
    assert stance_eval.missing_ids(tmp_path / "d") == []


def test_a_built_split_can_hold_the_predictions_and_be_built_again(built, tmp_path):
    rows = held_out(built, "sample")
    said = rows.assign(mine=rows["stance"].where(rows["fold"] > 0, 2))
    said.to_csv(tmp_path / "p.csv")
    for predictions in (said, tmp_path / "p.csv"):
        report = stance_eval.score(predictions, dataset=built, corpus="sample", stance_column="mine")
        assert report.folds["1"]["f1"] == 100 > report.folds["0"]["f1"]
    assert stance_eval.score(rows.assign(stance=2), dataset=built, corpus="sample")["recall_favor"] == 100
    again = stance_eval.build(file=built / "sample/fold0/train.parquet", name="x", out=tmp_path / "d")
    assert again.corpora["x"]["rows"] == (rows["fold"] > 0).sum()
