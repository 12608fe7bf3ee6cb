"""The strict protocol's sentiment for corpora that have none: a linear model on a text's embedding and its words.

`scripts/make_sentiment_model.py` makes its weights.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from .embeddings import LENGTH

WEIGHTS = Path(__file__).with_name("sentiment.npz")
PROVENANCE = (
    "model-labelled, by a linear model on the text's embedding and words. It was taught on English tweets by "
    "`MoritzLaurer/deberta-v3-base-zeroshot-v2.0`, whose output layer was fitted to the crowd workers' labels of "
    "SemEval-2016's training tweets. It agrees with people's labels about seven times in ten, and least on neutral."
)
_BLOCK = 20_000


def word_features(texts: Sequence[str]) -> csr_matrix:
    """Words, marks and pairs of them. They are hashed, so the weights hold no text."""
    from sklearn.feature_extraction.text import HashingVectorizer

    tokens = r"\w+(?:'\w+)?|[^\w\s]"
    hashing = HashingVectorizer(n_features=2**16, ngram_range=(1, 2), token_pattern=tokens, binary=True)
    return hashing.transform(texts)


def predict_sentiment(words: csr_matrix, vectors: np.ndarray, weights: Path = WEIGHTS) -> np.ndarray:
    """0 negative, 1 neutral or 2 positive for each text."""
    with np.load(weights) as saved:
        for_words, for_vector, offsets = (saved[name].astype(float) for name in ("words", "vector", "offsets"))
    by_vector = [vectors[start : start + _BLOCK] @ for_vector for start in range(0, len(vectors), _BLOCK)]
    return (words @ for_words + np.concatenate(by_vector) / LENGTH + offsets).argmax(axis=1).astype(np.int8)
