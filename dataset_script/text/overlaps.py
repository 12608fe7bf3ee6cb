"""Find the pairs of texts that are worth comparing, without trying all pairs.

Sorted by the words that follow it, each word of a text lies beside those of other texts that go on alike for longest.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

NEIGHBOURS = 6  # to either side
SPANS = 2, 4, 8  # each is doubled in turn, so passages are sorted by 16 words
LEAST = 0.4  # of the shorter text's pairs of words, that the other has too
_BLOCK = 2_000_000  # words that are compared at a time


def overlapping(texts: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    number = {word: code for code, word in enumerate(dict.fromkeys(chain.from_iterable(texts)), 1)} | {"": 0}
    lengths = np.array([len(words) + 1 for words in texts], np.int64)
    codes = np.fromiter((number[word] for words in texts for word in (*words, "")), np.int32, lengths.sum())
    owner = np.arange(len(texts), dtype=np.int32).repeat(lengths)
    passage = pair = _doubled(codes, 1)
    for span in SPANS:
        passage = _doubled(passage, span)
    order = np.flatnonzero((codes > 0) & (np.roll(codes, -1) > 0))
    order = order[np.argsort(passage[order], kind="stable")]
    owner, pair, opens = owner[order], pair[order], np.flatnonzero(codes[order - 1] == 0)

    has = csr_array((np.ones(len(order), bool), (owner, pair)), shape=(len(texts), len(codes) + 1))
    found = [np.empty(0, np.int64)]
    for beside in _neighbours(len(order), opens):
        meet = (pair == pair[beside]) & (owner != owner[beside])
        ones, others = owner[meet].astype(np.int64), owner[beside[meet]]
        found += _sharing_enough(has, _distinct(np.minimum(ones, others) * len(texts) + np.maximum(ones, others)))
    ones, others = np.divmod(_distinct(np.concatenate(found)), max(1, len(texts)))
    return zip(ones.tolist(), others.tolist(), strict=True)


def _distinct(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_counts=True)[0]  # without counts NumPy hashes, which is ten times as slow here


def _doubled(ranks: np.ndarray, span: int) -> np.ndarray:
    """From the order of all passages of `span` words to that of passages twice as long."""
    both = ranks.astype(np.int64) << 32 | np.roll(ranks, -span)
    return np.unique(both, return_inverse=True)[1].astype(np.int32)


def _neighbours(size: int, opens: np.ndarray) -> Iterator[np.ndarray]:
    """The next few passages; and the nearest that open a text, which any number of others may quote."""
    places = np.arange(size)
    yield from (np.minimum(places + step, size - 1) for step in range(1, NEIGHBOURS + 1))
    after = np.searchsorted(opens, places)
    yield from (opens.take(after + step, mode="clip") for step in (-2, -1, 0, 1) if len(opens))


def _sharing_enough(has: csr_array, pairs: np.ndarray) -> Iterator[np.ndarray]:
    sizes, (ones, others) = np.diff(has.indptr), np.divmod(pairs, has.shape[0])
    words = np.cumsum(sizes[ones] + sizes[others])
    for block in np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(words // _BLOCK)) + 1):
        shared = np.diff(has[ones[block]].multiply(has[others[block]]).indptr)
        yield pairs[block][shared >= LEAST * np.minimum(sizes[ones[block]], sizes[others[block]])]
