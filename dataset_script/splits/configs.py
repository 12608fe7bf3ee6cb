"""Turn a corpus into its configs: clean, group, split, drop twins, fit topics, oversample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ..errors import StanceEvalError
from ..progress import note
from ..recipe import Recipe
from ..text.features import Features, prepare
from ..topics.model import TooLittleText, TopicModel, Topics
from ..topics.paper import check_installed, fit_paper_topics
from .dealing import FOLDS, deal, dev_rows
from .oversampling import oversample
from .splitters import HeldOut, splitter_for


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


def make_configs(rows: pd.DataFrame, recipe: Recipe, only: str | None = None) -> Iterator[Config]:
    """Each config of the corpus in turn, or `only` the one of that name."""
    strict, split_up = recipe.protocol == "strict", splitter_for(rows)
    if only and only not in (names := [recipe.name + ending for ending in split_up(rows, np.arange(len(rows)))]):
        raise StanceEvalError(f"Unknown config {only!r}; {recipe.name} has {', '.join(names)}.")
    if not strict and "text" in rows:
        check_installed()
    rows, features = prepare(rows, recipe.spec.hidden_hashtags, strict, recipe.sources.folder)
    unit = rows["group"].to_numpy() if strict else np.arange(len(rows))  # what must not be torn apart
    cuts = {recipe.name + ending: held_out for ending, held_out in split_up(rows, unit).items()}
    rows["fold"], is_folded = -1, len(cuts) > 1
    for number, held_out in enumerate(cuts.values()) if is_folded else ():
        rows.loc[held_out["validation"], "fold"] = number

    topic_model = _topic_model(features, unit, strict) if features else None
    for name in [only] if only else cuts:
        outside = np.concatenate(list(cuts[name].values()))
        train, held_out = np.flatnonzero(~np.isin(unit, unit[outside])), _without_twins_of_test(cuts[name], unit)
        if not len(train):
            raise StanceEvalError(f"In {name}, every training row is a twin of a held-out one, so none would be left.")
        strata = rows["stance"][train], rows["target"][train], unit[train]
        order, is_copy = np.arange(len(train)), np.zeros(len(train), bool)
        if is_folded:
            order, is_copy = oversample(strata[0].to_numpy())
        else:  # folds to tune on
            rows.loc[train, "fold"] = deal(*strata, FOLDS)
        splits = {"train": Split(train[order], dev_rows(*strata)[order], is_copy)}
        splits |= {split: Split(own, *np.zeros((2, len(own)), bool)) for split, own in held_out.items()}

        topics, no_topics = None, ""
        try:
            topics = topic_model(train) if topic_model else None
        except TooLittleText as reason:
            no_topics = str(reason)
        note(f"Writing {name}")
        dropped = len(rows) - len(outside) - len(train), len(outside) - sum(map(len, held_out.values()))
        yield Config(name, rows, splits, *dropped, topics, no_topics)


def _without_twins_of_test(held_out: HeldOut, unit: np.ndarray) -> HeldOut:
    """Choices are made on the validation rows, so they must not hold the test."""
    tests = [positions for split, positions in held_out.items() if split != "validation"]
    if tests and (validation := held_out.get("validation")) is not None:
        held_out = held_out | {"validation": validation[~np.isin(unit[validation], unit[np.concatenate(tests)])]}
    return {split: positions for split, positions in held_out.items() if len(positions)}


def _topic_model(features: Features, group: np.ndarray, strict: bool) -> Callable[[np.ndarray], Topics]:
    """From a config's training rows to its topics."""
    if not strict:
        fit_once = cache(lambda: fit_paper_topics(features.vectors, features.words, np.flatnonzero(features.has_text)))
        return lambda train: fit_once()

    def fit(train: np.ndarray) -> Topics:
        train = train[features.has_text[train]]
        fitted = np.sort(train[np.unique(group[train], return_index=True)[1]])  # one of each group
        model = TopicModel.fit(features.vectors[fitted], features.words._replace(matrix=features.words.matrix[fitted]))
        return Topics(model.words, model.transform(features.vectors))

    return fit
