"""A system fits, predicts, saves and loads. Most need only say how to `learn` a state, and how to `answer` from it."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, get_args, get_origin

import numpy as np
import pandas as pd

from dataset_script.errors import StanceEvalError
from metric_script.counts import Counts, read_rows
from metric_script.scores import all_scores

from .task import Task

FORMAT = 1
MIN_TARGET_ROWS = 30  # for a target to have a model of its own
ALL = ""  # the part that is trained on all targets' rows

State = dict[str, Any]  # plain values, arrays and scikit-learn estimators: what can be saved without pickle
T = TypeVar("T")


def described(default: T, help: str) -> T:
    """A field of options, with the help of its flag."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class SystemOptions:
    """Each field of a subclass is a flag of the command."""

    def __post_init__(self) -> None:
        for own, value in ((own, getattr(self, own.name)) for own in fields(self)):
            if get_origin(own.type) is Literal and value not in get_args(own.type):
                raise StanceEvalError(f"Unknown {own.name} {value!r}; choose from {', '.join(get_args(own.type))}.")
            if own.type in (int, float) and value <= 0 < own.default:  # type: ignore[operator]
                raise StanceEvalError(f"{own.name} must be above 0, not {value}.")


@dataclass(frozen=True)
class Setting:
    """What a system knows apart from its options and its training rows."""

    seed: int = 0
    main_score: str = "f1"
    two_class: bool = False
    genre: str = "tweets"
    is_fold: bool = False  # the rows are one fold's, and so have no tuning folds
    sources: str | None = None


class Prediction(NamedTuple):
    stance: np.ndarray
    sentiment: np.ndarray | None = None
    probabilities: np.ndarray | None = None  # rows x the three classes


class System:
    Options: ClassVar[type[SystemOptions]] = SystemOptions
    per_target: ClassVar[bool] = True
    needs_text: ClassVar[bool] = True

    def __init__(self, options: SystemOptions | None = None, setting: Setting | None = None) -> None:
        self.options: Any = options or self.Options()
        self.setting = setting or Setting()
        self.states: dict[str, State] = {}

    def learn(self, task: Task) -> State:
        raise NotImplementedError

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        raise NotImplementedError

    @property
    def revision(self) -> str:
        """A checksum of whatever pretrained weights it starts from."""
        return ""

    def fit(self, rows: pd.DataFrame, targets: Collection[str] | None = None, saves: Path | None = None) -> Self:
        """Targets with too few rows share a model that is trained on all. Naming the `targets` spares the others'."""
        usable = rows.groupby("target").agg(rows=("group", "nunique"), classes=("stance", "nunique"))
        own = {*usable.index[(usable["rows"] >= MIN_TARGET_ROWS) & (usable["classes"] > 1)]}
        own = own if self.per_target and len(usable) > 1 else set()
        parts = {*own, ALL} if targets is None else {target if target in own else ALL for target in targets}
        task = Task(type(self).__name__, rows, self.setting.seed, saves)
        self.states = {
            part: task.part(part or "all targets", rows[rows["target"] == part] if part else rows).once(self.learn)
            for part in sorted(parts)
        }
        return self

    def predict(self, rows: pd.DataFrame) -> Prediction:
        parts = rows.groupby(rows["target"].where(rows["target"].isin(list(self.states)), ALL).to_numpy()).indices
        if not parts.keys() <= self.states.keys():
            raise StanceEvalError(f"It has not been fitted for the target {rows['target'].iloc[parts[ALL][0]]!r}.")
        answers = [self.answer(self.states[part], rows.iloc[positions]) for part, positions in parts.items()]
        order = np.argsort(np.concatenate(list(parts.values())))
        return Prediction._make(
            None if own[0] is None else np.concatenate(own)[order] for own in zip(*answers, strict=True)
        )

    def save(self, folder: str | Path) -> None:
        import skops.io

        if (folder := Path(folder)).exists() and {path.name for path in folder.iterdir()} - {
            "system.json",
            "states.skops",
        }:
            raise StanceEvalError(f"{folder} holds other files than a saved system's, so it is left alone.")
        folder.mkdir(parents=True, exist_ok=True)
        skops.io.dump(self.states, folder / "states.skops", compression=8)
        about = {"format": FORMAT, "system": type(self).__name__, "revision": self.revision}
        about |= {"options": asdict(self.options), "setting": asdict(self.setting) | {"sources": None}}
        (folder / "system.json").write_text(json.dumps(about, indent=1, default=str))

    @classmethod
    def load(cls, folder: str | Path, sources: str | Path | None = None) -> Self:
        """Runs no pickle. Pretrained weights and lexicons are not in the folder, and are fetched as for `fit`."""
        import skops.io

        about = json.loads(Path(folder, "system.json").read_bytes())
        if (about["system"], about["format"]) != (cls.__name__, FORMAT):
            raise StanceEvalError(f"{folder} holds a {about['system']} of format {about['format']}.")
        system = cls(
            cls.Options(**about["options"]), Setting(**about["setting"] | {"sources": sources and str(sources)})
        )
        if system.revision != about["revision"]:
            raise StanceEvalError(f"The pretrained weights have changed since {folder} was trained on them.")
        system.states = skops.io.load(Path(folder, "states.skops"), trusted=["scipy.sparse._csr.csr_matrix"])
        return system

    def score(self, predictions: np.ndarray, references: np.ndarray, targets: pd.Series) -> float:
        """What every choice is made by: the corpus's main score."""
        counts, key = Counts(), self.setting.main_score
        by_target = {"targets": targets} if key.endswith("_target_mean") else {}
        counts.add(read_rows(predictions, references, by_target, self.setting.two_class, lenient=False))
        return all_scores(counts, self.setting.two_class)[key]
