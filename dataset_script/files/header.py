"""Find the header among the first rows of a CSV file or a sheet, or that there is none."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from metric_script.labels import INVALID, STANCE

from ..advice import Option, keyword
from .names import is_suggestive, is_usual
from .table import as_number, squash

TOP = 40  # rows among which the header is looked for
CLASS, NUMBER = "<class>", "<number>"

Row = Sequence[str]


class Wanted(NamedTuple):
    """What the caller knows of a table before it is read."""

    names: Collection[str] = ()  # of columns, beside the usual ones
    encoding: str | None = None
    sheets: Sequence[str] = ()
    sheet_option: Option | None = keyword.sheets  # None joins all that could be data
    answers: bool = False  # a line may be a language model's answer
    exact_text: bool = False  # its text is kept, and so must not be decoded on a guess


def shape(cell: str) -> str:
    """What cells of one column have in common, and a header's cell has not."""
    if as_number(cell := cell.strip()) is not None:
        return NUMBER
    return CLASS if STANCE.read_word(cell) != INVALID else re.sub(r"\d+", "#", cell.casefold())


def by_names(rows: Sequence[Row], wanted: Wanted) -> tuple[tuple[int, int], int]:
    """How well the best row fits (names known, then cells filled), and its position. Titles may stand above it."""
    known = {squash(name) for name in wanted.names if not name.lstrip("@").isdecimal()} - {""}
    rows = [
        [cell for cell in row if cell == cell.strip(",;|\t")] for row in rows[:TOP]
    ]  # or it was split at the wrong mark
    rows = rows[: _first_labelled(rows)]
    fits = [
        (len({squash(cell) for cell in row if is_usual(cell) or squash(cell) in known}), sum(map(bool, row)))
        for row in rows
    ] or [(0, 0)]
    return max(fits), fits.index(max(fits))


def _first_labelled(rows: Sequence[Row]) -> int:
    """Where the data has surely begun: at two rows, as full as most, with a class word in the same place."""
    filled = [sum(map(bool, row)) for row in rows]
    classes = [{at for at, cell in enumerate(row) if STANCE.read_word(cell) != INVALID} for row in rows]
    usual = sorted(filled)[len(rows) // 2] if rows else 0
    return next((at for at in range(len(rows) - 1) if classes[at] & classes[at + 1] and filled[at] >= usual), len(rows))


def find_header(rows: Sequence[Row], wanted: Wanted) -> int | None:
    """The row with the most usual names, or else one above the data that is unlike it."""
    (known, filled), position = by_names(rows, wanted)
    widest = max((sum(map(bool, row)) for row in rows[position + 1 : TOP]), default=0)
    if known and (filled > 1 or widest <= 2):  # one word over a wider table is its title
        return position
    shapes = [list(map(shape, row)) for row in rows[: 2 * TOP]]
    candidates = []
    for at, row in enumerate(rows[:TOP]):
        below = [
            {other[column] for other in shapes[at + 1 :] if column < len(other)} - {""} for column in range(len(row))
        ]
        if _is_numbered(row, rows[at + 1 : at + TOP], below):
            return at
        pairs = list(zip(shapes[at], below, strict=True))
        if any(own in column or (own == CLASS and NUMBER not in column) for own, column in pairs):
            break  # the data has begun
        suggestive = sum(is_suggestive(cell) for cell in row)
        unlike = any(cell and column and column <= {CLASS, NUMBER} for cell, column in zip(row, below, strict=True))
        if len(row) > 1 and not row[0] and all(row[1:]) and below[0] == {NUMBER}:  # over an index
            return at
        is_plain = len(row) > 1 and (suggestive > 1 or all(column and column <= {CLASS, NUMBER} for column in below))
        is_short = all(len(cell.split()) < 3 for cell in row)
        # A first answer is unlike the others too.
        if any(below) and (is_plain or (suggestive and is_short) if wanted.answers else suggestive or unlike):
            candidates.append((sum(map(bool, row)), suggestive, -at))
    if candidates:
        return -max(candidates)[2]
    return position if known else None


def _is_numbered(row: Row, rest: Sequence[Row], below: list[set[str]]) -> bool:
    """Whether it is the 0, 1, 2 that pandas writes for columns without names."""
    names = [cell for cell in row if cell]
    if not names or sorted(names) != list(map(str, range(len(names)))) or not any(below):
        return False
    fractions = all(any("." in cell for cell in other[-1:]) for other in rest if any(other))
    return (not row[0] and len(row) == len(names) + 1) or NUMBER not in below[-1] or (len(row) > 1 and fractions)
