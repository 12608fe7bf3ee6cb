"""Match rows by their texts, and by their targets where both sides have them."""

from collections import Counter
from collections.abc import Hashable

import numpy as np

from dataset_script.errors import StanceEvalError

from .keys import look_up
from .sides import Match, Sides
from .witnesses import dissent


def by_text(sides: Sides) -> Match | None:
    if not sides.texts:
        return None
    own, gold, keys, wanted = sides.texts
    columns, how = {"text": own}, f"by text ({own} to the gold's {gold})"
    if sides.targets:
        keys, wanted = sides.with_targets(keys, wanted)
        columns, how = columns | {"target": sides.targets}, f"{how} and target"
    in_order = Match(np.arange(len(keys)), f"by position, which the texts ({own}) confirm", columns)
    if keys == wanted:
        return in_order
    if sides.covers(rows := look_up(keys, wanted)):
        _check_ties(sides, wanted, rows)
        return Match(rows, how, columns)
    if len(keys) == len(wanted):  # cleaning may have changed a few beyond recognition, but has moved none
        changed = [pair for pair in zip(keys, wanted, strict=True) if pair[0] != pair[1]]
        moved = {key for key, _ in changed} & {key for _, key in changed}
        if 2 * len(changed) < len(keys) and not moved and not dissent(sides, in_order._replace(columns={})):
            return in_order
    raise sides.mismatch(f"texts ({own})", keys, wanted, "Add the gold's IDs to the predictions.", unique=False)


def _check_ties(sides: Sides, wanted: list[str], rows: np.ndarray) -> None:
    """Rows with one text may be paired in any way only if that changes no score."""
    repeated = {key for key, count in Counter(wanted).items() if count > 1}
    gold = [sides.gold.stance, *(sides.gold.structure.get(name, ()) for name in ("folds", "targets"))]
    truths: dict[str, set[Hashable]] = {key: set() for key in repeated}
    answers: dict[str, set[Hashable]] = {key: set() for key in repeated}
    for row, key in ((row, key) for row, key in enumerate(wanted) if key in repeated):
        truths[key].add(tuple(column[row] for column in gold if len(column)))
        answers[key].add(tuple(own.text[rows[row]] for own in sides.labels) if rows[row] >= 0 else None)
        if len(truths[key]) > 1 and len(answers[key]) > 1:
            raise StanceEvalError(
                f"{sides.gold.table.place(row)}: this text stands more than once, with different labels or targets, so "
                f"{sides.table.name} cannot be matched by text. Add the gold's IDs or targets to it."
            )
