"""Each target's most frequent training class."""

import pandas as pd

from ..evaluation.majority import commonest, majority_of
from .system import Prediction, State, System
from .task import Task


class Majority(System):
    per_target = needs_text = False

    def learn(self, task: Task) -> State:
        rows = task.rows[~task.rows["is_copy"]]
        return {"classes": commonest(rows["stance"].to_numpy(), rows["target"].tolist())}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        return Prediction(majority_of(state["classes"], rows["target"].tolist()))
