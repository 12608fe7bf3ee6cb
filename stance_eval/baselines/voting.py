"""Ghosh et al.'s vote: within a run its best checkpoints vote, and then the runs do. One model per target."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from torch import Tensor, nn

from dataset_script.folds import deal

from .preprocessing import ghosh
from .task import Task, by_target
from .training import Schedule, train_and_predict
from .vectors import numbered, word_vectors

PARTS = 10  # the runs' disjoint validation sets
SCHEDULE = Schedule(batch=50, patience=8, checkpoints=3)


def majority(votes: np.ndarray) -> np.ndarray:
    """The commonest class along the first axis; on a tie, the earliest voter's."""
    support = (votes[:, None] == votes[None]).sum(axis=1)
    return np.take_along_axis(votes, support.argmax(axis=0)[None], axis=0)[0]


def predict_by_vote(task: Task, model: Callable[[Tensor], nn.Module], schedule: Schedule = SCHEDULE) -> np.ndarray:
    """`model` is made from the word vectors, and called with `text` and `target`."""

    def for_target(task: Task) -> np.ndarray:
        tokenize, rows, train = ghosh(task), pd.concat([task.train, task.test]), task.train
        inputs, words = numbered(text=map(tokenize, rows["text"]), target=map(tokenize, rows["target"]))
        make = partial(model, word_vectors(task, words))
        part = deal(train["stance"].to_numpy(), np.zeros(len(train)), train["group"].to_numpy(), PARTS)

        def run(number: int, task: Task) -> np.ndarray:
            return majority(train_and_predict(task, make, inputs, part == PARTS - 1 - number % PARTS, schedule))

        runs = [task.part(f"run {n + 1}", seed=task.seed * 1000 + n) for n in range(task.options["runs"])]
        return majority(np.array([one.once(partial(run, number)) for number, one in enumerate(runs)]))

    return by_target(task, for_target)
