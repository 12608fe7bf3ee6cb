"""Logistic regression on TF-IDF of words and word pairs, and if asked on the topic scores. One model per target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError

from ..options import SystemOptions, described
from ..system import Prediction, State, System
from ..task import Task
from .regression import logistic_regression
from .tuning import tuned


class Logistic(System):
    @dataclass(frozen=True)
    class Options(SystemOptions):
        topics: bool = described(False, "each text's similarity to every topic")

    def learn(self, task: Task) -> State:
        state = {"words": (words := TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True))}
        features = words.fit_transform(task.rows["clean_text"])
        if self.options.topics:
            state["whitening"] = PCA(0.999, whiten=True, svd_solver="full").fit(_topic_scores(task.rows))
        features = _with_topics(features, state, task.rows)
        model = tuned(self, task.rows, lambda own: logistic_regression(own, "newton-cg"), (0.1, 1, 0.01), features)
        return state | {"model": model}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        found = state["model"].predict_proba(_with_topics(state["words"].transform(rows["clean_text"]), state, rows))
        probabilities = found @ np.eye(3)[state["model"].classes_]
        return Prediction(probabilities.argmax(axis=1), probabilities=probabilities)


def _with_topics(words: csr_matrix, state: State, rows: pd.DataFrame) -> csr_matrix:
    """The scores are much alike, so they are whitened, and then made half as long as a row's words."""
    if "whitening" not in state:
        return words
    scores = state["whitening"].transform(_topic_scores(rows))
    return hstack([words, scores / (2 * scores.shape[1] ** 0.5)], "csr")


def _topic_scores(rows: pd.DataFrame) -> np.ndarray:
    if "topic_scores" not in rows:
        raise StanceEvalError(
            f"These rows have no topic_scores, which {keyword.topics(True)} needs. A strict build by this version "
            "gives them to any corpus with enough text."
        )
    return np.stack(rows["topic_scores"].tolist())
