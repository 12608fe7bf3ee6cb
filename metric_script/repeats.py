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
    if not len(shared := _sharing_an_id(ids)):
        return counts
    keys = pd.factorize(ids[shared])[0]
    if {"folds", "targets"} & {*counts.given}:
        keys = _slice_numbers(batches)[shared] * len(shared) + keys
    _, earliest, same = np.unique(keys, return_index=True, return_inverse=True)
    originals = shared[earliest[same]]
    repeats, originals = shared[originals != shared], originals[originals != shared]
    cells = np.concatenate([rows.cells["stance"] for rows in batches])
    first, again = cells[originals], cells[repeats]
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
    once, is_first = Counts(), np.ones(len(ids), bool)
    is_first[repeats] = False
    for rows, kept in zip(batches, np.split(is_first, np.cumsum(list(map(_size, batches)))), strict=False):
        once.add(_only(rows, kept))
    once.lenient = counts.lenient
    return once


def _sharing_an_id(ids: np.ndarray) -> np.ndarray:
    import pandas as pd

    if ids.dtype != object:  # sorting integers is several times as quick as hashing them
        ordered = np.sort(ids)
        return np.flatnonzero(np.isin(ids, ordered[1:][ordered[1:] == ordered[:-1]]))
    if pd.api.types.infer_dtype(ids) == "mixed-integer":
        raise ValueError("Some ids are integers and some are strings, so a repeat could go unseen. Use one kind.")
    return np.flatnonzero(pd.Index(ids, object).duplicated(keep=False))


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
