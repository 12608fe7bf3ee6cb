"""Ours: ridge regression on the states of a frozen entailment model that reads the text with a stance sentence.

Every target has weights of its own on top of weights that all share, so small targets borrow from large ones.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler

from .frozen import read_with_stance
from .task import Task
from .tuning import tuned

SETTINGS = [{"alpha": alpha, "class_weight": weight} for alpha in (0.5, 1.5) for weight in (None, "balanced")]


def predict(task: Task) -> np.ndarray:
    task = replace(task, train=task.train[~task.train["is_copy"]])  # class weights do the copies' job
    scaler, targets = StandardScaler(), pd.Index(task.train["target"].unique())
    train, test = (read_with_stance(task.options["encoder"], rows).states for rows in (task.train, task.test))
    scaler.fit(train)

    def features(states: np.ndarray, rows: pd.DataFrame) -> Any:
        shared = scaler.transform(states) / np.float32(states.shape[1] ** 0.5)
        return shared if len(targets) == 1 else _with_own(shared, targets.get_indexer(rows["target"]), len(targets))

    model = tuned(task, lambda setting: RidgeClassifier(tol=1e-3, **setting), SETTINGS, features(train, task.train))
    return model.predict(features(test, task.test))[:, None]


def _with_own(shared: np.ndarray, target: np.ndarray, targets: int) -> csr_array:
    """The features again, with a constant, in their target's block of columns. An unseen target (-1) has none."""
    own = np.hstack([shared, np.ones((len(shared), 1), shared.dtype)]) * (target >= 0)[:, None]
    columns = target.clip(0)[:, None] * own.shape[1] + np.arange(own.shape[1])
    starts = np.arange(len(own) + 1) * own.shape[1]
    blocks = csr_array((own.ravel(), columns.ravel(), starts), shape=(len(own), targets * own.shape[1]))
    return hstack([csr_array(shared), blocks], "csr")
