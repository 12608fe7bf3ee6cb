"""The paper protocol's topic model: BERTopic with probabilities, fitted on all rows."""

from importlib.util import find_spec

import numpy as np

from ..errors import StanceEvalError
from ..progress import note
from ..splits.dealing import SEED
from ..text.embeddings import LENGTH
from .model import CLOSEST, MIN_TEXTS, TooLittleText, Topics
from .words import Occurrences


def check_installed() -> None:
    if find_spec("bertopic") is None:
        raise StanceEvalError('The paper protocol needs BERTopic. In the checkout, run: pip install ".[paper]"')


def fit_paper_topics(vectors: np.ndarray, found: Occurrences, fitted: np.ndarray) -> Topics:
    """BERTopic with its default settings but for a fixed seed. `fitted` lists the rows that have text."""
    documents = [" ".join(found.words[numbers]) for numbers in found.matrix[fitted].tolil().rows]
    if (with_words := sum(map(bool, documents))) < MIN_TEXTS:
        raise TooLittleText(f"topics need {MIN_TEXTS} texts with words in them, and there are {with_words}")
    note("Fitting BERTopic, which is slow on large corpora and shows no progress")
    from bertopic import BERTopic

    # Unless it is told that the language is not English, BERTopic drops every accented letter.
    model = BERTopic(language="multilingual", calculate_probabilities=True)
    model.umap_model.set_params(random_state=SEED, n_jobs=1)
    _, probabilities = model.fit_transform(documents, vectors[fitted].astype(np.float32) / LENGTH)
    names = [[word for word, _ in pairs if word] for topic, pairs in sorted(model.get_topics().items()) if topic >= 0]
    if len(names) < CLOSEST:
        raise TooLittleText(f"BERTopic found {len(names)} topics, and each row needs {CLOSEST}")
    closest = np.zeros((len(vectors), CLOSEST), np.int16)
    closest[fitted] = np.argsort(-np.nan_to_num(probabilities), axis=1, kind="stable")[:, :CLOSEST]
    return Topics(names, closest)
