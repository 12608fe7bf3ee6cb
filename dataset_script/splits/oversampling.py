"""Bring each class of the training rows up to the largest."""

import numpy as np
from sklearn.utils import resample

from .dealing import SEED


def oversample(stance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled positions that hold every row once and bring each class up to the largest, and which are copies."""
    random = np.random.RandomState(SEED)
    sizes = np.bincount(stance)
    copies = [
        resample(np.flatnonzero(stance == label), n_samples=int(sizes.max() - size), random_state=random)
        for label, size in enumerate(sizes)
        if 0 < size < sizes.max()
    ]
    positions = np.concatenate([np.arange(len(stance)), *copies])
    order = random.permutation(len(positions))
    return positions[order], order >= len(stance)
