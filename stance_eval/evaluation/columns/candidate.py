"""Something in a table that could be the predictions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.roles import Holds
from dataset_script.files.table import Column, Table
from metric_script.labels import STANCE


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column of labels, or a score for each class: in a column each, or as a list in one."""

    table: Table
    columns: tuple[Column, ...]
    scored: tuple[str, ...] = ()  # the word or number of each score's class
    holds: Holds = Holds.OTHER

    def __str__(self) -> str:
        return " + ".join(map(str, self.columns))

    @property
    def name(self) -> str:
        return " ".join(column.name or "" for column in self.columns)

    @property
    def as_option(self) -> str:
        return ",".join(column.as_option for column in self.columns)

    @cached_property
    def scores(self) -> np.ndarray:
        """Classes x rows."""
        scores = np.vstack([column.numbers().T for column in self.columns])
        if np.isnan(scores.max()) or len(scores) != len(self.scored):
            place = self.table.place(int(np.isnan(scores).any(axis=0).argmax()))
            raise StanceEvalError(f"{place}: {self} must hold a number for each class, and one is missing or NaN.")
        return scores

    @cached_property
    def is_highest(self) -> np.ndarray:
        return self.scores == self.scores.max(axis=0)

    @cached_property
    def factorized(self) -> tuple[np.ndarray, list[str]]:
        if not self.scored:
            return self.columns[0].factorized
        codes = np.zeros(len(self.table), np.uint8)
        for at in np.argsort(list(map(STANCE.read_word, self.scored)), kind="stable")[::-1]:  # a tie goes to the lowest
            np.putmask(codes, self.is_highest[at], at)
        return codes, list(self.scored)
