"""Five stratified folds: the source's own, or else dealt here."""

import numpy as np
import pandas as pd

from metric_script.labels import STANCE

from ..advice import keyword
from ..errors import StanceEvalError
from .dealing import FOLDS, deal


def five_folds(rows: pd.DataFrame, unit: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    if "fold" not in rows:
        _check_classes(rows["stance"].to_numpy(), unit)
    fold = rows["fold"].to_numpy() if "fold" in rows else deal(rows["stance"], rows["target"], unit, FOLDS)
    if len(present := np.unique(fold).tolist()) < FOLDS:
        where = f"one fold (fold {present[0]})" if len(present) == 1 else f"the folds {', '.join(map(str, present))}"
        raise StanceEvalError(
            f"There are only {len(fold):,} rows with text, and all are in {where}; each of the {FOLDS} needs some. "
            "`stance-eval missing` lists IDs so that any first part of them covers all folds."
        )
    return {f"_fold{number}": {"validation": np.flatnonzero(fold == number)} for number in range(FOLDS)}


def _check_classes(stance: np.ndarray, unit: np.ndarray) -> None:
    if len(present := np.unique(stance)) < 2:
        raise StanceEvalError(f"Every row is {STANCE.names[present[0]]!r}; a corpus needs two classes or more.")
    for label in present:
        if (groups := len(np.unique(unit[stance == label]))) < FOLDS:
            raise StanceEvalError(
                f"The class {STANCE.names[label]!r} has {groups} distinct texts, fewer than the {FOLDS} folds (twins "
                f"count as one). Add more, or leave the class out with {keyword.labels({'VALUE': 'skip'})}."
            )
