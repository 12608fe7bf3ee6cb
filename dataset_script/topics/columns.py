"""The columns that a topic model gives a text, be it a corpus's or a new one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .clusters import CLOSEST
from .model import TopicModel
from .saving import FittedTopics


def made_names(model: FittedTopics | None) -> list[str]:
    return ["topics", "topic_ids"] * bool(model) + ["topic_scores"] * isinstance(model, TopicModel) + ["input"]


def made_columns(
    clean_text: pa.Array, targets: pa.Array | None, model: FittedTopics | None, vectors: np.ndarray
) -> dict[str, pa.Array]:
    """A row with no text has no topics, and scores of 0."""
    shown = clean_text if targets is None else pc.binary_join_element_wise(targets, clean_text, ": ")
    if not model:
        return {"input": shown}
    has_text = pc.binary_length(clean_text).to_numpy() > 0
    offsets = np.concatenate([[0], np.cumsum(has_text) * CLOSEST]).astype(np.int32)
    numbers, words = model.transform(vectors[has_text]).ravel(), pa.array(model.words, pa.list_(pa.string()))
    joined = pc.binary_join(pa.ListArray.from_arrays(offsets, pc.binary_join(words, " ").take(numbers)), " ")
    columns = {
        "topics": pa.ListArray.from_arrays(offsets, words.take(numbers)),
        "topic_ids": pa.ListArray.from_arrays(offsets, numbers.astype(np.int64)),
    }
    if isinstance(model, TopicModel):
        scores = model.scores(vectors * has_text[:, None])
        starts = np.arange(len(scores) + 1, dtype=np.int32) * len(model.words)
        columns["topic_scores"] = pa.ListArray.from_arrays(starts, scores.ravel())
    named = pc.binary_join_element_wise(shown, pc.if_else(has_text, joined, None), " | ", null_handling="skip")
    return columns | {"input": named}
