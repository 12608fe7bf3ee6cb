"""The rest of the commands and their Python forms, on waterloo and with `logistic`, whose own work is small."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import datasets
import joblib
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import stance_eval

from .labelling import write_posts
from .timing import COMMAND, HEADER, PEERS, agree, alone, beside, call, process

__all__ = ["HEADER", "run"]


def run(scratch: Path) -> Iterator[list[str]]:
    dataset, model, results = stance_eval.build("waterloo", out=scratch / "d").folder, scratch / "m", scratch / "r"
    where = ("--dataset", dataset, "--corpus", "waterloo")
    yield alone("`list`", process(*COMMAND, "list", repeat=3))
    yield alone("`topics`", process(*COMMAND, "topics", "--dataset", dataset, "--config", "waterloo_fold0", repeat=3))
    yield alone(
        "`benchmark majority logistic`",
        process(*COMMAND, "benchmark", "majority", "logistic", *where, "--out", results),
    )
    yield alone("`leaderboard` of those", process(*COMMAND, "leaderboard", results, repeat=3))
    yield alone("`train logistic`", process(*COMMAND, "train", "logistic", *where, "--out", model))

    train = pd.read_parquet(dataset / "waterloo/fold0/train.parquet")
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    peer = make_pipeline(words, LogisticRegression(alpha=0.1)).fit(train["text"], train["stance"])
    joblib.dump(peer, scratch / "peer")
    posts, out = scratch / "posts.csv", scratch / "labelled.csv"
    for count in (1_000, 100_000):
        write_posts(dataset, count, posts)
        ours = process(*COMMAND, "label", posts, "--model", model, "--out", out, "--sample", 300)
        theirs = process(sys.executable, PEERS / "label_with_sklearn.py", scratch / "peer", posts, scratch / "p.csv")
        agree([(pd.read_csv(out)["stance"] == pd.read_csv(scratch / "p.csv")["stance"]).mean()], [1], within=0.3)
        yield beside(f"`label`, {count:,} posts", "pandas + scikit-learn", ours, theirs, 2)

    sample = pd.read_csv(checked := out.with_suffix(".sample.csv"))
    sample.assign(stance=np.random.default_rng(0).choice(["favor", "against", "neutral"], 300)).to_csv(
        checked, index=False
    )
    yield alone("`shares` of those 100,000", process(*COMMAND, "shares", out, "--checked", checked, repeat=3))

    loaded, texts = stance_eval.load_model(model), pd.read_csv(posts)["text"].tolist()
    loaded.predict(texts[-1:])  # the weights are loaded at the first call
    for count in (1, 10_000):
        ours, theirs = (call(partial(own, texts[:count])) for own in (loaded.predict, peer.predict_proba))
        yield beside(f"`predict`, {count:,} post{'s' * (count > 1)}", "scikit-learn", ours, theirs, 2)
    rows = datasets.Dataset.from_dict({"text": texts[10_000:20_000]})
    yield alone("`Dataset.map(model)`, 10,000 posts", call(partial(rows.map, loaded, batched=True)))
    topics = stance_eval.topic_model(dataset, "waterloo_fold0")
    yield alone("`topic_model(...).transform`, 1,000 cached posts", call(partial(topics.transform, texts[:1_000]), 10))
