"""The real corpora."""

import re

import datasets
import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.model_selection import StratifiedKFold

import stance_eval
from dataset_script.text.vote import AGREEMENT, vote

from .. import made_up
from ..conftest import ROOT
from .leaks import assert_no_leak, configs, words


def counts(rows, column="stance"):
    return np.bincount(rows[column], minlength=3).tolist()


def held_out(folder, corpus):
    return pd.concat([fold["validation"] for fold in configs(folder, corpus)], ignore_index=True)


def test_semeval(real):
    data = datasets.load_dataset(str(real))  # the default config
    assert {name: len(rows) for name, rows in data.items()} == {"train": 2887, "test": 1249, "test_trump": 707}
    assert (counts(data["test"][:]), counts(data["test"][:], "sentiment")) == ([230, 715, 304], [791, 90, 368])
    assert counts(data["test_trump"][:]) == [260, 299, 148]
    assert [data["train"][0]["id"], data["test"][0]["id"], data["test_trump"][-1]["id"]] == ["1", "10001", "20707"]


def test_mpchi(real):
    (splits,) = configs(real, "mpchi")
    assert (len(splits["train"]), len(splits["test"])) == (1072 - 10, 463)
    repaired = splits["train"].set_index("id")
    assert repaired["stance"][["SC-300", "SC-325"]].tolist() == [2, 1]
    assert repaired["text"]["SC-300"].startswith("The main cause") and "SC-290" not in repaired.index


def test_waterloo(real):
    rows = held_out(real, "waterloo")
    assert rows.groupby("stance")["repeats"].sum().tolist() == [2353, 1296, 8530]
    assert (len(rows), rows["repeats"].max() > 300, rows["group"].value_counts().max() < 25) == (10431, True, True)
    assert np.ptp(pd.crosstab(rows["fold"], rows["stance"]).to_numpy(), axis=0).max() <= 1
    assert not rows["clean_text"].str.contains("https?:|&amp;|Ã¢|â€|\ufffd").any()


def test_climate_folds_are_scikit_learns(real, sources):
    source = pd.read_csv(sources / "climate/final_data_share.csv", sep=";", dtype=str)
    expected = StratifiedKFold(5).split(source, source["stance"])
    for fold, (_, rows) in zip(configs(real, "climate"), expected, strict=True):
        assert fold["validation"]["id"].tolist() == source["tweetid"][rows].tolist()
        assert (counts(fold["validation"]), counts(fold["train"])) == ([0, 2625, 12086], [0, 48344, 48344])
        assert not {"text", "clean_text", "topics", "input"} & set(fold["train"])


@pytest.mark.parametrize("corpus", ["climate", "waterloo", "semeval", "mpchi"])
def test_nothing_leaks(real, corpus):
    assert_no_leak(real, corpus)


@pytest.mark.parametrize("corpus", ["waterloo", "semeval", "mpchi"])
def test_no_near_duplicate_crosses_a_split(real, corpus):
    """Every pair is tried, by a measure that the product does not use."""
    for splits in configs(real, corpus):
        train = splits.pop("train").drop_duplicates("id")
        texts = ["".join(words(text)) for rows in (train, *splits.values()) for text in rows["text"]]
        vectors = TfidfVectorizer(analyzer="char", ngram_range=(5, 5)).fit_transform(texts)
        assert (vectors[len(train) :] @ vectors[: len(train)].T).max() < 0.9


def test_logistic_gains_from_topics(real):
    where = {"dataset": real, "corpus": "waterloo"}
    runs = {str(on): stance_eval.baseline("logistic", **where, topics=on) for on in (True, False)}
    with_topics, without = (stance_eval.score(run, **where)["f1"] for run in runs.values())
    assert with_topics - without >= 1.5


def test_topics_are_plain_words(real):
    rows = pd.concat([held_out(real, "waterloo"), next(configs(real, "semeval"))["train"]])
    found = {word for row in rows["topics"] for topic in row for word in topic}
    assert all(re.fullmatch("[a-zñé]{3,}|[\u0e00-\u0e7f]{2}", word) for word in found)  # some tweets are in Thai
    assert not found & (ENGLISH_STOP_WORDS | {"http", "https", "amp", "semst", "realdonaldtrump"})


def test_the_stated_sentiment_agreement_is_the_measured_one(real, sources):
    from dataset_script.corpora.semeval import SPEC
    from dataset_script.corpora.sources import Sources
    from dataset_script.recipe import Recipe
    from dataset_script.text.cleaning import clean, strip

    rows = Recipe(SPEC, Sources.at(sources)).read().rows
    assert (
        round(100 * (vote([clean(strip(text)) for text in rows["text"]]) == rows["sentiment"]).mean(), 1) == AGREEMENT
    )
    assert f"{AGREEMENT}%" in (ROOT / "docs/dataset.md").read_text("utf-8")


def test_hydrating_at_full_size_keeps_the_folds(real, sources, tmp_path):
    """No text of these tweets is at hand, so the real IDs are paired with waterloo's texts, seven to each."""
    plain, texts = held_out(real, "climate").set_index("id"), held_out(real, "waterloo")["text"].tolist()
    supplied = plain.index[np.arange(len(plain)) % 10 > 0]
    tweets = ({"id_str": key, "text": texts[n // 7]} for n, key in enumerate(supplied))
    result = stance_eval.build(
        tweets=made_up.write_lines(tmp_path / "t.json", tweets), sources=sources, out=tmp_path / "d"
    )
    rows = held_out(tmp_path / "d", "climate").set_index("id")
    assert rows["fold"].equals(plain["fold"][rows.index]) and rows["repeats"].sum() == len(supplied)
    assert set(stance_eval.missing_ids(tmp_path / "d")) == set(plain.index) - set(supplied)
    assert sum(found for fold in result.corpora["climate"]["coverage"] for found, _ in fold.values()) == len(supplied)
    assert_no_leak(tmp_path / "d", "climate")
