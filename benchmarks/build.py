"""Building waterloo, and loading a built fold. Models are downloaded before the clock starts."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import datasets
from sentence_transformers import SentenceTransformer

import stance_eval
from dataset_script.corpora.sources import Sources
from dataset_script.export.manifest import read_manifest
from dataset_script.files.cache import cache_folder

from .timing import COMMAND, HEADER, PEERS, agree, alone, beside, in_turns, process

__all__ = ["HEADER", "cold_cache", "run"]


def cold_cache(folder: Path) -> dict[str, Path]:
    """The settings for a cache that has the model and no embedding."""
    stance_eval.fetch("model", out=folder / "fetched")
    shutil.copytree(cache_folder("models"), folder / "models")
    return {"STANCE_EVAL_CACHE": folder, "STANCE_EVAL_SOURCES": Sources.at().folder}


def run(scratch: Path) -> Iterator[list[str]]:
    (source,) = Sources.at().files("waterloo").values()
    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    build, envs = (*COMMAND, "build", "waterloo", "--out"), [cold_cache(scratch / f"cache{n}") for n in range(3)]
    peer = (sys.executable, PEERS / "build_with_bertopic.py", source)
    _, ours, slowest = sorted(process(*build, scratch / f"out{n}", env=env) for n, env in enumerate(envs))
    theirs = process(*peer)
    agree([read_manifest(scratch / "out0")["waterloo"]["rows"]], [int(theirs.result)])
    yield beside("`build waterloo`, cold embedding cache", "BERTopic", ours, theirs, 15)
    yield beside("The same, our slowest run of three", "BERTopic", slowest, theirs, 15)
    yield alone("The same into a new folder, embeddings cached", process(*build, scratch / "again", env=envs[0]))
    yield alone("The same again, nothing changed", process(*build, scratch / "again", env=envs[0], repeat=3), "at once")

    folder = str(stance_eval.build(out=scratch / "dataset").folder)
    files = {name: str(scratch / f"{name}.csv") for name in ("train", "validation")}
    for name, rows in datasets.load_dataset(folder, "waterloo_fold0", cache_dir=str(scratch / "hf")).items():
        lists = {column: list(map(str, rows[column])) for column in ("topics", "topic_ids", "topic_scores")}
        rows.to_pandas().assign(**lists).to_csv(files[name], index=False)

    def load(cached: bool, *arguments: str, **options: Any) -> list[int]:
        cache = scratch / "hf" if cached else tempfile.mkdtemp(dir=scratch)
        return list(datasets.load_dataset(*arguments, cache_dir=str(cache), **options).num_rows.values())

    for cached, when in ((False, "first time"), (True, "again")):
        ours, theirs = in_turns(
            partial(load, cached, folder, "waterloo_fold0"), partial(load, cached, "csv", data_files=files), rounds=21
        )
        agree(ours.result, theirs.result)
        yield beside(f"`load_dataset` of a fold, {when}", "the same from CSV", ours, theirs, 1)
