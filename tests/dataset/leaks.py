"""Checks on built splits that share no code with the product."""

import html
import re

import ftfy
import pandas as pd

from dataset_script.export.manifest import read_manifest


def configs(folder, corpus):
    for config in read_manifest(folder)[corpus]["configs"].values():
        yield {name: pd.read_parquet(folder / split["path"]) for name, split in config["splits"].items()}


def words(text):
    text = re.sub(r"^(rt @\w+:? )+|https?:\S*|#semst", " ", html.unescape(ftfy.fix_text(text)).lower())
    return [word for word in (re.sub(r"[\W_]", "", token) for token in text.split()) if word]


def marks(rows):
    """Equal words; or the same first 14 words and the same last 5, handles aside."""
    for text in set(rows["text"]):
        if found := words(text):
            yield " ".join(found)
            if "@" not in text.removeprefix("RT @") and 14 <= len(found) <= 22:
                yield " ".join(found[:14] + found[-5:])


def assert_apart(one, other):
    for column in ("id", "group"):
        assert not set(one[column]) & set(other[column])
    if "text" in one:
        assert not set(marks(one)) & set(marks(other))


def assert_no_leak(folder, corpus):
    for splits in configs(folder, corpus):
        train = splits.pop("train")
        assert_apart(train[train["is_dev"]], train[~train["is_dev"]])
        assert train["id"][~train["is_copy"]].is_unique
        if {"validation", "test"} <= splits.keys():
            assert_apart(splits["validation"], splits["test"])
        for held_out in splits.values():
            assert_apart(train, held_out)
            assert held_out["id"].is_unique
            assert not held_out[["is_copy", "is_dev"]].any(axis=None)
