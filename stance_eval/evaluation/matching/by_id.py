"""Match rows by their IDs, under whatever name, or by the gold's row numbers."""

from collections.abc import Iterator

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.ids import loose, read_ids, whole
from dataset_script.files.names import fit
from dataset_script.files.roles import competing
from dataset_script.files.table import Column

from .keys import bare, counts_up, look_up, look_up_quickly, row_numbers
from .sides import Match, Sides
from .witnesses import dissent


def by_id(sides: Sides) -> Match | None:
    named = [(sides.ids, sides.gold.columns["id"])] if sides.ids and "id" in sides.gold.columns else []
    stated = sides.reading.match or sides.reading.id_column
    others = [pair for pair in sides.shared_keys if stated or not _may_number_rows(sides, *pair)]
    if not named and not others:
        return None
    found = _join(sides, *(named or others)[0], others)
    for own, gold in () if stated else others:
        if own is not found.columns["id"] and not counts_up(own):
            rows = look_up(whole(own.text), whole(gold.text))
            if sides.covers(rows) and not np.array_equal(rows, found.rows):
                raise competing(sides.table, [found.columns["id"], own], "ID", sides.reading.option("id_column"))
    return found


def _may_number_rows(sides: Sides, own: Column, gold: Column) -> bool:
    """Whether a column could as well count its own rows, or the gold's, and so give another matching."""
    if own.name == gold.name and (own.name or not counts_up(own)):
        return False
    if counts_up(own):
        return True
    if (numbers := row_numbers(own, len(sides.gold))) is None:
        return False
    if counts_up(gold) and len(numbers) == len(sides.gold):
        return numbers.min() != int(bare(whole(gold.sample))[0])
    return not fit(own.name, "id") and not (counts_up(gold) and gold.sample[0] == "0")


def _join(sides: Sides, own: Column, gold: Column, others: list[tuple[Column, Column]]) -> Match:
    how = f"by ID ({own} to the gold's {gold})"
    if (rows := look_up_quickly(own, gold)) is not None:
        return Match(rows, how, {"id": own})
    ids = read_ids(sides.table, own, sides.reading.option("id_column"))
    attempts: list[tuple[bool, int, int, list[str], list[str]]] = []
    for keys, wanted, more in _spellings(sides, ids, read_ids(sides.gold.table, gold, keyword.gold_id_column)):
        rows, is_unique = look_up(keys, wanted), len(set(wanted)) == len(wanted)
        if sides.covers(rows) and is_unique:
            return Match(rows, how + " and target" * bool(more), {"id": own} | more)
        attempts.append((is_unique, int((rows >= 0).sum()), -len(attempts), keys, wanted))
    *_, keys, wanted = max(attempts)
    raise sides.mismatch("IDs", keys, wanted, _other_way(sides, others), unique=True)


def _spellings(
    sides: Sides, ids: list[str], wanted: list[str]
) -> Iterator[tuple[list[str], list[str], dict[str, Column]]]:
    yield ids, wanted, {}
    yield list(map(loose, ids)), list(map(loose, wanted)), {}
    if wanted[0].isdecimal():
        yield list(map(loose, bare(ids))), list(map(loose, wanted)), {}
    if sides.targets:  # some corpora number each target's rows anew
        own, gold = sides.with_targets(ids, wanted)
        yield own, gold, {"target": sides.targets}
        yield own, wanted, {"target": sides.targets}  # as a build writes such IDs


def _other_way(sides: Sides, others: list[tuple[Column, Column]]) -> str:
    """Advice on a way of matching that nothing contradicts."""
    option = sides.reading.option
    for own, gold in others:
        if sides.covers(look_up(whole(own.text), whole(gold.text))) and len({*gold.text}) == len(sides.gold):
            theirs = "" if gold is sides.gold.columns.get("id") else f" {keyword.gold_id_column(gold.as_option)}"
            return f"{own} does match the gold's {gold}: pass {option('id_column')(own.as_option)}{theirs}."
    in_order = Match(np.arange(len(sides.table)), "", {})
    if len(sides.table) == len(sides.gold) and not dissent(sides, in_order):
        rows = by_row_number(sides)
        shuffled = rows and not np.array_equal(rows.rows, in_order.rows)
        numbers = f" If they are the numbers of the gold's rows, pass {option('match')('row')}." if shuffled else ""
        return f"If the IDs mean nothing and the rows are in the same order, pass {sides.reading.by_position}.{numbers}"
    return f"To match the rows by their texts, pass {option('match')('text')}." if sides.texts else ""


def by_row_number(sides: Sides) -> Match | None:
    for own in sorted(sides.keys, key=counts_up):
        if (numbers := row_numbers(own, len(sides.gold))) is not None:
            fitting = [first for first in (0, 1) if first <= numbers.min() and numbers.max() < len(sides.gold) + first]
            first = {"row0": 0, "row1": 1}.get(sides.reading.match or "", fitting[0])
            if len(fitting) > 1 and sides.reading.match == "row":
                option = sides.reading.option("match")
                raise StanceEvalError(
                    f"{sides.table.name}: {own} may count the gold's rows from 0 or from 1. "
                    f"Pass {option('row0')} or {option('row1')}."
                )
            rows = look_up((numbers - first).tolist(), range(len(sides.gold)))
            if sides.covers(rows):
                return Match(rows, f"by row number ({own}, counting the gold's rows from {first})", {"id": own})
    return None
