import json
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import stance_eval
from dataset_script.text.cleaning import strip
from dataset_script.text.embeddings import embed
from dataset_script.topics.model import TopicModel
from dataset_script.topics.probable import most_probable
from dataset_script.topics.saving import load_topics, save_topics
from dataset_script.topics.words import occurrences, topic_words

from .. import made_up
from ..conftest import ROOT
from .leaks import configs

MADE = ["text", "target", "clean_text", "topics", "topic_ids", "topic_scores", "input"]
FORMAT1 = ROOT / "tests/format1/dataset"


def as_json(rows):
    return json.loads(rows[MADE].to_json(orient="records"))


def test_a_topic_model_is_saved_and_places_new_texts(tmp_path):
    random = np.random.default_rng(0)
    vectors, words = random.normal(size=(260, 384)), random.integers(0, 60, (200, 8)).astype(str).tolist()
    vectors = np.rint(400 * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.int8)
    model = TopicModel.fit(vectors[:200], occurrences(words))
    save_topics(model, tmp_path / "topics.npz")
    loaded = load_topics(tmp_path / "topics.npz")
    assert loaded.words == model.words
    closest = np.argsort(-(vectors[200:].astype(float) @ model.centres.T), axis=1, kind="stable")[:, :5]
    assert np.array_equal(loaded.transform(vectors[200:]), closest)
    assert np.allclose(loaded.scores(vectors), cosine_similarity(vectors, model.centres), atol=0.006)


@pytest.mark.parametrize("config", ["fixed", "sample_fold3", "climate_fold1"])
def test_new_texts_get_the_columns_that_the_same_texts_got_in_the_build(built, config):
    folder = built / config.replace("_", "/")
    model = stance_eval.topic_model(built, config)
    for path in folder.glob("*.parquet"):
        rows = pd.read_parquet(path).sample(frac=1, random_state=0)
        found = model.transform(rows["text"], rows["target"] if config == "fixed" else None)
        assert found.index.equals(rows.index) and as_json(found) == as_json(rows)
        assert [[model.words[n] for n in own] for own in rows["topic_ids"]] == [r["topics"] for r in as_json(rows)]


def test_what_transform_takes_and_refuses(built, tmp_path):
    model = stance_eval.topic_model(built, "fixed")
    rows = model.transform(iter(["https://t.co/x", "Ice \ud83d"]), "Warming")
    assert rows["input"][0] == "Warming: " and not rows["topic_scores"][0].any() and len(rows["topics"][1]) == 5
    assert model.transform(["Ice"], " warming")["input"][0].startswith("Warming: Ice | ")
    assert list(model.transform([], [])) == list(rows)
    for texts, targets, message in [
        (["a"], None, "pass targets too"),
        ("a text", "T", "not one str"),
        (["a", None], "T", r"texts\[1\] is None"),
        (["a"], ["T", "U"], "2 targets for 1 texts"),
        (pd.Series(["a", "b"]), pd.Series(["T", "U"])[::-1], "different indexes"),
    ]:
        with pytest.raises(stance_eval.StanceEvalError, match=message):
            model.transform(texts, targets)
    damaged = shutil.copytree(built, tmp_path / "d")
    shutil.copyfile(built / "sample/fold1/topics.npz", damaged / "sample/fold0/topics.npz")
    for folder, config, message in [
        (built, "sample", "Name one: sample_fold0"),
        (FORMAT1, "sample_fold0", "Build it again"),
        (damaged, "sample_fold0", "not as it was built"),
    ]:
        with pytest.raises(stance_eval.StanceEvalError, match=message):
            stance_eval.topic_model(folder, config)


@pytest.mark.parametrize("is_old", [False, True])
def test_the_list_of_topics_counts_training_rows(built, cli, tmp_path, is_old):
    folder = FORMAT1 if is_old else built
    rows = pd.read_parquet(folder / "sample/fold2/train.parquet").query("not is_copy")
    expected = pd.crosstab([" ".join(own[0]) for own in rows["topics"]], rows["stance"].values)
    where = ("topics", "--dataset", folder, "--config", "sample_fold2")
    listed = [own for own in json.loads(cli(*where, "--json"))["topics"] if own["rows"]]
    assert sum(own["rows"] for own in listed) == len(rows)
    for own in listed:
        counts = expected.loc[" ".join(own["words"])]
        assert (own["rows"], own["shares"]["against"]) == (counts.sum(), pytest.approx(100 * counts[1] / counts.sum()))
    for _ in range(2):
        assert " ".join(listed[0]["words"]) in cli(*where, "--html", tmp_path / "t.html")
    assert (tmp_path / "t.html").read_text("utf-8").count('class="bar"') > len(listed)
    (tmp_path / "t.html").write_text("mine")
    assert "left alone" in cli(*where, "--html", tmp_path / "t.html", fails=True)


@pytest.mark.slow
@pytest.mark.parametrize("copies", [6, 25])
def test_a_quoted_sentence_is_not_spelled_out(tmp_path, copies):
    secret = "zebra pianist divorced wealthy plumber yesterday hiding stolen rubies beneath lighthouse"
    rows = made_up.sample().drop_duplicates("text").reset_index(drop=True)
    quoting = rows.index[rows["text"].str.len() > 100][:copies]
    rows.loc[quoting, "text"] += f" {secret} " + rows["text"][quoting].str[::-1]
    stance_eval.build(file=rows, name="x", out=tmp_path / "d")
    assert (
        pd.read_parquet(tmp_path / "d/x/fold0/train.parquet").query("id in @rows.id[@quoting]")["group"].nunique() > 2
    )
    for fold in range(5):
        named = {word for topic in stance_eval.topic_model(tmp_path / "d", f"x_fold{fold}").words for word in topic}
        assert not named & {*secret.split()[1:-1]}


@pytest.mark.slow
def test_all_folds_have_topics_or_none_has(tmp_path):
    """Of 62 texts, a fold trains on 49 or on 50, and 50 are needed."""
    random, vocabulary = np.random.default_rng(0), sorted({*topic_words(" ".join(made_up.sample()["text"]))})[:40]
    texts = [" ".join(random.permutation(vocabulary)[:9]) for _ in range(62)]
    rows = pd.DataFrame({"text": texts, "stance": ["favor", "against"] * 31})
    stance_eval.build(file=rows, name="x", out=tmp_path / "d")
    folds = list(configs(tmp_path / "d", "x"))
    assert {fold["train"]["id"].nunique() for fold in folds} == {49, 50}
    assert not any("topics" in fold["train"] for fold in folds)
    assert all("topics" not in stance_eval.load_dataset(f"x_fold{n}", "train", file=rows).features for n in range(5))
    assert stance_eval.topic_model(tmp_path / "d", "x_fold0").transform(["#NewText"])["input"][0] == "New Text"


def test_topic_words_survive_another_processors_rounding(real, sources):
    """Without AVX-512, one embedding in twenty moves by 5% of its length. Here all do."""
    rows = pd.read_parquet(real / "semeval/train.parquet").drop_duplicates("group")
    vectors, words = (
        embed(rows["clean_text"].tolist(), sources),
        occurrences(map(topic_words, map(strip, rows["text"]))),
    )
    moved = np.rint(vectors + np.random.default_rng(0).normal(0, 20 / 384**0.5, vectors.shape)).astype(np.int8)

    def bags(own):
        model = TopicModel.fit(own, words)
        return [Counter(word for topic in row for word in model.words[topic]) for row in model.transform(own)]

    assert np.mean([(one & other).total() for one, other in zip(bags(vectors), bags(moved), strict=True)]) > 0.95 * 50


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_most_probable_clusters_are_hdbscans(seed):
    import hdbscan
    from sklearn.datasets import make_blobs

    spreads = np.random.default_rng(seed).uniform(0.2, 1.5, 30)
    points = make_blobs(1500, 5, centers=30, cluster_std=spreads, center_box=(-6, 6), random_state=seed)[0]
    clusterer = hdbscan.HDBSCAN(min_cluster_size=10, prediction_data=True).fit(points)
    probabilities = hdbscan.all_points_membership_vectors(clusterer)
    found = np.take_along_axis(probabilities, most_probable(clusterer), axis=1)
    assert probabilities.shape[1] > 10
    assert np.allclose(found, -np.sort(-probabilities)[:, :5], rtol=1e-6, atol=0)
