"""Choose a scikit-learn model's setting on training rows alone."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .task import Task


def tuning_splits(task: Task) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows to fit and rows to judge: the tuning folds, or within a fold of a folded corpus the `is_dev` rows."""
    train = task.train
    judged = [train["is_dev"]] if task.folded else [train["fold"] == fold for fold in sorted(set(train["fold"]))]
    splits = [(np.flatnonzero(~mask), np.flatnonzero(mask & ~train["is_copy"])) for mask in judged]
    return [(fit, judge) for fit, judge in splits if len(judge) and train["stance"].iloc[fit].nunique() > 1]


def tuned(task: Task, make: Callable[[Any], Any], settings: Sequence[Any], features: Any) -> Any:
    """`make(setting)` fitted on all training rows, with the setting that scored best; the first one on a tie."""
    stance, splits = task.train["stance"].to_numpy(), tuning_splits(task)

    def merit(setting: Any) -> float:
        guesses = [make(setting).fit(features[fit], stance[fit]).predict(features[judge]) for fit, judge in splits]
        return task.score(np.concatenate(guesses), np.concatenate([stance[judge] for _, judge in splits]))

    return make(max(settings, key=merit) if splits else settings[0]).fit(features, stance)
