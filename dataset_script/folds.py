"""Stratified folds that keep groups whole, and oversampling. These work on indices and know nothing of the text."""

import numpy as np

FOLDS = 5
DEV_PARTS = 10
SEED = 42


def deal(stance: np.ndarray, target: np.ndarray, group: np.ndarray, parts: int) -> np.ndarray:
    """Each row's part. Groups stay whole, and every part gets an even share of each class, and so of each target."""
    _, first, member, sizes = np.unique(group, return_index=True, return_inverse=True, return_counts=True)
    classes = np.bincount(member * 3 + stance, minlength=len(first) * 3).reshape(-1, 3)
    shuffled = np.random.RandomState(SEED).permutation(len(first))  # RandomState's stream is frozen for good
    order = shuffled[np.lexsort((target[first][shuffled], -sizes[shuffled]))]

    part = np.empty(len(first), np.int8)
    load = [[0] * parts for _ in range(3)]
    large = order[sizes[order] > 1]
    for index, counts in zip(large.tolist(), classes[large].tolist(), strict=True):  # largest first, to the emptiest
        main = load[counts.index(max(counts))]
        part[index] = emptiest = main.index(min(main))
        for label, count in enumerate(counts):
            load[label][emptiest] += count
    for label in range(3):  # single rows fill up what is uneven, then go round
        single = order[(sizes[order] == 1) & (classes[order, label] == 1)]
        by_size = np.argsort(np.sum(load, axis=0), kind="stable")
        turns = np.array(load[label])[by_size, None] + np.arange(len(single))
        part[single] = by_size[np.argsort(turns, axis=None, kind="stable")[: len(single)] // max(1, len(single))]
        load[label] = (load[label] + np.bincount(part[single], minlength=parts)).tolist()
    return part[member]


def dev_rows(stance: np.ndarray, target: np.ndarray, group: np.ndarray) -> np.ndarray:
    """A stratified tenth of the groups. It is the last part, because the very largest groups go to the first ones."""
    return deal(stance, target, group, DEV_PARTS) == DEV_PARTS - 1


def oversample(stance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled positions that hold every row once and bring each class up to the largest, and which are copies."""
    from sklearn.utils import resample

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


def stratified_order(stratum: np.ndarray) -> np.ndarray:
    """A random order in which any first so many rows hold each stratum in its due share, to within a row or so."""
    random, along = np.random.RandomState(SEED), np.empty(len(stratum))
    for members in (np.flatnonzero(stratum == own) for own in np.unique(stratum)):
        along[members] = (random.permutation(len(members)) + 0.5) / len(members)
    return np.lexsort((random.random_sample(len(stratum)), along))
