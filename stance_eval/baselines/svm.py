"""The SemEval organisers' linear SVM: presence of word 1-3-grams and character 2-5-grams, one model per target."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import FeatureUnion, make_union
from sklearn.svm import LinearSVC

from .task import Task, by_target
from .tuning import tuned

PENALTIES = (0.01, 0.001, 0.1)


def ngrams() -> FeatureUnion:
    words = CountVectorizer(ngram_range=(1, 3), binary=True, token_pattern=r"[#@]?\w+", dtype=float)
    return make_union(words, CountVectorizer(analyzer="char", ngram_range=(2, 5), binary=True, dtype=float))


def predict(task: Task) -> np.ndarray:
    return by_target(task, _predict)


def _predict(task: Task) -> np.ndarray:
    features = ngrams()
    train = features.fit_transform(task.train["text"])
    model = tuned(task, lambda c: LinearSVC(C=c, tol=0.01, random_state=task.seed), PENALTIES, train)
    return model.predict(features.transform(task.test["text"]))[:, None]
