"""What a model is given: training rows, held-out rows without their labels, and a place to keep finished work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dataset_script.files.cache import digest
from dataset_script.sources import Sources

from .. import METRIC

MIN_TARGET_ROWS = 30  # for a target to have a model of its own


@cache
def load_metric(two_class: bool) -> Any:
    import evaluate

    return evaluate.load(METRIC, "two_class" if two_class else None)


@dataclass(frozen=True)
class Task:
    name: str  # for progress
    train: pd.DataFrame
    test: pd.DataFrame
    options: dict[str, Any]
    seed: int
    folded: bool
    two_class: bool
    tweets: bool  # as against edited prose
    sources: Sources
    saves: Path

    def part(self, name: str, **changes: Any) -> "Task":
        return replace(self, name=f"{self.name}, {name}", **changes)

    def save_path(self, suffix: str) -> Path:
        return self.saves / f"{digest(self.name)}{suffix}"

    def once(self, work: Callable[["Task"], np.ndarray]) -> np.ndarray:
        """The result of `work`, which a run that was interrupted later does not repeat."""
        path = self.save_path(".npy")
        if not path.exists():
            np.save(draft := self.save_path(".draft.npy"), work(self))
            draft.replace(path)
        return np.load(path)

    def score(self, predictions: np.ndarray, references: np.ndarray) -> float:
        """What every choice is made by: three-class F1 on folded corpora, and otherwise favor/against F1."""
        scores = load_metric(self.two_class).compute(predictions=predictions, references=references)
        return scores["f1" if self.folded else "f1_favor_against"]


def by_target(task: Task, predict: Callable[[Task], np.ndarray]) -> np.ndarray:
    """One model per target. Targets with too little training data share one that is trained on all rows."""
    usable = task.train.groupby("target").agg(rows=("group", "nunique"), classes=("stance", "nunique"))
    own = usable.index[(usable["rows"] >= MIN_TARGET_ROWS) & (usable["classes"] > 1)]
    positions, results = [], []
    for target, rows in task.test.groupby(task.test["target"].where(task.test["target"].isin(own), "")).indices.items():
        train = task.train[task.train["target"] == target] if target else task.train
        part = task.part(target or "other targets", train=train.reset_index(drop=True), test=task.test.iloc[rows])
        positions.append(rows)
        results.append(part.once(predict))
    return np.concatenate(results)[np.argsort(np.concatenate(positions))]
