"""Run a baseline over a built corpus, and write its predictions."""

import re
import shutil
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

import dataset_script
from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import cache_folder, digest, file_digest, versions
from dataset_script.manifest import Record, changed_files, read_record
from dataset_script.progress import note
from dataset_script.recipe import LIBRARIES as BUILD_LIBRARIES
from dataset_script.sources import Sources
from metric_script.labels import SENTIMENT, STANCE

from . import MODELS, SHARING
from .output import predictions_file, write_predictions
from .task import Task

LIBRARIES = [*BUILD_LIBRARIES, "datasets", "torch", "transformers"]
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
    if changed := changed_files(Path(dataset), record):
        raise StanceEvalError(f"{Path(dataset, changed[0])} is not as it was built. Build {corpus} again.")
    output = None if out is None else predictions_file(Path(out), Path(dataset), corpus, split)
    try:
        predict = import_module(f"{__package__}.{model.replace('-', '_')}").predict
    except ModuleNotFoundError as error:
        raise StanceEvalError(f'{model} needs {error.name}. In the checkout, run: pip install ".[torch]"') from error

    if "encoder" in options:
        from .pretrained import Encoder, weights_digest

        options["encoder"] = Encoder(name := str(options["encoder"]), weights_digest(name))
    saves = cache_folder("runs") / digest(model, _contents(options), seed, split, record["files"], _code())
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
        if output:
            write_predictions(output, predictions)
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


def _contents(options: dict[str, Any]) -> list[tuple[str, Any]]:
    """The options, with each file or model as the checksum of its bytes."""
    files = {"vectors": file_digest(Path(options["vectors"]))} if options.get("vectors") else {}
    return sorted((options | files | ({"encoder": options["encoder"].weights} if "encoder" in options else {})).items())


def _code() -> str:
    paths = [
        path for folder in (Path(__file__).parent, Path(dataset_script.__path__[0])) for path in folder.glob("*.py")
    ]
    return digest(list(map(file_digest, sorted(paths))), versions(LIBRARIES))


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
