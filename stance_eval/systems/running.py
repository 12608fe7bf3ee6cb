"""Run a system over a built corpus, and write its predictions with the record of what made them."""

import re
import shutil
import time
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

import dataset_script
from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.export.stored import Stored
from dataset_script.files.cache import cache_folder, code_digest, digest, versions
from dataset_script.progress import note
from dataset_script.recipe import LIBRARIES
from metric_script import __version__
from metric_script.labels import SENTIMENT, STANCE

from ..evaluation.gold_splits import gold_from_dataset
from ..evaluation.runs import Run
from . import SYSTEMS, system_named
from .output import predictions_file, write_run
from .system import Setting, System
from .task import Task

SHOWN = ["text", "clean_text", "input", "target", "topics", "topic_ids", "topic_scores"]  # of a held-out row


def baseline(
    model: str,
    *,
    dataset: str | Path,
    corpus: str,
    out: str | Path | None = None,
    split: str | None = None,
    seed: int = 0,
    sources: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    runs: int | None = None,
    vectors: str | Path | None = None,
    encoder: str | Path | None = None,
    width: int | None = None,
    sharing: str | None = None,
    preprocess: bool | None = None,
    topics: bool | None = None,
    sentiment: bool | None = None,
    feature_attention: bool | None = None,
    shared_attention: bool | None = None,
) -> pd.DataFrame:
    """Train a model and return its predictions (out-of-fold for a folded corpus); write them too if `out` is given.

    `options` holds fields of the system's `Options`; the keywords after it are those of the built-in systems.
    The result's `attrs["run"]` says what made it. The same call resumes a built-in system's interrupted run.
    """
    given = {name: value for name, value in locals().items() if name not in _NOT_OPTIONS and value is not None}
    stored, started = Stored.open(dataset, corpus), time.monotonic()
    split = stored.held_out(split)
    setting = Setting(seed, stored.about.main_score, stored.two_class, stored.about.genre, stored.record["folded"])
    system = _make(model, given | dict(options or {}), replace(setting, sources=str(sources) if sources else None))
    if system.needs_text and not stored.record["texts"]:
        raise StanceEvalError(f"{corpus} has no text to train on. Build it with {keyword.tweets}.")
    stored.check()
    output = None if out is None else predictions_file(Path(out), stored, split)

    code = code_digest(Path(__file__).parent, Path(dataset_script.__path__[0]))
    made_with = system.options, system.revision, setting, code, versions([*LIBRARIES, "torch", "transformers"])
    saves = cache_folder("runs") / digest(model, made_with, corpus, split, stored.record["files"])
    with FileLock(saves.with_suffix(".lock")):
        saves.mkdir(exist_ok=True)
        kept = saves if model in SYSTEMS.built_in else None  # there is no telling whether other code has changed
        tasks = (Task(config, _rows(stored, config, "train"), seed, kept) for config in stored.configs)
        predictions = pd.concat(
            [task.once(partial(_run, model, system, stored, split)) for task in tasks], ignore_index=True
        )
        gold_hash, seconds = gold_from_dataset(stored, split).content_hash, round(time.monotonic() - started, 1)
        run = Run(
            model, system.revision, asdict(system.options), seed, f"{corpus}/{split}", gold_hash, __version__, seconds
        )
        if output:
            write_run(output, predictions, run)
        shutil.rmtree(saves)
    predictions.attrs["run"] = asdict(run)
    return predictions


_NOT_OPTIONS = ("model", "dataset", "corpus", "out", "split", "seed", "sources", "options")


def _make(model: str, given: dict[str, object], setting: Setting) -> System:
    kind = system_named(model)
    if setting.seed < 0:
        raise StanceEvalError(f"The seed must be 0 or more, not {setting.seed}.")
    known = [own.name for own in fields(kind.Options)]
    if unknown := [name for name in given if name not in known]:
        raise StanceEvalError(f"{model} has no option {unknown[0]}; it takes {', '.join(known) or 'none'}.")
    return kind(kind.Options(**given), setting)


def _run(model: str, system: System, stored: Stored, split: str, task: Task) -> pd.DataFrame:
    note(f"Training {model} on {task.name}")
    held_out, saves = _rows(stored, task.name, split), task.saves and task.saves / task.name
    if saves:
        saves.mkdir(exist_ok=True)
    said = system.fit(task.rows, {*held_out["target"]}, saves).predict(held_out[held_out.columns.intersection(SHOWN)])
    classes = ((labels, own) for labels, own in ((STANCE, said.stance), (SENTIMENT, said.sentiment)) if own is not None)
    return held_out[["id"]].assign(**{labels.task: np.array(labels.names)[own] for labels, own in classes})


def _rows(stored: Stored, config: str, split: str) -> pd.DataFrame:
    rows, hidden = stored.read(config, split).to_pandas(), stored.about.hidden_hashtags
    if hidden and stored.record["protocol"] == "strict" and "text" in rows:
        # Some models start from `text`, which still has the hashtags that give the label away.
        giveaway = re.compile(rf"#(?:{'|'.join(map(re.escape, hidden))})\b", re.IGNORECASE)
        rows["text"] = [giveaway.sub("", text) for text in rows["text"]]
    return rows
