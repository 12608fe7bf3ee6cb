"""What is worked out once for each text, whatever its fold: clean text, twins, sentiment, topic words, embedding."""

from collections.abc import Sequence
from functools import cache
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..corpora.spec import NO_SENTIMENT
from ..progress import note
from ..topics.words import Occurrences, occurrences, topic_words
from .cleaning import clean, strip
from .embeddings import embed
from .sentiment import vote
from .twins import twin_groups


class Features(NamedTuple):
    """What topics are made from. The hashtags that give labels away are in none of it."""

    vectors: np.ndarray
    words: Occurrences
    has_text: np.ndarray


def prepare(
    rows: pd.DataFrame, hidden: Sequence[str], strict: bool, sources: Path
) -> tuple[pd.DataFrame, Features | None]:
    """The rows that can be used, with `clean_text`, `sentiment` and `group` filled in, and their features."""
    if "text" not in rows:
        return rows.assign(group=np.arange(len(rows))), None
    rows, hashtags = rows.dropna(subset="text").reset_index(drop=True), frozenset(hidden)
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

    with ThreadPool(1) as thread:  # the model releases the GIL. Unlike an executor, a pool does not hold up Ctrl-C
        pending = thread.apply_async(annotate)
        vectors, words = embed(untagged, sources), pending.get()
    return rows, Features(vectors, words, np.array(list(map(bool, untagged))))
