"""Logistic regression on TF-IDF of words and word pairs, one model per target."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ..system import Prediction, State, System
from ..task import Task
from .tuning import tuned


class Logistic(System):
    def learn(self, task: Task) -> State:
        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        features = words.fit_transform(task.rows["clean_text"])
        model = tuned(self, task.rows, lambda c: LogisticRegression(C=c, solver="newton-cg"), (10, 1, 100), features)
        return {"words": words, "model": model}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        found = state["model"].predict_proba(state["words"].transform(rows["clean_text"]))
        probabilities = found @ np.eye(3)[state["model"].classes_]
        return Prediction(probabilities.argmax(axis=1), probabilities=probabilities)
