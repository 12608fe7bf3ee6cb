"""Run a baseline over a built corpus, and write its predictions."""

import os
import re
import shutil
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

from dataset_script.cache import cache_folder, digest, file_digest
from dataset_script.errors import StanceEvalError
from dataset_script.manifest import Record, read_record
from dataset_script.progress import note
from dataset_script.sources import Sources
from metric_script.labels import SENTIMENT, STANCE

from ..aligning import as_spreadsheet_text
from . import MODELS, SHARING
from .task import Task

WRITERS = {
    ".csv": lambda rows, path: rows.assign(id=rows["id"].map(as_spreadsheet_text)).to_csv(path, index=False),
    ".tsv": lambda rows, path: rows.assign(id=rows["id"].map(as_spreadsheet_text)).to_csv(path, sep="\t", index=False),
    ".jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    ".parquet": lambda rows, path: rows.to_parquet(path, index=False),
}
SHOWN = ["text", "clean_text", "target", "topics"]  # all that a model sees of a held-out row


def baseline(
    model: str,
    *,
    dataset: str | Path,
    corpus: str,
    out: str | Path | None = None,
    split: str | None = None,
    seed: int = 0,
    sources: str | Path | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Train a model and return its predictions (out-of-fold for a folded corpus); write them too if `out` is given.

    `baselines.MODELS` lists each model's options. The same call resumes an interrupted run.
    """
    options, record = _options(model, options, seed), read_record(dataset, corpus)
    split = _held_out(record, corpus, split)
    if model != "majority" and not record["texts"]:
        raise StanceEvalError(f"{corpus} has no text to train on. Build it with --tweets.")
    if out is not None:
        _check_writable(Path(out))
    try:
        predict = import_module(f"{__package__}.{model.replace('-', '_')}").predict
    except ModuleNotFoundError as error:
        raise StanceEvalError(f'{model} needs {error.name}. In the checkout, run: pip install ".[torch]"') from error

    code = [file_digest(path) for path in sorted(Path(__file__).parent.glob("*.py"))]
    vectors = options.get("vectors") and file_digest(Path(options["vectors"]))
    saves = cache_folder("runs") / digest(model, sorted(options.items()), vectors, seed, split, record["files"], code)
    two_class, tweets = "neutral" not in record["classes"], record["corpus"] != "mpchi"
    parts = []
    with FileLock(saves.with_suffix(".lock")):
        saves.mkdir(exist_ok=True)
        for config in record["configs"]:
            note(f"Training {model} on {config}")
            train, held_out = _load(dataset, config, split, record)
            test = held_out[held_out.columns.intersection(SHOWN)]
            task = Task(
                config, train, test, options, seed, record["folded"], two_class, tweets, Sources.at(sources), saves
            )
            classes = zip((STANCE, SENTIMENT), task.once(predict).T, strict=False)
            parts.append(held_out[["id"]].assign(**{labels.task: np.array(labels.names)[c] for labels, c in classes}))
        predictions = pd.concat(parts, ignore_index=True)
        if out is not None:
            WRITERS[Path(out).suffix.lower()](predictions, draft := Path(out).with_name(f".{saves.name}.draft"))
            draft.replace(out)
        shutil.rmtree(saves)
    return predictions


def _options(model: str, given: dict[str, Any], seed: int) -> dict[str, Any]:
    if model not in MODELS:
        raise StanceEvalError(f"Unknown model {model!r}; choose from {', '.join(MODELS)}.")
    if seed < 0:
        raise StanceEvalError(f"The seed must be 0 or more, not {seed}.")
    for name, value in given.items():
        if name not in MODELS[model]:
            raise StanceEvalError(f"{model} has no option {name}; it takes {', '.join(MODELS[model]) or 'none'}.")
        if name in ("epochs", "runs", "width", "rate") and value <= 0:
            raise StanceEvalError(f"{name} must be above 0, not {value}.")
        if name == "sharing" and value not in SHARING:
            raise StanceEvalError(f"Unknown sharing {value!r}; choose from {', '.join(SHARING)}.")
    return MODELS[model] | given


def _held_out(record: Record, corpus: str, split: str | None) -> str:
    held_out = [name for name in next(iter(record["configs"].values()))["splits"] if name != "train"]
    if split not in (None, *held_out):
        raise StanceEvalError(f"{corpus} has no held-out split {split!r}; choose from {', '.join(held_out)}.")
    return split or held_out[0]


def _check_writable(out: Path) -> None:
    """Before the training, not after it."""
    if out.suffix.lower() not in WRITERS:
        raise StanceEvalError(f"{out} must end in one of {', '.join(WRITERS)}.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise StanceEvalError(f"Cannot write {out}.")


def _load(dataset: str | Path, config: str, split: str, record: Record) -> list[pd.DataFrame]:
    from datasets import load_dataset

    splits = load_dataset(str(Path(dataset).resolve()), config)
    frames = [splits[name].to_pandas() for name in ("train", split)]
    if record["corpus"] == "climate" and record["protocol"] == "strict" and record["texts"]:
        from dataset_script.corpora.climate import LABEL_HASHTAGS

        # Some models start from `text`, which still has the hashtags that give the label away.
        giveaway = re.compile(rf"#(?:{'|'.join(sorted(LABEL_HASHTAGS))})\b", re.IGNORECASE)
        frames = [rows.assign(text=[giveaway.sub("", text) for text in rows["text"]]) for rows in frames]
    return frames
