"""What each second path, and each piece of our own plumbing, saves over the plain way."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import diskcache
import numpy as np

import stance_eval
from dataset_script.corpora.tweets import read_tweets
from dataset_script.files.vector_cache import cached_vectors

from .commands import write_labels
from .dumps import TWEET
from .timing import call, process

HEADER = ["Work", "Ours", "The plain way", "Its time"]


def run(scratch: Path) -> Iterator[list[str]]:
    ids = 921191642844954624 + 7919 * np.arange(1_000_000)
    guess, gold = (write_labels(scratch / f"{seed}.csv", ids, seed) for seed in (0, 1))

    def score() -> str:
        return str(call(lambda: stance_eval.score(guess, gold=gold), budget=4))

    ours = score()
    with patch("dataset_script.files.formats.LARGE", 2**40):
        yield ["`score`, 1,000,000 rows", ours, "`csv` alone, without Arrow's reader", score()]
    with patch("stance_eval.evaluation.matching.by_id.look_up_quickly", return_value=None):
        yield ["The same", ours, "Joining by a dict alone", score()]

    tweets, wanted = [TWEET % (key, "some text") for key in ids[:50_000]], set(map(str, ids[:50_000]))
    (scratch / "lines").write_text("\n".join(tweets))
    (scratch / "array").write_text(f"[{','.join(tweets)}]")
    ours = str(call(lambda: read_tweets([scratch / "lines"], wanted)))
    with patch("orjson.loads", json.loads):
        yield ["A dump of 200 MB", ours, "`json` alone", str(call(lambda: read_tweets([scratch / "lines"], wanted)))]
    yield [
        "The same",
        ours,
        "ijson alone, as for an array",
        str(call(lambda: read_tweets([scratch / "array"], wanted))),
    ]

    texts, vectors = list(map(str, range(73_555))), np.ones((73_555, 384), np.int8)

    def with_ours() -> None:
        for _ in range(2):
            cached_vectors("paths", texts, np.int8, lambda new: iter([(range(len(new)), vectors)]), "Storing")

    def with_diskcache() -> None:
        with diskcache.Cache(scratch / "diskcache") as cache, cache.transact():
            for text, vector in zip(texts, vectors, strict=True):
                if text not in cache:
                    cache[text] = vector.tobytes()
            np.frombuffer(b"".join(map(cache.get, texts)), np.int8)

    with patch.dict("os.environ", STANCE_EVAL_CACHE=str(scratch)):
        yield ["Storing and reading 73,555 vectors", str(call(with_ours, 1e-9)), "diskcache", str(call(with_diskcache))]
    bare, drawn = (process(sys.executable, "-c", f"import numpy{more}", repeat=9) for more in ("", ", tabulate"))
    yield ["Starting, before any table is drawn", str(bare), "With tabulate", str(drawn)]
