"""A vector per text, computed once and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np

from ..errors import StanceEvalError
from ..progress import bar, note
from .cache import cache_folder

# Given texts, yields some of their positions and those texts' vectors, until all are done.
Compute = Callable[[list[str]], Iterator[tuple[Sequence[int], np.ndarray]]]


def cached_vectors(
    store: str, texts: Sequence[str], dtype: type[np.generic], compute: Compute, doing: str
) -> np.ndarray:
    """Compute only what the store lacks, and save each batch as it comes, so that an interrupted run keeps its work."""
    number = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    text_of = {hashlib.blake2b(text.encode(), digest_size=16).digest(): text for text in number}
    vectors = np.empty((0, 0), dtype)

    def keep(keys: Sequence[bytes], found: np.ndarray) -> None:
        nonlocal vectors
        if not vectors.size:
            vectors = np.empty((len(number), found.shape[1]), dtype)
        vectors[[number[text_of.pop(key)] for key in keys]] = found

    path = cache_folder("embeddings") / f"{store}.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=120)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            wanted = sorted(text_of)  # in key order, a batch touches few pages of the index
            for chunk in (wanted[start : start + 900] for start in range(0, len(wanted), 900)):
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(chunk))})"
                if rows := cache.execute(query, chunk).fetchall():
                    keys, blobs = zip(*rows, strict=True)
                    keep(keys, np.frombuffer(b"".join(blobs), dtype).reshape(len(keys), -1))
            if missing := sorted(text_of):
                note(f"{doing}: {len(missing):,} new texts, {len(number) - len(missing):,} from the cache")
                with bar(doing, len(missing), " texts") as progress:
                    for positions, new in compute([text_of[key] for key in missing]):
                        keep(keys := tuple(missing[position] for position in positions), new)
                        with cache:
                            pairs = zip(keys, map(np.ndarray.tobytes, new), strict=True)
                            cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", pairs)
                        progress.update(len(keys))
    except sqlite3.Error as error:
        raise StanceEvalError(f"Cannot use the embedding cache {path}: {error}. It is safe to delete.") from error
    return vectors[[number[text] for text in texts]]
