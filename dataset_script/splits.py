"""Turn a corpus into its configs: clean, group, fold, fit topics, oversample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from metric_script.labels import STANCE

from .corpus import Corpus
from .errors import StanceEvalError
from .features import Features, prepare
from .folds import FOLDS, deal, dev_rows, oversample
from .paper_topics import check_installed, fit_paper_topics
from .progress import note
from .recipe import Recipe
from .topics import TooLittleText, Topics, fit_topics


@dataclass(frozen=True)
class Split:
    positions: np.ndarray  # in the config's rows
    is_dev: np.ndarray
    is_copy: np.ndarray


@dataclass(frozen=True)
class Config:
    name: str
    rows: pd.DataFrame  # the whole corpus, each row once
    splits: dict[str, Split]
    twins_dropped: int  # from train
    validation_twins_dropped: int
    topics: Topics | None
    no_topics: str  # why a corpus with text has none


def make_configs(corpus: Corpus, recipe: Recipe, only: str | None = None) -> Iterator[Config]:
    """Each config of the corpus in turn, or `only` the one of that name."""
    strict = recipe.protocol == "strict"
    names = [recipe.name] if "split" in corpus.rows else [f"{recipe.name}_fold{fold}" for fold in range(FOLDS)]
    if only not in (None, *names):
        raise StanceEvalError(f"Unknown config {only!r}; {recipe.name} has {', '.join(names)}.")
    if not strict and "text" in corpus.rows:
        check_installed()

    rows, features = prepare(corpus, strict, recipe.sources.folder)
    stance, target = rows["stance"].to_numpy(), pd.factorize(rows["target"], sort=True)[0]
    unit = rows["group"].to_numpy() if strict else np.arange(len(rows))  # what must not be torn apart
    if "split" in rows:
        parts = [{name: (rows["split"] == name).to_numpy() for name in sorted(set(rows["split"]) - {"train"})}]
    else:
        if "fold" not in rows:
            _check_classes(recipe.name, stance, unit)
            rows["fold"] = deal(stance, target, unit, FOLDS)
        _check_folds(recipe.name, rows["fold"].to_numpy())
        parts = [{"validation": (rows["fold"] == fold).to_numpy()} for fold in range(FOLDS)]

    topic_model = _topic_model(features, unit, strict) if features else None
    for name, held_out in zip(names, parts, strict=True):
        if only not in (None, name):
            continue
        outside = np.logical_or.reduce(list(held_out.values()))
        train = np.flatnonzero(~np.isin(unit, unit[outside]))
        if (
            "validation" in held_out and "test" in held_out
        ):  # choices are made on the first, so it must not hold the second
            held_out["validation"] = held_out["validation"] & ~np.isin(unit, unit[held_out["test"]])
            held_out = {split: mask for split, mask in held_out.items() if mask.any()}
        if not len(train):
            raise StanceEvalError(f"In {name}, every training row is a twin of a held-out one, so none would be left.")
        is_dev = dev_rows(stance[train], target[train], unit[train])
        if "split" in rows:
            rows["fold"] = -1
            rows.loc[train, "fold"] = deal(stance[train], target[train], unit[train], FOLDS)
            order, is_copy = np.arange(len(train)), np.zeros(len(train), bool)
        else:
            order, is_copy = oversample(stance[train])
        splits = {"train": Split(train[order], is_dev[order], is_copy)}
        for split, mask in held_out.items():
            splits[split] = Split(np.flatnonzero(mask), np.zeros(mask.sum(), bool), np.zeros(mask.sum(), bool))

        topics, no_topics = None, ""
        try:
            topics = topic_model(train) if topic_model else None
        except TooLittleText as reason:
            no_topics = str(reason)
        note(f"Writing {name}")
        dropped = int((~outside).sum()) - len(train), int(outside.sum() - sum(mask.sum() for mask in held_out.values()))
        yield Config(name, rows, splits, *dropped, topics, no_topics)


def _check_folds(name: str, fold: np.ndarray) -> None:
    if len(present := np.unique(fold).tolist()) < FOLDS:
        where = f"one fold (fold {present[0]})" if len(present) == 1 else f"the folds {', '.join(map(str, present))}"
        raise StanceEvalError(
            f"{name} has only {len(fold):,} rows with text, and all are in {where}; each of the {FOLDS} needs some. "
            "`stance-eval missing` lists IDs so that any first part of them covers all folds."
        )


def _check_classes(name: str, stance: np.ndarray, unit: np.ndarray) -> None:
    present = np.unique(stance)
    if len(present) < 2:
        raise StanceEvalError(f"Every row of {name} is {STANCE.names[present[0]]!r}; it needs two classes or more.")
    for label in present:
        if (groups := len(np.unique(unit[stance == label]))) < FOLDS:
            raise StanceEvalError(
                f"In {name}, the class {STANCE.names[label]!r} has {groups} distinct texts, fewer than the {FOLDS} "
                "folds (twins count as one). Add more, or leave the class out with --label VALUE=skip."
            )


def _topic_model(features: Features, group: np.ndarray, strict: bool) -> Callable[[np.ndarray], Topics]:
    """From a config's training rows to its topics."""
    if not strict:
        fit_once = cache(lambda: fit_paper_topics(features.vectors, features.words, np.flatnonzero(features.has_text)))
        return lambda train: fit_once()

    def fit(train: np.ndarray) -> Topics:
        train = train[features.has_text[train]]
        one_per_group = np.sort(train[np.unique(group[train], return_index=True)[1]])
        return fit_topics(features.vectors, features.words, one_per_group)

    return fit
