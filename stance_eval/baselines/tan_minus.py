"""TAN without the target's vector."""

from functools import partial

import numpy as np

from .tan import TAN
from .task import Task
from .voting import predict_by_vote


def predict(task: Task) -> np.ndarray:
    return predict_by_vote(task, partial(TAN, with_target=False))
