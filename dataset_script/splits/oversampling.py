"""Bring each class of the training rows up to the largest."""

import numpy as np

from .dealing import SEED


def oversample(stance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled positions that hold every row once and bring each class up to the largest, and which are copies."""
    random = np.random.RandomState(SEED)
    sizes = np.bincount(stance)
    copies = [
        random.choice(np.flatnonzero(stance == label), sizes.max() - size)
        for label, size in enumerate(sizes)
        if 0 < size < sizes.max()
    ]
    positions = np.concatenate([np.arange(len(stance)), *copies])
    order = random.permutation(len(positions))
    return positions[order], order >= len(stance)
