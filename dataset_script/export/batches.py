"""A config's splits as Arrow tables, a batch at a time."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..splits.configs import Config
from ..topics.model import CLOSEST, Topics
from .schema import COLUMNS, schema

BATCH = 10_000


def column_names(config: Config) -> list[str]:
    made = {"is_dev": True, "is_copy": True, "topics": config.topics is not None, "input": "text" in config.rows}
    return [name for name in COLUMNS if made.get(name, name in config.rows)]


def batches(config: Config, split: str) -> Iterator[pa.Table]:
    layout, part = schema(column_names(config)), config.splits[split]
    stored = {
        name: _whole(pa.array(config.rows[name], COLUMNS[name][0])) for name in layout.names if name in config.rows
    }
    name_target = config.rows["target"].nunique() > 1
    for start in range(0, len(part.positions), BATCH):
        span = slice(start, start + BATCH)
        columns = {name: values.take(part.positions[span]) for name, values in stored.items()}
        columns |= {"is_dev": part.is_dev[span], "is_copy": part.is_copy[span]}
        if "text" in columns:
            text = columns["clean_text"]
            columns["input"] = pc.binary_join_element_wise(columns["target"], text, ": ") if name_target else text
            if config.topics:
                columns["topics"], words = _topics(config.topics, part.positions[span], pc.binary_length(text))
                columns["input"] = pc.binary_join_element_wise(columns["input"], words, " | ", null_handling="skip")
        yield pa.table(columns, layout)


def _whole(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Taking from chunks would join them again for every batch."""
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def _topics(topics: Topics, positions: np.ndarray, text_lengths: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The rows' topics as lists, and as one string of words; empty and null for a row with no text."""
    has_text = text_lengths.to_numpy() > 0
    offsets = np.concatenate([[0], np.cumsum(has_text) * CLOSEST]).astype(np.int32)
    numbers = topics.closest[positions[has_text]].ravel()
    words = pa.array(topics.words, pa.list_(pa.string()))
    joined = pc.binary_join(pa.ListArray.from_arrays(offsets, pc.binary_join(words, " ").take(numbers)), " ")
    return pa.ListArray.from_arrays(offsets, words.take(numbers)), pc.if_else(has_text, joined, None)
