"""The columns and their types, for Arrow and for `datasets`."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from metric_script.labels import SENTIMENT, STANCE


def _value(dtype: str) -> dict[str, str]:
    return {"dtype": dtype, "_type": "Value"}


def _sequence(feature: dict[str, Any]) -> dict[str, Any]:
    return {"feature": feature, "_type": "Sequence"}  # datasets 4 would write "List", which 3.6 cannot read


COLUMNS = {
    "id": (pa.string(), _value("string")),
    "text": (pa.string(), _value("string")),
    "target": (pa.string(), _value("string")),
    "clean_text": (pa.string(), _value("string")),
    "topics": (pa.list_(pa.list_(pa.string())), _sequence(_sequence(_value("string")))),
    "topic_ids": (pa.list_(pa.int64()), _sequence(_value("int64"))),
    "topic_scores": (pa.list_(pa.float32()), _sequence(_value("float32"))),
    "input": (pa.string(), _value("string")),
    "stance": (pa.int64(), {"names": STANCE.names, "_type": "ClassLabel"}),
    "sentiment": (pa.int64(), {"names": SENTIMENT.names, "_type": "ClassLabel"}),
    "group": (pa.int64(), _value("int64")),
    "repeats": (pa.int64(), _value("int64")),
    "fold": (pa.int64(), _value("int64")),
    "is_dev": (pa.bool_(), _value("bool")),
    "is_copy": (pa.bool_(), _value("bool")),
}


def schema(names: list[str]) -> pa.Schema:
    """The schema of these columns, with the features that `datasets` reads from it."""
    described = {"info": {"features": {name: COLUMNS[name][1] for name in names}}}
    return pa.schema([(name, COLUMNS[name][0]) for name in names], {"huggingface": json.dumps(described)})


def parquet_writer(path: Path, columns: list[str]) -> pq.ParquetWriter:
    path.parent.mkdir(parents=True, exist_ok=True)
    return pq.ParquetWriter(path, schema(columns), compression="zstd", write_statistics=False)
