"""What is worked out once for each text, whatever its fold: clean text, twins, sentiment, topic words, embedding."""

import sys
from collections.abc import Callable
from functools import cache
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .corpus import NO_SENTIMENT, Corpus
from .embeddings import embed
from .progress import note
from .sentiment import vote
from .text import clean, strip
from .twins import twin_groups
from .words import Occurrences, occurrences, topic_words


class Features(NamedTuple):
    """What topics are made from. The hashtags that give labels away are in none of it."""

    vectors: np.ndarray
    words: Occurrences
    has_text: np.ndarray


def prepare(corpus: Corpus, strict: bool, sources: Path) -> tuple[pd.DataFrame, Features | None]:
    """The rows that can be used, with `clean_text`, `sentiment` and `group` filled in, and their features."""
    if "text" not in corpus.rows:
        return corpus.rows.assign(group=np.arange(len(corpus.rows))), None
    rows, hashtags = corpus.rows.dropna(subset="text").reset_index(drop=True), corpus.label_hashtags
    note(f"Cleaning {len(rows):,} texts")
    stripped = list(map(cache(strip), rows["text"].tolist()))
    untagged = [clean(text, hashtags) for text in stripped]
    rows["clean_text"] = untagged if strict or not hashtags else list(map(clean, stripped))

    def annotate() -> Occurrences:
        # Texts that differ only in a hidden hashtag are the same to a model.
        rows["group"] = twin_groups(stripped, untagged) if strict and hashtags else twin_groups(stripped)
        if (unknown := rows["sentiment"] == NO_SENTIMENT).any():
            rows.loc[unknown, "sentiment"] = vote(rows.loc[unknown, "clean_text"].tolist())
        return occurrences(topic_words(text, hashtags) for text in stripped)

    vectors, words = _side_by_side(lambda: embed(untagged, sources), annotate)
    return rows, Features(vectors, words, np.array(list(map(bool, untagged))))


def _side_by_side(native: Callable[[], Any], python: Callable[[], Any]) -> tuple[Any, Any]:
    """Run work that releases the GIL beside work that holds it, so that no core waits."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)  # at the usual 5 ms, each 1 ms run of the model would wait that long for the GIL
    try:
        with ThreadPool(1) as thread:  # unlike an executor, it does not hold up Ctrl-C
            pending = thread.apply_async(python)
            return native(), pending.get()
    finally:
        sys.setswitchinterval(interval)
