"""Ghosh et al.'s vote: within a run its best checkpoints vote, and then the runs do. One model per target."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
from torch import Tensor, nn

from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import file_digest
from dataset_script.splits.dealing import deal

from ..options import SystemOptions, described
from ..preprocessing import PreprocessOptions, ghosh
from ..system import Prediction, State, System
from ..task import Task
from .training import Inputs, Schedule, Weights, infer, train
from .vectors import numbered, word_vectors

PARTS = 10  # the runs' disjoint validation sets
SCHEDULE = Schedule(batch=50, patience=8, checkpoints=3)


def vote(votes: np.ndarray) -> np.ndarray:
    """The commonest class along the first axis; on a tie, the earliest voter's."""
    support = (votes[:, None] == votes[None]).sum(axis=1)
    return np.take_along_axis(votes, support.argmax(axis=0)[None], axis=0)[0]


@dataclass(frozen=True)
class VotingOptions(PreprocessOptions):
    epochs: int = described(30, "at most")
    rate: float = described(5e-4, "the learning rate")
    runs: int = described(10, "how many runs vote")
    vectors: str | None = described(None, "a file of word vectors in GloVe's text format")


class Voting(System):
    """Word vectors are frozen, so a word that training never met gets its own all the same."""

    Options: ClassVar[type[SystemOptions]] = VotingOptions
    schedule = SCHEDULE

    def network(self, vectors: Tensor) -> nn.Module:
        """It is called with `text` and `target`."""
        raise NotImplementedError

    @property
    def revision(self) -> str:
        return file_digest(Path(self.options.vectors)) if self.options.vectors else ""

    def learn(self, task: Task) -> State:
        inputs, vectors = self._inputs(task.rows)
        if not vectors.any():
            raise StanceEvalError(f"{self.options.vectors} has none of the corpus's words.")
        part = deal(task.rows["stance"], np.zeros(len(task.rows)), task.rows["group"].to_numpy(), PARTS)

        def run(number: int, task: Task) -> list[Weights]:
            is_dev = part == PARTS - 1 - number % PARTS
            return train(self, task, partial(self.network, vectors), inputs, is_dev, self.schedule)

        runs = [task.part(f"run {n + 1}", seed=task.seed * 1000 + n) for n in range(self.options.runs)]
        return {"runs": [one.once(partial(run, number)) for number, one in enumerate(runs)]}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        inputs, vectors = self._inputs(rows)
        model = self.network(vectors)
        runs = [[infer(model, weights, inputs, self.schedule).stance for weights in run] for run in state["runs"]]
        return Prediction(vote(np.array([vote(np.array(run)) for run in runs])))

    def _inputs(self, rows: pd.DataFrame) -> tuple[Inputs, Tensor]:
        tokenize = ghosh(self)
        inputs, words = numbered(text=map(tokenize, rows["text"]), target=map(tokenize, rows["target"]))
        return inputs, word_vectors(words, self.options.vectors, self.setting.sources)
