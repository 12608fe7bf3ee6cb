"""Choose the words that name each topic."""

import numpy as np
from scipy.sparse import csr_array

from .clusters import MAX_FITTED, membership

WORDS = 10
MIN_GROUPS = 3  # in which a topic's word occurs, each time among other words, so that no topic spells out one text
CANDIDATES = 60
# What a word's weight is multiplied by if it is only in texts near the topic; for each topic that has taken it; and for
# each chosen word with which it shares no text.
NEAR, TAKEN, NEVER_MET = 0.3, 0.1, 0.6


def name_topics(matrix: csr_array, closest: np.ndarray, count: int) -> list[list[int]]:
    """Each topic's words, by class TF-IDF. Topics choose in turn, and prefer words that no other has taken."""
    own, near = membership(closest[:, :1], count) @ matrix, membership(closest, count) @ matrix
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
        for topic in np.argsort([-merit.max() for merit in merits], kind="stable").tolist():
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
