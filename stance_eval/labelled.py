"""Read files of predictions or gold labels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.reading.classes import read_classes
from dataset_script.reading.formats import read_table
from dataset_script.reading.table import USUAL_NAMES, Table
from metric_script.columns import Column, factorize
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
    packed_ids: Any = None  # in Arrow, for a large file

    def get(self, role: str) -> Any:
        return self.columns[role]() if role in self.columns else None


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

    cells = table.any_column(found["stance"])
    if (gold or two_class) and not reading.labels and _is_binary(cells):
        raise StanceEvalError(
            f"{table.name} has only the labels 0 and 1, which would mean neutral and against here. "
            "Say what they mean, as in --label 0=against --label 1=favor."
        )
    stance = _classes(table, cells, STANCE, reading)
    columns = {role: column(role) for role in found if role != "stance"}
    packed_ids = table.packed[found["id"]] if table.packed and "id" in found else None
    return Labelled(table.name, stance, columns, [len(stance)], packed_ids)


def _is_binary(cells: Column) -> bool:
    return {cell.removesuffix(".0") for cell in factorize(cells)[1]} == {"0", "1"}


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


def _classes(table: Table, cells: Column, labels: Labels, reading: Reading) -> np.ndarray:
    usual = {str(code): name for code, name in enumerate(labels.names)} | {"unknown": "neutral"}  # as SemEval's scorer
    given = usual | dict(reading.labels)
    classes = read_classes(table, cells, labels, given, "--label", reading.lenient)
    if classes.min() < 0:
        raise StanceEvalError(
            f"{table.place(int(classes.argmin()))}: the {labels.task} is empty, and every row needs one."
        )
    return classes
