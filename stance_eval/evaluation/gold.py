"""The rows to score against: from a file, or from the held-out splits of a built dataset."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.account import Account, account_of
from dataset_script.files.classes import BLANK, SKIP, SKIPPED, Meanings, class_of, described, refuse_unknown
from dataset_script.files.formats import identity
from dataset_script.files.ids import whole as whole_ids
from dataset_script.files.names import Fit, says_predicted
from dataset_script.files.table import Column, Table, table_of
from dataset_script.manifest import Record, read_manifest, read_record
from metric_script.columns import factorize
from metric_script.labels import INVALID, NEUTRAL, STANCE

from .columns.finding import unnamed_roles
from .numbers import USUAL, completed, numbers_in
from .reading import Reading, Source, parts_of, read_tables


@dataclass(frozen=True)
class Gold:
    name: str
    table: Table
    columns: dict[str, Column]  # by role
    stance: np.ndarray
    parts: list[int]  # each file's number of rows
    two_class: bool
    account: Account
    numbers: Meanings = field(default_factory=dict)  # those read in their usual meaning, which nobody has confirmed
    restated: tuple[int, ...] | None = None  # what each class would become if --label were meant for the gold too
    kept: np.ndarray | None = None  # of `whole`, where that has rows that are not scored
    whole: Table | None = None
    subset_of: int | None = None  # so many rows
    training: list[Callable[[], "Gold"]] | None = None  # for each part, what a model could learn from
    record: Record | None = None
    split: str | None = None

    def __len__(self) -> int:
        return len(self.stance)

    @property
    def protocol(self) -> str:
        return self.record["protocol"] if self.record else "unknown"

    @cached_property
    def ids(self) -> list[str] | None:
        return whole_ids(self.columns["id"].text) if "id" in self.columns else None

    @cached_property
    def keys(self) -> list[Column]:
        """The IDs, and any other column that could tell rows apart."""
        others = [] if self.record else [own for own in self.table.columns if own not in self.columns.values()]
        return [*filter(None, [self.columns.get("id")]), *filter(roles.is_key, others)]

    def get(self, role: str) -> list[str] | None:
        return self.columns[role].text if role in self.columns else None

    @cached_property
    def structure(self) -> dict[str, Any]:
        """The metric's `folds`, `targets` and `groups`, where the rows have more than one."""
        structure = {}
        for role, column in ((role, self.columns.get(role)) for role in ("fold", "target", "group")):
            if column and len(cells := column.factorized[1]) > 1:
                if "" in cells:
                    raise StanceEvalError(
                        f"{self.table.place(column.text.index(''))}: the {role} is empty. Fill it in, or pass "
                        f"--ignore-column {column.as_option}."
                    )
                structure[f"{role}s"] = column.factorized[0] if role == "group" else column.text
        return structure

    @cached_property
    def content_hash(self) -> str:
        """Of the IDs, labels and folds, in order."""
        content = hashlib.sha256(self.stance.astype(np.int8).tobytes())
        content.update("\n".join(self.ids or ()).encode())
        content.update("\n".join(self.structure.get("folds", ())).encode())
        return content.hexdigest()[:12]

    @cached_property
    def majority(self) -> np.ndarray:
        """Each target's most frequent class, in the training rows if they are known and in the gold if not."""
        if self.training is None:
            return _commonest(self.stance, self.structure.get("targets"), len(self))
        targets, ends = self.columns["target"].text, np.cumsum(self.parts)
        return np.concatenate(
            [
                _commonest((train := load()).stance, train.columns["target"].text + targets[end - size : end], size)
                for load, size, end in zip(self.training, self.parts, ends, strict=True)
                if size
            ]
        )

    def subset(self, rows: np.ndarray) -> "Gold":
        table = self.table.take(rows)
        taken = dict(zip(self.table.columns, table.columns, strict=True))
        columns = {role: taken.get(column) or column.take(rows) for role, column in self.columns.items()}
        parts = np.diff(np.searchsorted(rows, np.cumsum([0, *self.parts]))).tolist()
        return replace(self, table=table, columns=columns, stance=self.stance[rows], parts=parts, subset_of=len(self))


def _commonest(stance: np.ndarray, targets: list[str] | None, rows: int) -> np.ndarray:
    """`targets` starts with those of `stance` and ends with those of the `rows` to answer for."""
    overall = np.bincount(stance, minlength=3)
    if targets is None:
        return np.full(rows, overall.argmax())
    target, names = factorize(targets)
    counts = np.bincount(target[: len(stance)] * 3 + stance, minlength=len(names) * 3).reshape(-1, 3)
    return np.where(counts.any(axis=1), counts.argmax(axis=1), overall.argmax())[target[-rows:]]


def gold_from_source(source: Source, reading: Reading, for_predictions: Meanings, each: str | None) -> Gold:
    """With `each` as "fold" or "target", every file is one, named after it."""
    whole, parts = read_tables(source, reading, "the gold", "--gold-sheet")
    marked, markers = roles.left_out(whole)
    columns = _find_columns(whole, reading, for_predictions | reading.labels, markers)
    codes, cells = columns["stance"].factorized
    meanings, numbers, restated = _meanings(whole.name, cells, reading.labels, for_predictions)
    classes = [class_of(cell, STANCE, meanings) for cell in cells]
    refuse_unknown(whole, codes, cells, classes, STANCE, "--gold-label ", f"VALUE={SKIP} leaves rows out.")
    stance = np.array(classes, np.int8)[codes]

    unwanted, notes = np.zeros(len(whole), bool), []
    for reason, mask in (marked | {f"with a label mapped to {SKIP}": stance == SKIPPED}).items():
        notes += [f"left out {count:,} {reason}"] if (count := int((mask & ~unwanted).sum())) else []
        unwanted |= mask
    if (blank := (stance == BLANK) & ~unwanted).any():
        raise StanceEvalError(
            f"{whole.place(int(blank.argmax()))}: the stance is empty. Pass --gold-label =neutral if pandas has turned "
            f'"None" into blanks, or --gold-label ={SKIP} to leave such rows out.'
        )
    if {cell.casefold() for cell in cells} == {"unknown"}:
        raise StanceEvalError(f"{whole.name} has no labels: every stance is {cells[0]!r}, as in a blind test file.")
    if unwanted.all():
        raise StanceEvalError(f"{whole.name} has no rows to score: {', '.join(notes)}.")
    used = {role: [column] for role, column in columns.items() if role not in ("sentiment", "text")}
    account = account_of(
        whole, used, {"stance": described(cells, classes, STANCE)}, notes, [*markers, *columns.values()]
    )

    names = [Path(file).name for file in parts_of(source) if isinstance(file, str | Path)]
    if each is not None:
        if each not in ("fold", "target") or len(parts) < 2:
            raise StanceEvalError("--each takes fold or target, and needs several gold files.")
        labels = names if len(set(names)) == len(parts) else [f"{part.name} ({at})" for at, part in enumerate(parts)]
        columns[each] = Column(each, -1, np.repeat(labels, list(map(len, parts))).tolist)
        account.columns[each] = "the files' names"
    two_class = not ((stance == NEUTRAL) & ~unwanted).any()
    sizes = list(map(len, parts))
    gold = Gold("+".join(names) or "in memory", whole, columns, stance, sizes, two_class, account, numbers, restated)
    if not unwanted.any():
        return gold
    kept = np.flatnonzero(~unwanted)
    return replace(gold.subset(kept), kept=kept, whole=whole, subset_of=None)


def _find_columns(table: Table, reading: Reading, meanings: Meanings, markers: list[Column]) -> dict[str, Column]:
    found = {"id": roles.find(table, "id", reading.id_column, "--gold-id-column ", ())}
    found["stance"] = roles.find_gold(table, reading.stance_column, "--gold-column ", meanings, [found["id"], *markers])
    predicted = [column for column in table.columns if says_predicted(column.name)]
    for role in ("sentiment", "target", "fold", "group", "text"):
        best = roles.best_named(table, role, [*found.values(), *predicted], Fit.WORD if role == "text" else Fit.DRESSED)
        if len(best) > 1 and role not in ("sentiment", "text"):
            raise StanceEvalError(
                f"{table.name}: {' and '.join(map(str, best))} could each be the {role} column. Leave out all but one, "
                f"as with --ignore-column {best[-1].as_option}."
            )
        found[role] = best[0] if len(best) == 1 or (best and role == "text") else None
    found |= {
        role: column
        for role, column in unnamed_roles(table, [found["stance"]]).items()
        if role != "id" or reading.id_column is None
    }
    return {role: column for role, column in found.items() if column}


def _meanings(
    name: str, cells: list[str], own: Meanings, for_predictions: Meanings
) -> tuple[Meanings, Meanings, tuple[int, ...] | None]:
    """What the gold's values mean, and `Gold.numbers` and `Gold.restated`.

    The predictions' mapping reaches only values that mean nothing without it.
    """
    found = numbers_in(cells)
    is_binary = found == {"0", "1"} and len(found) == len(set(cells) - {""})
    has_meaning = found <= USUAL.keys() and not is_binary
    stated = own or {
        value: label
        for value, label in for_predictions.items()
        if STANCE.read_word(value) == INVALID and value and not (has_meaning and value in USUAL)
    }
    if is_binary and not found & stated.keys():
        raise StanceEvalError(
            f"{name} has only the labels 0 and 1, which would mean neutral and against here. Say what they mean, as in "
            "--label 0=against --label 1=favor; --gold-label does so for the gold alone."
        )
    meanings = completed(stated, cells, USUAL, STANCE, name, "--gold-label ")
    numbers = {value: USUAL[value] for value in found & USUAL.keys() if not found & stated.keys()}
    restated = tuple(for_predictions.get(value, label) for value, label in USUAL.items())
    if not numbers.keys() & for_predictions.keys():
        return meanings, numbers, None
    return meanings, {}, restated if any(restated[label] != label for label in numbers.values()) else None


def gold_from_dataset(folder: str | Path, corpus: str, split: str | None, reading: Reading) -> Gold:
    """`corpus` may also name one fold's config."""
    manifest = read_manifest(folder)
    record = next((r for r in manifest.values() if corpus in r["configs"]), None) or read_record(folder, corpus)
    configs = [record["configs"][corpus]] if corpus in record["configs"] else list(record["configs"].values())
    choices = [name for name in configs[0]["splits"] if name != "train"] + ["train"] * (not record["folded"])
    if split not in (None, *choices):
        raise StanceEvalError(f"{corpus} has no split {split!r} to score; choose from {', '.join(choices)}.")
    split = split or choices[0]
    wanted = {"id", "text", "clean_text", "input", "target", "stance", "sentiment", "group"}
    wanted |= {"fold"} if record["folded"] else set()
    wanted -= {"id"} if reading.id_column == "" else set()
    names = [name for name in configs[0]["columns"] if name in wanted]

    def rows(name: str, parts: list[Any]) -> Gold:
        return _from_parquet(f"{corpus}/{name}", [Path(folder, part["splits"][name]["path"]) for part in parts], names)

    training: list[Callable[[], Gold]] = [partial(rows, "train", [config]) for config in configs]
    two_class = "neutral" not in record["classes"]
    return replace(rows(split, configs), two_class=two_class, training=training, record=record, split=split)


def _from_parquet(name: str, paths: list[Path], names: list[str]) -> Gold:
    """The rows that are not copies. Arrow's own conversions to NumPy would import pandas, which doubles the run."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read(path: Path, column: str) -> Any:
        try:
            return pq.ParquetFile(path).read([column], use_threads=False).column(0).combine_chunks()
        except (OSError, pa.ArrowException) as error:
            raise StanceEvalError(f"Cannot read {path}: {error}. Build the corpus again.") from error

    original = [~np.array(read(path, "is_copy").to_pylist()) for path in paths]

    def load(column: str) -> Any:
        parts = [read(path, column) for path in paths]
        is_text = parts[0].type == pa.string()
        arrays = (np.array(part.to_pylist(), object) if is_text else np.from_dlpack(part) for part in parts)
        values = np.concatenate([array[keep] for array, keep in zip(arrays, original, strict=True)])
        return values.tolist() if is_text else values

    sizes = [int(keep.sum()) for keep in original]
    table = table_of(name, [Column(key, 0, partial(load, key)) for key in names], range(1, sum(sizes) + 1))
    table = replace(table, origins=tuple(map(identity, paths)))
    columns = {str(column.name): column for column in table.columns}
    used: dict[str, str] = {role: repr(role) for role in ("id", "stance", "target", "fold", "group") if role in columns}
    return Gold(name, table, columns, columns["stance"].values.astype(np.int8), sizes, False, Account(name, used))
