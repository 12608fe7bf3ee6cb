"""Spherical k-means on the words of texts.

Not on their embeddings: those differ a little between processors, and k-means would blow that up into other topics.
Weights and centres are whole numbers whose products stay below 2**24, so float32 sums are exact in any order.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ..splits.dealing import SEED

CLOSEST = 5
MAX_FITTED = 30_000  # texts that place the centres
ROUNDS = 12
CENTRE_LENGTH = 4_000
_TEXT_LENGTH = 1_000
_BREVITY = 10  # added to a text's squared length, so that one of a single word pulls a centre less
_BLOCK_CELLS = 4_000_000


def cluster(matrix: csr_array, count: int) -> np.ndarray:
    """Each text's closest clusters, by number. Every text must have a word."""
    rarity = np.rint(100 * np.log1p(matrix.shape[0] / matrix.sum(axis=0)))
    scale = _TEXT_LENGTH / np.sqrt(matrix @ rarity**2 + _BREVITY * 100**2)
    weights = np.rint(rarity[matrix.indices] * scale.repeat(np.diff(matrix.indptr))).astype(np.float32)
    texts, random = csr_array((weights, matrix.indices, matrix.indptr), matrix.shape), np.random.RandomState(SEED)
    sample = texts[random.permutation(texts.shape[0])[:MAX_FITTED]]
    nearest = np.arange(sample.shape[0]) % count
    for _ in range(ROUNDS):
        centres = rescaled((membership(nearest[:, None], count).astype(float) @ sample).toarray()).T.copy()
        nearest = (sample @ centres).argmax(axis=1)
    return highest(lambda rows: texts[rows] @ centres, texts.shape[0], count)


def rescaled(sums: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.square(sums, dtype=float).sum(axis=1, keepdims=True))
    return np.rint(sums * (CENTRE_LENGTH / lengths.clip(1))).astype(np.float32)


def membership(topics: np.ndarray, count: int) -> csr_array:
    """Topics x rows, with 1 where the topic is among the row's."""
    rows = np.arange(len(topics)).repeat(topics.shape[1])
    return csr_array((np.ones(topics.size, np.int32), (topics.ravel(), rows)), shape=(count, len(topics)))


def highest(scores: Callable[[slice], np.ndarray], rows: int, width: int, ranks: int = CLOSEST) -> np.ndarray:
    """Where each row's highest scores are, the first on a tie. They are made a block of rows at a time."""
    found, step = np.empty((rows, ranks), np.int32), max(1, _BLOCK_CELLS // width)
    for span in (slice(start, start + step) for start in range(0, rows, step)):
        block = scores(span)
        for rank in range(ranks):
            found[span, rank] = best = block.argmax(axis=1)
            block[np.arange(len(best)), best] = -np.inf
    return found
