"""Line predictions up with gold rows, by ID or by position."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError

from .labelled import Labelled

_FORMULA = re.compile(r"^'*(?=[-=+@])")


def as_spreadsheet_text(key: str) -> str:
    """An ID that a spreadsheet will not run as a formula. `align` takes it for the ID itself."""
    return _FORMULA.sub("'", key)


def align(predictions: Labelled, gold: Labelled, by_position: bool) -> np.ndarray | slice:
    """For each gold row, the row that predicts it."""
    if not by_position and "id" in predictions.columns and "id" in gold.columns:
        return _join(predictions, gold)
    sizes = (predictions.parts, gold.parts)
    if sum(sizes[0]) != sum(sizes[1]) or (len(sizes[0]) == len(sizes[1]) and sizes[0] != sizes[1]):
        found, wanted = (" + ".join(f"{size:,}" for size in parts) for parts in sizes)
        raise StanceEvalError(f"{predictions.name} has {found} rows, and {gold.name} has {wanted}.")
    if not by_position and len(gold.parts) > 1 and len(predictions.parts) != len(gold.parts):
        raise StanceEvalError(
            f"Without IDs, the order of the rows of {predictions.name} is unclear. Add an id column, give one file for "
            f"each of the {len(gold.parts)} parts of the gold, or pass --by-position if they stand one after another."
        )
    return slice(None)


def _join(predictions: Labelled, gold: Labelled) -> np.ndarray:
    for rows in _lookups(predictions, gold):
        if len(rows) == len(predictions.stance) and rows.min() >= 0 and np.bincount(rows).max() == 1:
            return rows
    raise _mismatch(predictions.get("id"), gold.get("id"), predictions.name, gold.name)


def _lookups(predictions: Labelled, gold: Labelled) -> Iterator[np.ndarray]:
    """For each gold ID, a row that has it or -1: the quick way if there is one, then plainly, then without quoting."""
    if predictions.packed_ids is not None and gold.packed_ids is not None:
        yield from _packed_lookups(predictions.packed_ids, gold.packed_ids)
    ids, wanted = predictions.get("id"), gold.get("id")
    for keys in (ids, (_FORMULA.sub("", key) for key in ids)):
        row_of = dict(zip(keys, range(len(ids)), strict=True))
        yield np.fromiter(map(row_of.get, wanted, repeat(-1)), np.intp, len(wanted))


def _packed_lookups(ids: Any, wanted: Any) -> Iterator[np.ndarray]:
    import pyarrow as pa
    import pyarrow.compute as pc

    with suppress(pa.ArrowInvalid):  # IDs are mostly numbers, which sort in a third of the time that strings hash
        numbers = [np.from_dlpack(keys.cast(pa.int64()).combine_chunks()) for keys in (ids, wanted)]
        own, gold = map(np.argsort, numbers)
        if len(own) == len(gold) and np.diff(numbers[0][own]).all():  # no ID is repeated
            rows = np.empty_like(own)
            rows[gold] = own
            # pa.array would import pandas.
            if ids.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows)])).equals(wanted):
                yield rows
    if not (found := pc.index_in(wanted, ids)).null_count:
        yield np.from_dlpack(found.combine_chunks())


def _mismatch(ids: list[str], wanted: list[str], name: str, gold_name: str) -> StanceEvalError:
    has, needs = Counter(ids), Counter(wanted)
    faults = {
        "missing": [key for key in needs if key not in has],
        "not in the gold": [key for key in has if key not in needs],
        "repeated": [key for key, count in has.items() if count > 1],
        "repeated in the gold": [key for key, count in needs.items() if count > 1],
    }
    listing = "; ".join(f"{len(keys):,} {fault} ({_examples(keys)})" for fault, keys in faults.items() if keys)
    return StanceEvalError(
        f"The IDs of {name} do not match those of {gold_name}: {listing}. "
        "If the IDs mean nothing and the rows are in the same order, pass --by-position."
    )


def _examples(keys: Sequence[str]) -> str:
    return ", ".join(repr(key[:40]) for key in keys[:3]) + (", ..." if len(keys) > 3 else "")
