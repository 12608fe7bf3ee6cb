"""The paper protocol's topic model: BERTopic with probabilities, fitted on all rows."""

from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from ..errors import lacks_extra
from ..progress import note
from ..splits.dealing import SEED
from ..text.embeddings import LENGTH
from .clusters import CLOSEST, highest
from .model import MIN_TEXTS, TooLittleText
from .probable import most_probable
from .words import Occurrences


def check_installed() -> None:
    for name in ("bertopic", "afinn", "textblob", "vaderSentiment"):
        if find_spec(name) is None:
            raise lacks_extra("The paper protocol", name, "paper")


@dataclass(frozen=True)
class PaperTopicModel:
    """UMAP and HDBSCAN can be saved only by pickle. So a new text gets the topics of the nearest text that they saw."""

    words: list[list[str]]
    seen: np.ndarray  # distinct embeddings
    closest: np.ndarray  # the most probable topics of each

    @classmethod
    def fit(cls, vectors: np.ndarray, found: Occurrences) -> PaperTopicModel:
        """BERTopic with its default settings but for a fixed seed."""
        documents = found.documents()
        if (with_words := sum(map(bool, documents))) < MIN_TEXTS:
            raise TooLittleText(f"topics need {MIN_TEXTS} texts with words in them, and there are {with_words}")
        note("Fitting BERTopic, which is slow on large corpora and shows no progress")
        from bertopic import BERTopic

        # Unless it is told that the language is not English, BERTopic drops every accented letter.
        model = BERTopic(language="multilingual")
        model.umap_model.set_params(random_state=SEED, n_jobs=1)
        model.fit(documents, vectors.astype(np.float32) / LENGTH)
        names = [[word for word, _ in own if word] for topic, own in sorted(model.get_topics().items()) if topic >= 0]
        if len(names) < CLOSEST:
            raise TooLittleText(f"BERTopic found {len(names)} topics, and each row needs {CLOSEST}")
        topic_of = model.topic_mapper_.get_mappings(original_topics=True)  # BERTopic numbers the clusters by size
        closest = np.array([topic_of[own] for own in range(len(names))])[most_probable(model.hdbscan_model)]
        seen, first = np.unique(vectors, axis=0, return_index=True)
        return cls(names, seen, closest[first])

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        row_of = {vector.tobytes(): row for row, vector in enumerate(self.seen)}
        nearest = np.array([row_of.get(vector.tobytes(), -1) for vector in vectors], int)
        if len(new := vectors[nearest < 0]):
            seen = self.seen.astype(np.float32).T
            nearest[nearest < 0] = highest(lambda rows: new[rows] @ seen, len(new), len(self.seen), ranks=1)[:, 0]
        return self.closest[nearest]
