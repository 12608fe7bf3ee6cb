"""A corpus in a built folder, for all that reads one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpora.spec import About
from ..errors import StanceEvalError
from ..files.cache import file_digest
from .manifest import MISSING_IDS, REPEATS, ConfigRecord, Record, read_manifest

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Stored:
    folder: Path
    name: str
    record: Record

    @classmethod
    def open(cls, folder: str | Path, name: str) -> Stored:
        """`name` may also be that of one fold's config."""
        manifest = read_manifest(folder)
        record = manifest.get(name) or next((own for own in manifest.values() if name in own["configs"]), None)
        if record is None:
            raise StanceEvalError(f"{folder} has no corpus {name!r}; it holds {', '.join(manifest)}.")
        return cls(Path(folder), name, record)

    @property
    def about(self) -> About:
        return About(**self.record["about"])

    @property
    def configs(self) -> dict[str, ConfigRecord]:
        configs = self.record["configs"]
        return {self.name: configs[self.name]} if self.name in configs else configs

    @property
    def name_of_corpus(self) -> str:
        """Even where `name` is a fold's."""
        return next(iter(self.record["files"])).partition("/")[0]

    @property
    def two_class(self) -> bool:
        return "neutral" not in self.record["classes"]

    def one_config(self) -> ConfigRecord:
        if len(self.configs) > 1:
            raise StanceEvalError(f"Each fold of {self.name} has its own topics. Name one: {', '.join(self.configs)}.")
        return next(iter(self.configs.values()))

    def held_out(self, split: str | None = None, or_train: bool = False) -> str:
        """The split of that name, or else the test. Validation comes last."""
        names = next(iter(self.configs.values()))["splits"].keys() - {"train"}
        choices = sorted(names, key=lambda name: (name != "test", name == "validation", name))
        choices += ["train"] if or_train and not self.record["folded"] else []
        if split not in (None, *choices):
            raise StanceEvalError(f"{self.name} has no split {split!r} to use here; choose from {', '.join(choices)}.")
        return split or choices[0]

    def path(self, config: str, split: str) -> Path:
        return self.folder / self.configs[config]["splits"][split]["path"]

    def read(self, config: str, split: str, columns: Sequence[str] | None = None) -> "pa.Table":
        return _read(self.path(config, split), columns)

    def repeats(self) -> dict[str, list[str]]:
        """The `id` and `text` of each row that was merged into another, and that one's `kept_id`."""
        if (path := f"{self.name_of_corpus}/{REPEATS}") not in self.record["files"]:
            return {"id": [], "kept_id": [], "text": []}
        return _read(self.folder / path, ["id", "kept_id", "text"]).to_pydict()

    def changed_files(self, only: str | None = None) -> list[Path]:
        """Those that are missing, or not as they were built."""
        files = ((self.folder / path, own) for path, own in self.record["files"].items() if only in (None, path))
        return [path for path, checksum in files if not path.is_file() or file_digest(path) != checksum]

    def check(self, advice: str = "Build it again.", only: str | None = None) -> None:
        if changed := self.changed_files(only):
            raise StanceEvalError(f"{changed[0]} is not as it was built. {advice}")

    def texts(self) -> dict[str, str]:
        """By ID, those of a folded corpus. Each is in one fold's validation split, or among the repeats."""
        parts = [self.read(config, "validation", ["id", "text"]).to_pydict() for config in self.configs]
        parts.append(self.repeats())
        return {key: text for part in parts for key, text in zip(part["id"], part["text"], strict=True)}

    def missing_ids(self) -> list[str]:
        path = f"{self.name}/{MISSING_IDS}"
        ids = (self.folder / path).read_text("utf-8").split() if path in self.record["files"] else []
        if not self.record["missing_is_stratified"]:  # 0.1.0 kept the source's order, and not these tweets' labels
            random.Random(0).shuffle(ids)
        return ids


def _read(path: Path, columns: Sequence[str] | None = None) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(path).read(columns, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise StanceEvalError(f"Cannot read {path}: {error}. Build the corpus again.") from error
