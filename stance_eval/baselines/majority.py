"""Each target's most frequent training class."""

import numpy as np

from .task import Task


def predict(task: Task) -> np.ndarray:
    train = task.train[~task.train["is_copy"]]
    commonest = train.groupby("target")["stance"].agg(lambda stances: stances.mode()[0])
    return task.test["target"].map(commonest).fillna(train["stance"].mode()[0]).to_numpy(int)[:, None]
