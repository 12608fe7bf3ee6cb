"""IDs as text, the same whether a file holds 10001 or 10001.0, and never one that has lost digits."""

import re

from ..advice import Option
from ..errors import StanceEvalError
from .table import Column, Table

# Without a point or a plus, 12e45 may be a hash.
_FLOAT = re.compile(r"\d+\.0+|\d+(?:[.,]\d+)?[eE]\+\d+|\d+[.,]\d+[eE]\d+")
_FORMULA = re.compile(r"^'*(?=[-=+@\t\r])")


def as_spreadsheet_text(cell: str) -> str:
    """A cell that a spreadsheet will not run as a formula. `loose` takes it for the cell itself."""
    return _FORMULA.sub("'", cell)


def loose(key: str) -> str:
    """An ID without what a spreadsheet adds to it or takes from it."""
    key = key.lstrip("'")
    return (key.lstrip("0") or key[-1:]) if key.isdecimal() else key


def is_rounded(key: str) -> bool:
    """Whether it is a float too long to be exact. Excel shortens numbers from 12 digits on."""
    if not _FLOAT.fullmatch(key):
        return False
    value, written = float(key.replace(",", ".")), len(re.sub(r"[eE].*|\D", "", key))
    return value >= 2**53 or (value >= 1e11 and written < len(str(int(value)))) or not value.is_integer()


def whole(keys: list[str]) -> list[str]:
    """With exact floats as integers."""
    together = "".join(keys)
    if "." not in together and "+" not in together:
        return keys
    return [str(int(float(k.replace(",", ".")))) if _FLOAT.fullmatch(k) and not is_rounded(k) else k for k in keys]


def read_ids(table: Table, column: Column, option: Option) -> list[str]:
    keys = whole(column.text)
    if "" in keys:
        raise StanceEvalError(f"{table.place(keys.index(''))}: the ID is empty. Fill it in, or pass {option('')}.")
    for row, key in enumerate(keys) if keys is not column.text else ():
        if is_rounded(key):
            raise StanceEvalError(
                f"{table.place(row)}: the ID {key} was rounded, by a spreadsheet or by being read as a float. "
                f"Export the IDs again as text, or pass {option('')} to do without them."
            )
    return keys
