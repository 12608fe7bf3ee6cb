"""Logistic regression on TF-IDF of words and word pairs, one model per target."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from .task import Task, by_target
from .tuning import tuned


def predict(task: Task) -> np.ndarray:
    return by_target(task, _predict)


def _predict(task: Task) -> np.ndarray:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    features = words.fit_transform(task.train["clean_text"])
    model = tuned(task, lambda c: LogisticRegression(C=c, solver="newton-cg"), (10, 1, 100), features)
    return model.predict(words.transform(task.test["clean_text"]))[:, None]
