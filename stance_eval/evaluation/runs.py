"""What made a file of predictions. The record lies beside the file, and holds only while that is unchanged."""

import json
from dataclasses import dataclass
from pathlib import Path

from dataset_script.files.cache import file_digest

ENDING = ".run.json"
FORMAT = 1


@dataclass(frozen=True)
class Run:
    system: str
    revision: str  # of the pretrained weights
    options: dict[str, object]
    seed: int
    corpus: str
    gold_hash: str
    version: str
    seconds: float  # since it was last started

    def __str__(self) -> str:
        options = "".join(f", {name} {value}" for name, value in self.options.items())
        return f"{self.system} (seed {self.seed}{options}) on {self.corpus}, with stance-eval {self.version}"


def record_of(predictions: str | Path) -> Path:
    return Path(f"{predictions}{ENDING}")


def read_run(predictions: str | Path) -> Run | None:
    try:
        content = json.loads(record_of(predictions).read_bytes())
        is_current = (content["format"], content["sha256"]) == (FORMAT, file_digest(Path(predictions)))
        return Run(**content["run"]) if is_current else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
