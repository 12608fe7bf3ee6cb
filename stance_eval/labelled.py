"""Read files of predictions or gold labels, and line predictions up with gold rows."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.reading.classes import read_classes
from dataset_script.reading.table import USUAL_NAMES, Table, read_table
from metric_script.labels import SENTIMENT, STANCE, Labels, encode

PREDICTED = ("prediction", "predictions", "predicted", "pred", "preds", "ypred", "predictedstance", "predictedlabel")
PREDICTED_SENTIMENT = ("sentimentprediction", "sentimentpredictions", "predictedsentiment", "sentimentpred")
GOLD = (*USUAL_NAMES["stance"], "reference", "references", "ytrue", "truelabel")
OTHER_COLUMNS = {"target": ("target",), "fold": ("fold",), "group": ("group",), "text": ("text", "tweet")}
WITHOUT_HEADER = {  # by the number of columns
    1: ("stance",),
    2: ("id", "stance"),
    3: ("id", "stance", "sentiment"),
    4: ("id", "target", "text", "stance"),  # SemEval's
}
_FORMULA = re.compile(r"^'*(?=[-=+@])")


@dataclass(frozen=True)
class Reading:
    """How to read a file, where the usual names and spellings do not settle it."""

    stance_column: str | None = None
    id_column: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    lenient: bool = False


@dataclass(frozen=True)
class Labelled:
    """The rows of one or more files. Columns other than stance are read when asked for."""

    name: str
    stance: np.ndarray
    columns: dict[str, Callable[[], Any]]
    parts: list[int]  # each file's number of rows

    def get(self, role: str) -> Any:
        return self.columns[role]() if role in self.columns else None


def as_spreadsheet_text(key: str) -> str:
    """An ID that a spreadsheet will not run as a formula. `align` takes it for the ID itself."""
    return _FORMULA.sub("'", key)


def files_of(source: Any) -> list[Any]:
    """The tables that `source` names: a path, a folder's files, several paths, a DataFrame or a Dataset."""
    if isinstance(source, str | Path):
        if not Path(source).is_dir():
            return [source]
        if files := sorted(path for path in Path(source).iterdir() if path.is_file() and path.name[0] != "."):
            return files
        raise StanceEvalError(f"The folder {source} has no files.")
    if isinstance(source, list | tuple) and source and all(map(_is_path, source)):
        return [file for path in source for file in files_of(path)]
    return [source] if hasattr(source, "columns") or hasattr(source, "column_names") else []


def _is_path(value: Any) -> bool:
    """As against a label or an answer, which are strings too."""
    try:
        return isinstance(value, Path) or (isinstance(value, str) and Path(value).is_file())
    except OSError:  # too long for a name
        return False


def read_labelled(source: Any, reading: Reading, *, gold: bool, two_class: bool = False) -> Labelled:
    """Read tables, or take a plain column of labels. Several files are joined end to end."""
    parts = [_read_table(file, reading, gold, two_class) for file in files_of(source)]
    if not parts:
        name, logits = ("gold", ()) if gold else ("predictions", (2, 3) if two_class else (3,))
        stance = encode(source, STANCE, name, logits=logits, lenient=reading.lenient)
        return Labelled(f"the {name}", stance, {}, [len(stance)])
    if len(parts) == 1:
        return parts[0]
    if differing := {*chain.from_iterable(part.columns.keys() ^ parts[0].columns.keys() for part in parts)} - {"text"}:
        raise StanceEvalError(f"Only some of {', '.join(p.name for p in parts)} have a column for {min(differing)}.")

    def joined(role: str) -> Callable[[], list[Any]]:
        return lambda: list(chain.from_iterable(part.get(role) for part in parts))

    columns = {role: joined(role) for role in parts[0].columns if all(role in part.columns for part in parts)}
    stance = np.concatenate([part.stance for part in parts])
    return Labelled(" + ".join(part.name for part in parts), stance, columns, [len(part.stance) for part in parts])


def _read_table(source: Any, reading: Reading, gold: bool, two_class: bool) -> Labelled:
    known = [*GOLD, *PREDICTED, *USUAL_NAMES["id"], reading.stance_column or ""]
    table = read_table(source, known, reading.encoding)
    found = _find_columns(table, reading, gold)

    def column(role: str) -> Callable[[], Any]:
        def read() -> Any:
            cells = table.column(found[role])
            if role == "sentiment":
                return _classes(table, cells, SENTIMENT, Reading(lenient=reading.lenient))
            if role != "text" and "" in cells:
                raise StanceEvalError(f"{table.place(cells.index(''))}: the {role} is empty.")
            if role == "id":
                table.check_ids(cells, range(len(cells)))
            return cells

        return read

    cells = table.column(found["stance"])
    if (gold or two_class) and not reading.labels and {cell.removesuffix(".0") for cell in {*cells}} == {"0", "1"}:
        raise StanceEvalError(
            f"{table.name} has only the labels 0 and 1, which would mean neutral and against here. "
            "Say what they mean, as in --label 0=against --label 1=favor."
        )
    stance = _classes(table, cells, STANCE, reading)
    return Labelled(table.name, stance, {role: column(role) for role in found if role != "stance"}, [len(stance)])


def _find_columns(table: Table, reading: Reading, gold: bool) -> dict[str, int]:
    if table.header is None and table.width in WITHOUT_HEADER and not reading.stance_column:
        return {role: position for position, role in enumerate(WITHOUT_HEADER[table.width])}
    # Beside a column of predictions, "stance" and "sentiment" are the gold labels.
    stance = None if gold else table.find("stance", reading.stance_column, names=PREDICTED)
    sentiment = None if gold else table.find("sentiment", names=PREDICTED_SENTIMENT)
    if stance is None:
        stance = table.find("gold" if gold else "stance", reading.stance_column, names=GOLD, required=True)
        sentiment = table.find("sentiment", names=("sentiment",), taken=[stance]) if sentiment is None else sentiment
    found = {"stance": stance, "sentiment": sentiment}
    found["id"] = table.find("gold-id" if gold else "id", reading.id_column, names=USUAL_NAMES["id"])
    if gold:
        found |= {role: table.find(role, names=names, taken=[stance]) for role, names in OTHER_COLUMNS.items()}
    return {role: position for role, position in found.items() if position is not None}


def _classes(table: Table, cells: list[str], labels: Labels, reading: Reading) -> np.ndarray:
    usual = {str(code): name for code, name in enumerate(labels.names)} | {"unknown": "neutral"}  # as SemEval's scorer
    given = usual | dict(reading.labels)
    classes = read_classes(table, cells, labels, given, "--label", reading.lenient)
    if classes.min() < 0:
        raise StanceEvalError(
            f"{table.place(int(classes.argmin()))}: the {labels.task} is empty, and every row needs one."
        )
    return classes


def align(predictions: Labelled, gold: Labelled, by_position: bool) -> np.ndarray | slice:
    """For each gold row, the row that predicts it."""
    if not by_position and "id" in predictions.columns and "id" in gold.columns:
        return _join(predictions.get("id"), gold.get("id"), predictions.name, gold.name)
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


def _join(ids: list[str], wanted: list[str], name: str, gold_name: str) -> np.ndarray | slice:
    if ids == wanted and len(set(ids)) == len(ids):
        return slice(None)
    if len(ids) == len(wanted):
        row_of = dict(zip(ids, range(len(ids)), strict=True))
        rows = np.fromiter(map(row_of.get, wanted, [-1] * len(ids)), np.intp, len(ids))
        if rows.min() >= 0 and np.bincount(rows).max() == 1:
            return rows
    if (plain := [_FORMULA.sub("", key) for key in ids]) != ids:
        return _join(plain, wanted, name, gold_name)

    has, needs = Counter(ids), Counter(wanted)
    faults = {
        "missing": [key for key in needs if key not in has],
        "not in the gold": [key for key in has if key not in needs],
        "repeated": [key for key, count in has.items() if count > 1],
        "repeated in the gold": [key for key, count in needs.items() if count > 1],
    }
    listing = "; ".join(f"{len(keys):,} {fault} ({_examples(keys)})" for fault, keys in faults.items() if keys)
    raise StanceEvalError(
        f"The IDs of {name} do not match those of {gold_name}: {listing}. "
        "If the IDs mean nothing and the rows are in the same order, pass --by-position."
    )


def _examples(keys: Sequence[str]) -> str:
    return ", ".join(repr(key[:40]) for key in keys[:3]) + (", ..." if len(keys) > 3 else "")
