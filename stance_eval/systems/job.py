"""One system on one built corpus with one seed: run it, and say what made the predictions."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

import dataset_script
from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.export.manifest import holds_text
from dataset_script.export.stored import Stored
from dataset_script.files.cache import cache_folder, code_digest, digest, versions
from dataset_script.progress import note
from dataset_script.recipe import LEXICON_LIBRARIES, LIBRARIES
from metric_script import __version__
from metric_script.labels import SENTIMENT

from ..evaluation.gold import Gold
from ..evaluation.gold_splits import gold_from_dataset
from ..evaluation.predictions import read_predictions
from ..evaluation.reading import Reading
from ..evaluation.runs import Run, data_hash
from ..evaluation.score import READ_AS
from .choosing import Choice
from .output import predictions_file, write_run
from .rows import SHOWN, TOPICAL, few_shots, from_other_corpus, rows_of, sampled_ids
from .system import Setting, System, Untrained
from .task import Task


@dataclass(frozen=True)
class Job:
    choice: Choice
    options: Mapping[str, object]
    stored: Stored
    split: str
    seed: int = 0
    shots: int | None = None
    train_on: str | None = None
    limit: int | None = None
    concurrency: int | None = None
    sources: str | Path | None = None

    def __post_init__(self) -> None:
        for name, least in (("seed", 0), ("shots", 1), ("limit", 1), ("concurrency", 1)):
            if (value := getattr(self, name)) is not None and (
                not isinstance(value, int | np.integer) or value < least
            ):
                raise StanceEvalError(f"The {name} must be {least} or more, not {value!r}.")
        kind, name = self.choice.kind, self.choice.name
        if self.shots and not kind.takes_shots:
            raise StanceEvalError(f"{name} learns nothing from examples, so it takes no {keyword.shots}.")
        if self.train_on and issubclass(kind, Untrained) and not self.shots:
            raise StanceEvalError(f"{name} is given no training rows, so {keyword.train_on} would change nothing.")
        for own in (self.stored, self.teacher) if kind.needs_text or self.train_on else ():
            if not holds_text(own.record):
                raise StanceEvalError(f"{own.name} has no text to train on. Build it with {keyword.tweets}.")

    @cached_property
    def teacher(self) -> Stored:
        """The corpus whose rows are trained on."""
        return Stored.open(self.stored.folder, self.train_on) if self.train_on else self.stored

    @cached_property
    def system(self) -> System:
        stored, about = self.stored, self.stored.about
        setting = Setting(
            int(self.seed), about.main_score, stored.two_class, about.genre, self.teacher.record["folded"]
        )
        setting = replace(setting, sources=str(self.sources) if self.sources else None, shots=self.shots)
        return self.choice.make(self.options, replace(setting, concurrency=self.concurrency or setting.concurrency))

    @cached_property
    def gold(self) -> Gold:
        return gold_from_dataset(self.stored, self.split)

    @cached_property
    def record(self) -> Run:
        """But for the time taken."""
        options = {
            name: own
            for name, own in asdict(self.system.options).items()
            if name not in ("encoder", "model") or name not in self.choice.fixed
        }
        return Run(
            self.choice.name,
            self.system.revision,
            options,
            int(self.seed),
            f"{self.stored.name}/{self.split}",
            self.gold.content_hash,
            __version__,
            seconds=0,
            data_hash=data_hash(self.stored),
            train_hash=data_hash(self.teacher) if self.train_on else "",
            is_folder="encoder" in self.choice.fixed and Path(self.choice.name).is_dir(),
            shots=self.shots,
            train_on=self.train_on,
            limit=self.limit if self.limit and self.limit < len(self.gold) else None,
        )

    def seeded(self, seeds: int) -> list[Job]:
        """From its own seed on. One is enough for a system that would give the same answers."""
        if not isinstance(seeds, int) or seeds < 1:
            raise StanceEvalError(f"The seeds must be 1 or more, not {seeds!r}.")
        return [self, *(replace(self, seed=self.seed + step) for step in range(1, seeds) if self.system.uses_seed)]

    @cached_property
    def saves(self) -> Path:
        """Where its unfinished work is kept."""
        code = code_digest(Path(__file__).parent, Path(dataset_script.__path__[0]))
        libraries = versions([*LIBRARIES, *LEXICON_LIBRARIES, "torch", "transformers"])
        return cache_folder("runs") / digest(self.record, code, libraries)

    def run(self, out: str | Path | None = None, is_last: bool = True) -> pd.DataFrame:
        """Unless it `is_last`, its work stays until `forget`, in case a later run fails."""
        started, record, saves = time.monotonic(), self.record, self.saves
        for own in (self.stored, self.teacher):
            own.check()
        output = None if out is None else predictions_file(Path(out), self.stored, self.split)
        with FileLock(saves.with_suffix(".lock")):
            saves.mkdir(exist_ok=True)
            tasks = (
                Task(own, pd.DataFrame(), self.seed, saves if self.choice.is_ours else None)
                for own in self.stored.configs
            )
            predictions = pd.concat([task.once(self._predict) for task in tasks], ignore_index=True)
            if self.system.has_guessed_order:  # refused, as by `score`, if another order fits far better
                numbers = predictions[["id"]].assign(stance=predictions["stance"].map(READ_AS.index))
                read_predictions(numbers, self.gold, Reading(), subset=True)
            record = replace(record, seconds=round(time.monotonic() - started, 1), has_answers="answer" in predictions)
            if output:
                write_run(output, predictions, record)
            if is_last:
                self.forget()
        predictions.attrs["run"] = asdict(record)
        return predictions

    def forget(self) -> None:
        shutil.rmtree(self.saves, ignore_errors=True)

    def _predict(self, task: Task) -> pd.DataFrame:
        note(f"{'Running' if isinstance(self.system, Untrained) else 'Training'} {self.choice.name} on {task.name}")
        held_out, saves = rows_of(self.stored, task.name, self.split), task.saves and task.saves / task.name
        if self.train_on:
            train = from_other_corpus(self.teacher, held_out, self.stored.two_class)
            held_out = held_out.drop(columns=TOPICAL, errors="ignore")
        else:
            train = rows_of(self.stored, task.name, "train")
        train = few_shots(train, self.shots, self.seed) if self.shots else train
        held_out = held_out[held_out["id"].isin(sampled_ids(self.gold, self.limit))] if self.limit else held_out
        if saves:
            saves.mkdir(exist_ok=True)
        shown = held_out[held_out.columns.intersection(SHOWN)]
        said = self.system.fit(train, {*held_out["target"]}, saves).predict(shown)
        columns = {
            "stance": np.array(READ_AS)[said.stance],
            "sentiment": None if said.sentiment is None else np.array(SENTIMENT.names)[said.sentiment],
            "answer": said.answers,
        }
        return held_out[["id"]].assign(**{name: own for name, own in columns.items() if own is not None})
