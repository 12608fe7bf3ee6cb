"""Count a row once, however often its ID was added. A sampler repeats rows to give every process as many."""

import warnings
from collections.abc import Sequence

import numpy as np

from .counts import WIDTH, Counts, Rows, Slice


def each_once(counts: Counts) -> Counts:
    """A row is an ID in one fold and target. Of its predictions, the first counts."""
    import pandas as pd

    batches = counts.batches
    ids = np.concatenate([rows.ids for rows in batches if rows.ids is not None])
    keys, distinct = pd.factorize(ids)
    if pd.api.types.infer_dtype(distinct) == "mixed-integer":
        raise ValueError("Some ids are integers and some are strings, so a repeat could go unseen. Use one kind.")
    if len(distinct) == len(ids):
        return counts
    if {"folds", "targets"} & {*counts.given}:
        keys = pd.factorize(_slice_numbers(batches) * len(distinct) + keys)[0]
    is_first = np.diff(np.maximum.accumulate(keys), prepend=-1) > 0  # keys are numbered as they first come
    repeats = np.flatnonzero(~is_first)
    cells = np.concatenate([rows.cells["stance"] for rows in batches])
    first, again = cells[is_first][keys[repeats]], cells[repeats]
    if (differs := first // WIDTH != again // WIDTH).any():
        raise ValueError(
            f"The ID {ids[repeats[differs]].tolist()[0]!r} came with two different references. ids must tell the "
            "rows of the whole split apart, not just those of a batch or a process. Pass folds or targets if an ID "
            "has a row in several."
        )
    if changed := np.count_nonzero(first != again):
        found = f"{changed:,} rows were added again with another prediction"
        if 2 * len(repeats) >= len(ids):
            raise ValueError(f"{found}, as when two epochs or models are added up. Call compute after each.")
        warnings.warn(
            f"{found}. The first counts. If it is from an earlier pass, call compute after each.", stacklevel=3
        )
    once = Counts()
    for rows, kept in zip(batches, np.split(is_first, np.cumsum(list(map(_size, batches)))), strict=False):
        once.add(_only(rows, kept))
    once.lenient = counts.lenient
    return once


def _size(rows: Rows) -> int:
    return len(rows.cells["stance"])


def _slice_numbers(batches: Sequence[Rows]) -> np.ndarray:
    number: dict[Slice, int] = {}
    parts = []
    for rows in batches:
        own = np.array([number.setdefault(key, len(number)) for key in rows.slices])
        parts.append(own.repeat(_size(rows)) if rows.slice_of is None else own[rows.slice_of])
    return np.concatenate(parts)


def _only(rows: Rows, kept: np.ndarray) -> Rows:
    return rows._replace(
        cells={task: cells[kept] for task, cells in rows.cells.items()},
        slice_of=None if rows.slice_of is None else rows.slice_of[kept],
        groups=rows.groups and (rows.groups[0][kept], rows.groups[1]),
        ids=None,
    )
