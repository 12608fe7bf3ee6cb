"""A user's table as columns of strings, which can be found by their usual names and can say where a row stands.

Nothing is inferred: "None" stays a word, "007" keeps its zeros, and an empty cell is "".
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import StanceEvalError

# Squashed names. The first of each wins; a file with two of the others is ambiguous.
USUAL_NAMES = {
    "id": ("id", "idstr", "tweetid", "statusid", "postid"),
    "text": ("text", "fulltext", "tweet", "tweettext", "message", "content", "sentence", "post", "body", "comment"),
    "stance": ("stance", "stancelabel", "label", "labels", "class", "gold", "goldlabel"),
    "target": ("target", "claim", "topic"),
    "sentiment": ("sentiment", "sentimentlabel", "sent", "polarity"),
    "split": ("split", "set", "subset", "partition"),
}
ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_NESTED = (list, dict, np.ndarray)


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str] | None
    width: int
    cells: Callable[[int], list[Any]]  # a column by position; None where a row ended before it
    places: Sequence[int]
    unit: str  # what `places` counts
    packed: Sequence[Any] = ()  # the same columns in Arrow, if they were read that way

    def __len__(self) -> int:
        return len(self.places)

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.places[row]}"

    def column(self, position: int) -> list[str]:
        cells = self.cells(position)
        try:
            return list(map(str.strip, cells))
        except TypeError:
            row = next(row for row, cell in enumerate(cells) if not isinstance(cell, str))
        if cells[row] is not None:
            raise StanceEvalError(f"{self.place(row)}: column {position + 1} holds a list or an object, not one value.")
        raise StanceEvalError(
            f"{self.place(row)}: the row ends before column {position + 1}. "
            "A text that holds a line break needs double quotes around it."
        )

    def any_column(self, position: int) -> Any:
        """The column in whichever form is at hand, for code that takes a list or Arrow."""
        return self.packed[position] if self.packed else self.column(position)

    def find(
        self,
        role: str,
        chosen: str | None = None,
        *,
        names: Sequence[str] | None = None,
        required: bool = False,
        taken: Collection[int | None] = (),
    ) -> int | None:
        """The position of the `chosen` column, or else of the one with a usual name. Choosing "" means none."""
        header, names = self.header or [], names or USUAL_NAMES[role]
        squashed = [squash(name) for name in header]
        if chosen is None:
            free = [at for at, name in enumerate(squashed) if name in names and at not in taken]
            matches = [at for at in free if squashed[at] == names[0]] or free
        else:
            exact = [at for at, name in enumerate(header) if chosen and name == chosen]
            matches = exact or [at for at, name in enumerate(squashed) if name and name == squash(chosen)]
        option = f"--{role}-column"
        if len(matches) > 1:
            both = " and ".join(repr(header[at]) for at in matches)
            raise StanceEvalError(f"{self.name}: {both} could each be the {role} column. Choose one with {option}.")
        if not matches and (required or chosen):
            first = header or [cell for at in range(self.width) for cell in map(as_text, self.cells(at)[:1]) if cell]
            lacks = f"no column {chosen!r}" if chosen else f"no {role} column that has a usual name"
            raise StanceEvalError(
                f"{self.name} has {lacks}. Its {'columns are' if header else 'first row is'} "
                f"{', '.join(repr(name[:30]) for name in first[:20])}. Name the column with {option}."
            )
        return matches[0] if matches else None

    def check_ids(self, ids: list[str], rows: Sequence[int]) -> None:
        """Refuse IDs that a spreadsheet has turned into 7.9078E+17."""
        if "+" in "".join(ids):
            for row, value in zip(rows, ids, strict=True):
                if ROUNDED_ID.fullmatch(value):
                    raise StanceEvalError(
                        f"{self.place(row)}: the ID {value} was rounded, by a spreadsheet or by being read as a "
                        "float. Export the IDs again as text."
                    )


def as_cells(values: Iterable[Any]) -> list[Any]:
    """Typed values as text. Lists and objects stay as they are, for `Table.column` to refuse."""
    return [value if isinstance(value, _NESTED) else as_text(value) for value in values]


def as_text(value: Any) -> str:
    """A typed cell as a spreadsheet shows it. A float too large to be exact keeps its exponent, for `check_ids`."""
    if type(value) is str:
        return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or isinstance(value, _NESTED) or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


def squash(name: str) -> str:
    """A column name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())
