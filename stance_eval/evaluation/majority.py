"""The majority class: the floor in every report, and a baseline."""

import numpy as np

from metric_script.columns import factorize

OVERALL = "\n"  # no target is called that


def commonest(stance: np.ndarray, targets: list[str] | None) -> dict[str, int]:
    """Each target's most frequent class, and that of all rows."""
    target, names = factorize(targets or [])
    counts = np.bincount(target * 3 + stance[: len(target)], minlength=len(names) * 3).reshape(-1, 3)
    return dict(zip(names, counts.argmax(axis=1).tolist(), strict=True)) | {OVERALL: int(np.bincount(stance).argmax())}


def majority_of(classes: dict[str, int], targets: list[str]) -> np.ndarray:
    target, names = factorize(targets)
    return np.array([classes.get(name, classes[OVERALL]) for name in names], np.int8)[target]
