"""The rows to score against: from a file, or from the held-out splits of a built dataset."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.manifest import Record, read_manifest, read_record
from metric_script.columns import factorize
from metric_script.labels import NEUTRAL

from .labelled import Labelled, Reading, files_of, read_labelled


@dataclass(frozen=True)
class Gold:
    rows: Labelled
    name: str
    two_class: bool
    training: list[Labelled] | None = None  # for each part, what a model could learn from
    record: Record | None = None
    split: str | None = None

    @property
    def protocol(self) -> str:
        return self.record["protocol"] if self.record else "unknown"

    @cached_property
    def structure(self) -> dict[str, Any]:
        """The metric's `folds`, `targets` and `groups`, where the rows have more than one."""
        columns = {f"{role}s": self.rows.get(role) for role in ("fold", "target", "group")}
        return {name: values for name, values in columns.items() if values is not None and _varies(values)}

    @cached_property
    def content_hash(self) -> str:
        """Of the IDs, labels and folds, in order."""
        content = hashlib.sha256(self.rows.stance.astype(np.int8).tobytes())
        content.update("\n".join(self.rows.get("id") or ()).encode())
        content.update("\n".join(map(str, self.structure.get("folds", ()))).encode())
        return content.hexdigest()[:12]

    def majority(self) -> np.ndarray:
        """Each target's most frequent class, in the training rows if they are known and in the gold if not."""
        if self.training is None:
            return _commonest(self.rows.stance, self.structure.get("targets"), len(self.rows.stance))
        targets, ends = self.rows.get("target"), np.cumsum(self.rows.parts)
        return np.concatenate(
            [
                _commonest(train.stance, train.get("target") + targets[end - size : end], size)
                for train, size, end in zip(self.training, self.rows.parts, ends, strict=True)
            ]
        )


def _varies(values: Any) -> bool:
    return (
        bool((values != values[0]).any()) if isinstance(values, np.ndarray) else values.count(values[0]) < len(values)
    )


def _commonest(stance: np.ndarray, targets: list[str] | None, rows: int) -> np.ndarray:
    """`targets` starts with those of `stance` and ends with those of the `rows` to answer for."""
    overall = np.bincount(stance, minlength=3)
    if targets is None:
        return np.full(rows, overall.argmax())
    target, names = factorize(targets)
    counts = np.bincount(target[: len(stance)] * 3 + stance, minlength=len(names) * 3).reshape(-1, 3)
    return np.where(counts.any(axis=1), counts.argmax(axis=1), overall.argmax())[target[-rows:]]


def gold_from_files(source: Any, reading: Reading, each: str | None) -> Gold:
    """With `each` as "fold" or "target", every file is one, named after it."""
    rows, files = read_labelled(source, reading, gold=True), files_of(source)
    if not len(rows.stance):
        raise StanceEvalError("The gold has no rows.")
    names = [Path(file).name for file in files if isinstance(file, str | Path)]
    if each is not None:
        if each not in ("fold", "target") or len(files) < 2:
            raise StanceEvalError("--each takes fold or target, and needs several gold files.")
        labels = names if len(set(names)) == len(names) else list(map(str, files))
        column = [label for label, size in zip(labels, rows.parts, strict=True) for _ in range(size)]
        rows = replace(rows, columns=rows.columns | {each: lambda: column})
    rows = replace(rows, columns={role: cache(read) for role, read in rows.columns.items()})
    return Gold(rows, "+".join(names) or "in memory", bool((rows.stance != NEUTRAL).all()))


def gold_from_dataset(folder: str | Path, corpus: str, split: str | None) -> Gold:
    """`corpus` may also name one fold's config."""
    manifest = read_manifest(folder)
    record = next((r for r in manifest.values() if corpus in r["configs"]), None) or read_record(folder, corpus)
    configs = [record["configs"][corpus]] if corpus in record["configs"] else list(record["configs"].values())
    choices = [name for name in configs[0]["splits"] if name != "train"] + ["train"] * (not record["folded"])
    if split not in (None, *choices):
        raise StanceEvalError(f"{corpus} has no split {split!r} to score; choose from {', '.join(choices)}.")
    split = split or choices[0]

    def rows(name: str, parts: list[Any]) -> Labelled:
        paths = [Path(folder, config["splits"][name]["path"]) for config in parts]
        return _from_parquet(f"{corpus}/{name}", paths, parts[0]["columns"], record["folded"])

    held_out, training = rows(split, configs), [rows("train", [config]) for config in configs]
    return Gold(held_out, held_out.name, "neutral" not in record["classes"], training, record, split)


def _from_parquet(name: str, paths: list[Path], columns: list[str], folded: bool) -> Labelled:
    """The rows that are not copies. Arrow's own conversions to NumPy would import pandas, which doubles the run."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read(path: Path, column: str) -> Any:
        try:
            return pq.ParquetFile(path).read([column], use_threads=False).column(0).combine_chunks()
        except (OSError, pa.ArrowException) as error:
            raise StanceEvalError(f"Cannot read {path}: {error}. Build the corpus again.") from error

    original = [~np.array(read(path, "is_copy").to_pylist()) for path in paths]

    def column(role: str) -> Callable[[], Any]:
        def load() -> Any:
            parts = [read(path, role) for path in paths]
            if role in ("id", "target", "text"):
                texts = (np.array(part.to_pylist(), object) for part in parts)
                return np.concatenate([part[keep] for part, keep in zip(texts, original, strict=True)]).tolist()
            return np.concatenate([np.from_dlpack(part)[keep] for part, keep in zip(parts, original, strict=True)])

        return cache(load)

    roles = {"id", "target", "text", "sentiment", "group", "fold" if folded else "id"} & {*columns}
    return Labelled(name, column("stance")(), {role: column(role) for role in roles}, [int(k.sum()) for k in original])
