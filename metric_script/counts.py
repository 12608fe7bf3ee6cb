"""Check a batch once, and keep it as counts: one table of gold class x predicted class per task, fold and target."""

from typing import Any, NamedTuple

import numpy as np

from .columns import Column, read_names, scalar, unwrap
from .labels import INVALID, NEUTRAL, SENTIMENT, STANCE, encode

WIDTH = 4  # a row of a table: three predicted classes, then INVALID
CELLS = 3 * WIDTH
MAX_SLICES = 2_000

Slice = tuple[Any, Any]  # a fold and a target; None where not given
Tables = dict[Slice, np.ndarray]
WHOLE: Slice = (None, None)


class Rows(NamedTuple):
    """A checked batch."""

    cells: dict[str, np.ndarray]  # for each task, each row's place in its table
    slices: list[Slice]
    slice_of: np.ndarray | None  # each row's position in `slices`; None if there is only WHOLE
    groups: tuple[np.ndarray, list[Any]] | None
    given: tuple[str, ...]  # the optional inputs that came with it
    lenient: bool


def read_rows(
    predictions: Column, references: Column, optional: dict[str, Column], two_class: bool, lenient: bool
) -> Rows:
    """Check a batch. `optional` may hold sentiment_predictions, sentiment_references, folds, targets and groups."""
    gold = encode(references, STANCE, "references")
    guess = encode(predictions, STANCE, "predictions", logits=(2, 3) if two_class else (3,), lenient=lenient)
    if len(guess) != len(gold):
        raise ValueError(f"There are {len(guess)} predictions for {len(gold)} references.")
    if two_class and not gold.all():
        raise ValueError(
            f"references[{gold.argmin()}] is neutral (0), which the two_class config does not have. "
            "Keep the dataset's integers: 1 is against and 2 is in favor."
        )
    cells = {"stance": _cells(gold, guess)}
    if not optional:
        return Rows(cells, [WHOLE], None, None, (), lenient)

    columns = {name: _read_optional(name, values, len(gold), lenient) for name, values in optional.items()}
    if ("sentiment_predictions" in columns) != ("sentiment_references" in columns):
        raise ValueError("sentiment_predictions and sentiment_references must be given together.")
    if "sentiment_predictions" in columns:
        cells["sentiment"] = _cells(columns["sentiment_references"], columns["sentiment_predictions"])
    fold_of, folds = columns.get("folds", (0, [None]))
    target_of, targets = columns.get("targets", (0, [None]))
    _check_slices(len(folds) * len(targets))
    slices = [(fold, target) for fold in folds for target in targets]
    slice_of = None if slices == [WHOLE] else np.multiply(fold_of, len(targets), dtype=np.intp) + target_of
    return Rows(cells, slices, slice_of, columns.get("groups"), tuple(sorted(columns)), lenient)


def _read_optional(name: str, values: Column, rows: int, lenient: bool) -> Any:
    column: Any
    if name == "sentiment_predictions":
        column = codes = encode(values, SENTIMENT, name, logits=(3,), lenient=lenient)
    elif name == "sentiment_references":
        column = codes = encode(values, SENTIMENT, name)
    elif name in ("folds", "targets", "groups"):
        column = codes, _ = read_names(unwrap(values, name), name)
    else:
        raise ValueError(
            f"Unknown input {name!r}. The optional inputs are sentiment_predictions, sentiment_references, "
            "folds, targets and groups."
        )
    if len(codes) != rows:
        raise ValueError(f"There are {len(codes)} {name} for {rows} references.")
    return column


def _check_slices(count: int) -> None:
    if count > MAX_SLICES:
        raise ValueError(f"folds x targets gives {count:,} combinations, and the limit is {MAX_SLICES:,}.")


_LARGE = 20_000  # rows from which passes over single bytes beat one pass over words


def _cells(gold: np.ndarray, guess: np.ndarray) -> np.ndarray:
    if len(gold) >= _LARGE:
        gold, guess = gold.astype(np.uint8), guess.astype(np.uint8)
    return gold * WIDTH + guess


def _tally(cells: np.ndarray, rows: Rows) -> Tables:
    if rows.slice_of is not None:
        tables = np.bincount(rows.slice_of * CELLS + cells, minlength=len(rows.slices) * CELLS).reshape(-1, CELLS)
        return {rows.slices[index]: tables[index] for index in np.flatnonzero(tables.any(axis=1)).tolist()}
    if len(cells) >= _LARGE:
        return {WHOLE: np.array([np.count_nonzero(cells == cell) for cell in range(CELLS)])}
    return {WHOLE: np.bincount(cells, minlength=CELLS)}


class Counts:
    """All that has been added. Its size does not grow with the rows, unless they come with groups."""

    def __init__(self) -> None:
        self.tables: dict[str, Tables] = {}
        self.grouped: list[Rows] = []
        self.given: tuple[str, ...] = ()
        self.lenient = False

    def __len__(self) -> int:
        return sum(int(table.sum()) for table in self.tables.get("stance", {}).values())

    def add(self, rows: Rows) -> None:
        if len(rows.cells["stance"]):
            self._absorb({task: _tally(cells, rows) for task, cells in rows.cells.items()}, rows.given, rows.lenient)
            if rows.groups is not None:
                self.grouped.append(rows)

    def add_one(self, prediction: Any, reference: Any, two_class: bool) -> bool:
        """Count a plain pair of labels without arrays. Return False, and count nothing, for anything else."""
        gold, guess = STANCE.read(scalar(reference)), STANCE.read(scalar(prediction))
        if self.given or not self.tables or INVALID in (gold, guess) or (two_class and gold == NEUTRAL):
            return False
        self.tables["stance"][WHOLE][gold * WIDTH + guess] += 1
        return True

    def merge(self, other: "Counts") -> None:
        if other.tables:
            self._absorb(other.tables, other.given, other.lenient)
            self.grouped += other.grouped

    def _absorb(self, tasks: dict[str, Tables], given: tuple[str, ...], lenient: bool) -> None:
        if not self.tables:
            self.tables, self.given, self.lenient = tasks, given, lenient
            return
        if given != self.given:
            raise ValueError(
                f"Every batch needs the same inputs: earlier ones had {', '.join(self.given) or 'no optional input'}, "
                f"and this one has {', '.join(given) or 'none'}."
            )
        if given:
            _check_slices(len(self.tables["stance"].keys() | tasks["stance"].keys()))
        self.lenient |= lenient
        for task, tables in tasks.items():
            kept = self.tables[task]
            for key, table in tables.items():
                kept[key] = kept[key] + table if key in kept else table
