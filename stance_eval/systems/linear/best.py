"""Ours: ridge regression on the states of a frozen entailment model that reads the text with a stance sentence.

Every target has weights of its own on top of weights that all share, so small targets borrow from large ones.
Sentiment is read from the same states.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler

from ..neural.frozen import read_with_stance
from ..neural.pretrained import Pretrained
from ..options import SystemOptions, described
from ..system import Prediction, State
from ..task import Task
from .tuning import tuned

SETTINGS = [{"alpha": alpha, "class_weight": weight} for alpha in (0.5, 1.5) for weight in (None, "balanced")]
FOR_SENTIMENT = {"alpha": 1.5, "class_weight": "balanced"}


class Best(Pretrained):
    per_target = False

    @dataclass(frozen=True)
    class Options(SystemOptions):
        encoder: str = described("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "an entailment model")

    def learn(self, task: Task) -> State:
        rows = task.rows[~task.rows["is_copy"]]  # class weights do the copies' job
        states = read_with_stance(self.encoder, rows).states
        state = {"scaler": StandardScaler().fit(states), "targets": rows["target"].unique().tolist()}
        features, sentiment = _features(state, states, rows), rows.get("sentiment", pd.Series())
        if sentiment.nunique() > 1:
            known, ridge = sentiment.notna().to_numpy(), RidgeClassifier(**FOR_SENTIMENT)
            state["sentiment"] = ridge.fit(_scaled(state, states[known]), sentiment[known].astype(int))
        return state | {"model": tuned(self, rows, lambda own: RidgeClassifier(tol=1e-3, **own), SETTINGS, features)}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        states = read_with_stance(self.encoder, rows).states
        sentiment = state["sentiment"].predict(_scaled(state, states)) if "sentiment" in state else None
        return Prediction(state["model"].predict(_features(state, states, rows)), sentiment)


def _scaled(state: State, states: np.ndarray) -> np.ndarray:
    return state["scaler"].transform(states) / np.float32(states.shape[1] ** 0.5)


def _features(state: State, states: np.ndarray, rows: pd.DataFrame) -> np.ndarray | csr_array:
    shared, targets = _scaled(state, states), pd.Index(state["targets"])
    return shared if len(targets) == 1 else _with_own(shared, targets.get_indexer(rows["target"]), len(targets))


def _with_own(shared: np.ndarray, target: np.ndarray, targets: int) -> csr_array:
    """The features again, with a constant, in their target's block of columns. An unseen target (-1) has none."""
    own = np.hstack([shared, np.ones((len(shared), 1), shared.dtype)]) * (target >= 0)[:, None]
    columns = target.clip(0)[:, None] * own.shape[1] + np.arange(own.shape[1])
    starts = np.arange(len(own) + 1) * own.shape[1]
    blocks = csr_array((own.ravel(), columns.ravel(), starts), shape=(len(own), targets * own.shape[1]))
    return hstack([csr_array(shared), blocks], "csr")
