"""The strict protocol's topic model: spherical k-means on embeddings, named by class TF-IDF.

Vectors and centres are whole numbers whose products stay below 2**24, so float32 sums are exact, and the result does
not depend on the number of threads, on the BLAS library, or on which other rows are in the batch.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..splits.dealing import SEED
from .words import Occurrences

CLOSEST = 5
WORDS = 10
MIN_GROUPS = 3  # in which a topic's word occurs, so that no topic spells out one tweet
MIN_TEXTS = 50
MAX_TOPICS = 300
MAX_FITTED = 30_000  # texts that place the centres; all of them count towards the words
ROUNDS = 12
CANDIDATES = 60
# What a word's weight is multiplied by if it is only in texts near the topic; for each topic that has taken it; and for
# each chosen word with which it shares no text.
NEAR, TAKEN, NEVER_MET = 0.3, 0.1, 0.6
_CENTRE_LENGTH = 4_000
_BLOCK = 20_000


class Topics(NamedTuple):
    words: list[list[str]]
    closest: np.ndarray  # rows x CLOSEST topic numbers


class TooLittleText(Exception):
    """The corpus builds without topics; the message says why."""


@dataclass(frozen=True)
class TopicModel:
    centres: np.ndarray
    words: list[list[str]]

    @classmethod
    def fit(cls, vectors: np.ndarray, found: Occurrences) -> "TopicModel":
        """On texts of which no two are twins."""
        if len(vectors) < MIN_TEXTS:
            raise TooLittleText(f"topics need {MIN_TEXTS} distinct training texts, and there are {len(vectors)}")
        usable = np.flatnonzero(found.matrix.sum(axis=0) >= MIN_GROUPS)
        if len(usable) < 2 * WORDS:
            raise TooLittleText(f"topics need {2 * WORDS} words that occur in {MIN_GROUPS} texts, not {len(usable)}")
        centres = _centres(vectors)
        names = _name(found.matrix[:, usable], _closest(vectors, centres), len(centres))
        return cls(centres, found.words[usable][names].tolist())

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        """Each text's closest topics, by number."""
        return _closest(vectors, self.centres)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, centres=self.centres, words=self.words)

    @classmethod
    def load(cls, path: Path) -> "TopicModel":
        with np.load(path) as saved:
            return cls(saved["centres"], saved["words"].tolist())


def _centres(vectors: np.ndarray) -> np.ndarray:
    count = int(np.clip(round(0.85 * len(vectors) ** 0.5), 2 * CLOSEST, MAX_TOPICS))
    sample = vectors[np.random.RandomState(SEED).permutation(len(vectors))[:MAX_FITTED]].astype(np.float32)
    centres = _rescale(sample[:count])
    for _ in range(ROUNDS):
        members = _membership((sample @ centres.T).argmax(axis=1)[:, None], len(centres))
        filled = members.sum(axis=1) > 0
        centres[filled] = _rescale((members.astype(np.float32) @ sample)[filled])
    return centres


def _rescale(sums: np.ndarray) -> np.ndarray:
    sums = sums.astype(np.float64)
    return np.rint(sums * (_CENTRE_LENGTH / np.linalg.norm(sums, axis=1, keepdims=True))).astype(np.float32)


def _closest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    closest = np.empty((len(vectors), CLOSEST), np.int16)
    for start in range(0, len(vectors), _BLOCK):
        similarity = vectors[start : start + _BLOCK].astype(np.float32) @ centres.T
        for rank in range(CLOSEST):
            closest[start : start + _BLOCK, rank] = best = similarity.argmax(axis=1)
            similarity[np.arange(len(best)), best] = -np.inf
    return closest


def _membership(topics: np.ndarray, count: int) -> csr_array:
    """Topics x rows, with 1 where the topic is among the row's."""
    rows = np.arange(len(topics)).repeat(topics.shape[1])
    return csr_array((np.ones(topics.size, np.int32), (topics.ravel(), rows)), shape=(count, len(topics)))


def _name(matrix: csr_array, closest: np.ndarray, count: int) -> list[list[int]]:
    """Each topic's words, by class TF-IDF. Topics choose in turn, and prefer words that no other has taken."""
    own, near = _membership(closest[:, :1], count) @ matrix, _membership(closest, count) @ matrix
    overall = matrix.sum(axis=0)
    rarity = np.log1p(overall.sum() / count / overall)
    common = dict.fromkeys(np.argsort(-overall, kind="stable")[:WORDS].tolist(), 1e-6)
    holders = matrix[:: -(-matrix.shape[0] // MAX_FITTED)].tocsc()

    candidates, merits, meetings = [], [], []
    for topic in range(count):
        # The words of its own texts come first; those of texts near it, and then the corpus's, fill up.
        merit = common | _weighted(near, topic, rarity * NEAR) | _weighted(own, topic, rarity)
        best = sorted(merit, key=lambda word: (-merit[word], word))[:CANDIDATES]
        columns = holders[:, best]
        candidates.append(np.array(best))
        merits.append(np.array([merit[word] for word in best]))
        meetings.append((columns.T @ columns).toarray() > 0)

    names: list[list[int]] = [[] for _ in range(count)]
    novelty = np.ones(len(overall))
    for _ in range(WORDS):
        for topic in np.argsort([-merit.max() for merit in merits], kind="stable"):
            choice = np.argmax(merits[topic] * novelty[candidates[topic]])
            names[topic].append(word := int(candidates[topic][choice]))
            novelty[word] *= TAKEN
            merits[topic] *= np.where(meetings[topic][choice], 1, NEVER_MET)
            merits[topic][choice] = -np.inf
    return names


def _weighted(counts: csr_array, topic: int, rarity: np.ndarray) -> dict[int, float]:
    span = slice(counts.indptr[topic], counts.indptr[topic + 1])
    enough = counts.data[span] >= MIN_GROUPS
    words, frequency = counts.indices[span][enough], counts.data[span][enough]
    return dict(zip(words.tolist(), (np.sqrt(frequency) * rarity[words]).tolist(), strict=True))
