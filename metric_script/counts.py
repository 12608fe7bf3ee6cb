"""Check a batch once, and keep it as counts: one table of gold class x predicted class per task, fold and target."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .answers import Parser, answer_reader
from .columns import Values, read_names, scalar, unwrap
from .labels import FAVOR, INVALID, NEUTRAL, SENTIMENT, STANCE, encode

WIDTH = 4  # a row of a table: three predicted classes, then INVALID
CELLS = 3 * WIDTH
MAX_FOLDS = 2_000

Slice = tuple[Hashable, Hashable]  # a fold and a target; None where not given
Tallies = dict[Slice, np.ndarray]
WHOLE: Slice = (None, None)


class Rows(NamedTuple):
    """A checked batch."""

    cells: dict[str, np.ndarray]  # for each task, each row's place in its table; CELLS or more if it has no gold
    slices: list[Slice]
    slice_of: np.ndarray | None  # each row's position in `slices`; None if there is only WHOLE
    groups: tuple[np.ndarray, list[Hashable]] | None
    given: tuple[str, ...]  # the optional inputs that came with it
    lenient: bool
    has_zeros: bool = False  # of two classes, some were predicted as the number 0
    ids: np.ndarray | None = None


def read_rows(
    predictions: Values,
    references: Values,
    optional: dict[str, Values],
    two_class: bool,
    lenient: bool,
    parser: Parser | None = None,
) -> Rows:
    """Check a batch. `optional` holds the further inputs by name."""
    gold = encode(references, STANCE, "references")
    if two_class and isinstance(predictions, Iterator):  # it may be read twice
        predictions = list(predictions)
    read = answer_reader(STANCE, parser) if lenient else None
    guess = encode(predictions, STANCE, "predictions", logits=(2, 3) if two_class else (3,), read_answer=read)
    if len(guess) != len(gold):
        raise ValueError(f"There are {len(guess)} predictions for {len(gold)} references.")
    if two_class and not gold.all():
        raise ValueError(
            f"references[{gold.argmin()}] is neutral (0), which the two_class config does not have. "
            "Keep the dataset's integers: 1 is against and 2 is in favor."
        )
    has_zeros = two_class and not guess.all() and _is_number(predictions, int(guess.argmin()), parser)
    cells = {"stance": _cells(gold, guess)}
    if not optional:
        return Rows(cells, [WHOLE], None, None, (), lenient, has_zeros)

    columns = {name: _read_optional(name, values, len(gold), lenient) for name, values in optional.items()}
    if ("sentiment_predictions" in columns) != ("sentiment_references" in columns):
        raise ValueError("sentiment_predictions and sentiment_references must be given together.")
    if "sentiment_predictions" in columns:
        cells["sentiment"] = _cells(columns["sentiment_references"], columns["sentiment_predictions"])
    slices, slice_of = _slices(*columns.get("folds", (0, [None])), *columns.get("targets", (0, [None])))
    return Rows(
        cells, slices, slice_of, columns.get("groups"), tuple(sorted(columns)), lenient, has_zeros, columns.get("ids")
    )


def _is_number(predictions: Values, row: int, parser: Parser | None) -> bool:
    said = scalar(next(islice(unwrap(predictions, "predictions"), row, None)))
    return str(parser(said) if parser and isinstance(said, str) else said).strip()[:1].isdigit()


def _read_optional(name: str, values: Values, rows: int, lenient: bool) -> Values:
    column: Any
    if name == "sentiment_predictions":
        read = answer_reader(SENTIMENT) if lenient else None
        column = codes = encode(values, SENTIMENT, name, logits=(3,), read_answer=read)
    elif name == "sentiment_references":
        column = codes = encode(values, SENTIMENT, name, gaps=True)
    elif name in ("folds", "targets", "groups"):
        column = codes, _ = read_names(unwrap(values, name), name)
    elif name == "ids":
        column = codes = _read_ids(unwrap(values, name))
    else:
        raise ValueError(
            f"Unknown input {name!r}. The optional inputs are sentiment_predictions, sentiment_references, "
            "folds, targets, groups and ids."
        )
    if len(codes) != rows:
        raise ValueError(f"There are {len(codes)} {name} for {rows} references.")
    return column


def _read_ids(values: Values) -> np.ndarray:
    if isinstance(values, np.ndarray) and values.dtype.kind == "i" and values.ndim == 1:
        return values.astype(np.int64)  # a copy, as a loader may fill the same array again
    codes, distinct = read_names(values, "ids")
    if rounded := [own for own in distinct if type(own) is float and not (own.is_integer() and abs(own) < 2**24)]:
        raise ValueError(f"ids holds the float {rounded[0]}, which may have lost digits. Pass integers or strings.")
    return np.array(distinct, object)[codes]


def _slices(
    fold_of: np.ndarray, folds: list[Hashable], target_of: np.ndarray, targets: list[Hashable]
) -> tuple[list[Slice], np.ndarray | None]:
    if folds == targets == [None]:
        return [WHOLE], None
    _check_folds(len(folds))
    slice_of = np.multiply(fold_of, len(targets), dtype=np.intp) + target_of
    pairs: range | np.ndarray = range(len(folds) * len(targets))
    if len(pairs) > len(slice_of):  # most have no row
        pairs, slice_of = np.unique(slice_of, return_inverse=True)
    return [(folds[pair // len(targets)], targets[pair % len(targets)]) for pair in pairs], slice_of


def _check_folds(count: int) -> None:
    if count > MAX_FOLDS:
        raise ValueError(f"There are {count:,} different folds, and the limit is {MAX_FOLDS:,}.")


_LARGE = 20_000  # rows from which passes over single bytes beat one pass over words


def _cells(gold: np.ndarray, guess: np.ndarray) -> np.ndarray:
    if len(gold) >= _LARGE:
        gold, guess = gold.astype(np.uint8), guess.astype(np.uint8)
    return gold * WIDTH + guess


def _tally(task: str, rows: Rows) -> Tallies:
    cells, slice_of = rows.cells[task], rows.slice_of
    if task == "sentiment" and not (has_gold := cells < CELLS).all():
        if not has_gold.any():
            return {}
        cells, slice_of = cells[has_gold], None if slice_of is None else slice_of[has_gold]
    if slice_of is not None:
        tables = np.bincount(slice_of * CELLS + cells, minlength=len(rows.slices) * CELLS).reshape(-1, CELLS)
        return {rows.slices[index]: tables[index] for index in np.flatnonzero(tables.any(axis=1)).tolist()}
    if len(cells) >= _LARGE:
        return {WHOLE: np.array([np.count_nonzero(cells == cell) for cell in range(CELLS)])}
    return {WHOLE: np.bincount(cells, minlength=CELLS)}


class Counts:
    """All that has been added. Its size does not grow with the rows, unless they come with groups or IDs."""

    def __init__(self) -> None:
        self.tables: dict[str, Tallies] = {}
        self.batches: list[Rows] = []
        self.given: tuple[str, ...] = ()
        self.lenient = False
        self.has_zeros = False

    def __len__(self) -> int:
        return sum(int(table.sum()) for table in self.tables.get("stance", {}).values())

    def add(self, rows: Rows) -> None:
        if len(rows.cells["stance"]):
            self._absorb({task: _tally(task, rows) for task in rows.cells}, rows.given, rows.lenient)
            self.has_zeros |= rows.has_zeros
            if rows.groups is not None or rows.ids is not None:
                self.batches.append(rows)

    def add_one(self, prediction: object, reference: Any, two_class: bool) -> bool:
        """Count a plain pair of labels without arrays. Return False, and count nothing, for anything else."""
        gold, guess = STANCE.read(scalar(reference)), STANCE.read(scalar(prediction))
        if self.given or not self.tables or INVALID in (gold, guess) or (two_class and NEUTRAL in (gold, guess)):
            return False
        self.tables["stance"][WHOLE][gold * WIDTH + guess] += 1
        return True

    def merge(self, other: "Counts") -> None:
        if other.tables:
            self._absorb(other.tables, other.given, other.lenient)
            self.batches += other.batches
            self.has_zeros |= other.has_zeros

    def scored(self) -> dict[str, Tallies]:
        """The tasks for which some row has a gold label."""
        return {task: tables for task, tables in self.tables.items() if tables}

    def total(self) -> np.ndarray:
        """The stance table of all rows, as gold x predicted."""
        return sum(self.tables["stance"].values(), np.zeros(CELLS, int)).reshape(3, WIDTH)

    def check_shifted(self) -> None:
        """Refuse the bare argmax of two logits. One batch cannot show it: a few rows may well lack a class."""
        if self.has_zeros and not self.total()[:, FAVOR].any():
            raise ValueError(
                "The predictions hold 0 and never 2, as the argmax of two logits does, but here 1 is against and 2 is "
                "in favor. Pass the logits themselves, or add 1 to their argmax. If 0 does mean neutral, pass names."
            )

    def _absorb(self, tasks: dict[str, Tallies], given: tuple[str, ...], lenient: bool) -> None:
        if not self.tables:
            self.tables, self.given, self.lenient = tasks, given, lenient
            return
        if given != self.given:
            raise ValueError(
                f"Every batch needs the same inputs: earlier ones had {', '.join(self.given) or 'no optional input'}, "
                f"and this one has {', '.join(given) or 'none'}."
            )
        if "folds" in given and not tasks["stance"].keys() <= self.tables["stance"].keys():
            _check_folds(len({fold for fold, _ in (*self.tables["stance"], *tasks["stance"])}))
        self.lenient |= lenient
        for task, tables in tasks.items():
            kept = self.tables[task]
            for key, table in tables.items():
                kept[key] = kept[key] + table if key in kept else table
