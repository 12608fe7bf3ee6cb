"""Match rows in the order in which they stand, unless something says that the two orders differ."""

from itertools import groupby

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.ids import whole

from .keys import bare, counts_up, row_numbers
from .sides import Match, Sides
from .witnesses import dissent


def by_position(sides: Sides) -> Match:
    _check_numbering(sides)
    found, gold = _in_order(sides), sides.gold
    if len(gold.parts) > 1 and len(sides.parts) != len(gold.parts):
        raise StanceEvalError(
            f"Without IDs, the order of the rows of {sides.table.name} is unclear. Add an id column, give one file for "
            f"each of the {len(gold.parts)} parts of the gold, or pass {sides.reading.by_position} if they stand one "
            "after another."
        )
    runs = [(target, len(list(run))) for target, run in groupby(gold.get("target") or ())] if sides.parts[1:] else []
    if (sizes := [size for _, size in runs]) != sides.parts and sorted(sizes) == sorted(sides.parts):
        raise StanceEvalError(
            f"The files {sides.table.name} have the sizes of the gold's targets, in another order. Give them in the "
            f"gold's: {', '.join(target[:40] for target, _ in runs)}."
        )
    return found


def by_stated_position(sides: Sides) -> Match:
    found, gold_ids = _in_order(sides), sides.gold.columns.get("id")
    if "match" in sides.reading.shared and sides.ids and gold_ids:
        ids, wanted = whole(sides.ids.text), whole(gold_ids.text)
        if ids != wanted and {*ids} == {*wanted}:
            raise StanceEvalError(
                f"{sides.table.name} has the gold's IDs in another order, so matching by position may not be meant for "
                f"it. Pass {sides.reading.option('match')('id')} or {sides.reading.by_position}."
            )
    doubt = dissent(sides, found)
    return found._replace(how="by position, as asked" + (f", although {doubt.reason}" if doubt else ""))


def _in_order(sides: Sides) -> Match:
    own, gold = sides.parts, sides.gold.parts
    if sum(own) != sum(gold) or (len(own) == len(gold) and own != gold):
        found, wanted = (" + ".join(f"{size:,}" for size in parts) for parts in (own, gold))
        fewer = f" {sides.table.listing()} {keyword.subset(True)} scores some of the rows, by their IDs or texts."
        raise StanceEvalError(
            f"{sides.table.name} has {found} rows, and {sides.gold.table.name} has {wanted}."
            + (fewer if sum(own) < sum(gold) else "")
        )
    return Match(np.arange(len(sides.table)), "by position", {})


def _check_numbering(sides: Sides) -> None:
    """Refuse a column of row numbers that could match the rows in another way."""
    option, is_whole = sides.reading.option, len(sides.table) == len(sides.gold)
    for own in sides.keys if is_whole or sides.subset else ():
        if row_numbers(own, len(sides.gold)) is None:
            continue
        values = {*bare(whole(own.text))}
        ids = [gold for key, gold in sides.shared_keys if key is own and values <= {*whole(gold.text)}]
        ways = {
            f"{option('id_column')(own.as_option)} if it holds the gold's IDs": ids and ids[0].text != own.text,
            f"{option('match')('row')} if it numbers the gold's rows": not (is_whole and counts_up(own)),
        }
        if open_ways := [way for way, is_open in ways.items() if is_open]:
            open_ways += [f"{sides.reading.by_position} if the gold is in the same order"] * is_whole
            raise StanceEvalError(
                f"{sides.table.name}: {own} may say which row is which. Pass {'; or '.join(open_ways)}."
            )
