"""Two SVMs per target: the first tells neutral from not, and the second in favor from against."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from metric_script.labels import NEUTRAL

from .preprocessing import content_stems, ghosh, parts_of_speech, split
from .svm import PENALTIES, ngrams
from .task import Task, by_target
from .tuning import tuned

SETTINGS = [(penalty, neutral_weight) for neutral_weight in (1, 1.5, 2) for penalty in PENALTIES]
SUBJECTIVITY = 3  # the first features, and all that the first step sees


class TwoSteps:
    """As much of an estimator as `tuned` needs."""

    def __init__(self, setting: tuple[float, float], seed: int) -> None:
        penalty, neutral_weight = setting
        self.has_stance = LinearSVC(class_weight={0: neutral_weight, 1: 1}, random_state=seed)
        self.side = LinearSVC(C=penalty, tol=0.01, random_state=seed)

    def fit(self, features: Any, stance: np.ndarray) -> "TwoSteps":
        sided = stance != NEUTRAL
        self.steps = (
            _fit(self.has_stance, features[:, :SUBJECTIVITY], sided.astype(int)),
            _fit(self.side, features[sided], stance[sided]),
        )
        return self

    def predict(self, features: Any) -> np.ndarray:
        return np.where(self.steps[0](features[:, :SUBJECTIVITY]), self.steps[1](features), NEUTRAL)


def _fit(model: LinearSVC, features: Any, labels: np.ndarray) -> Any:
    """The fitted model's `predict`. A step that has only one class to learn always answers it."""
    return model.fit(features, labels).predict if len(set(labels)) > 1 else lambda features: labels[0]


def predict(task: Task) -> np.ndarray:
    clues = _clues(task.sources.files("lexicons")["lexicons/subjclueslen1-HLTEMNLP05.tff"])
    return by_target(task, lambda part: _predict(part, clues))


def _clues(path: Path) -> dict[str, int]:
    """The MPQA lexicon's words: 2 for a strongly subjective one, and 1 for a weakly subjective one."""
    entries = re.findall(r"type=(strong|weak)subj .*?word1=(\S+)", path.read_text(encoding="utf-8"))
    return {word: 2 if strength == "strong" else 1 for strength, word in entries}


def _predict(task: Task, clues: dict[str, int]) -> np.ndarray:
    tokenize, vader, grams = ghosh(task), SentimentIntensityAnalyzer(), ngrams()

    def stems(rows: pd.DataFrame) -> list[str]:
        return [" ".join(content_stems(task, tokenize(text))) for text in rows["text"]]

    def lexical(text: str, target: str) -> list[float]:
        words = tokenize(text)
        adjectives = sum(tag.startswith("JJ") for tag in parts_of_speech(words))
        mentions_target = not {*content_stems(task, split(target))}.isdisjoint(content_stems(task, words))
        subjectivity = sum(clues.get(word, 0) for word in words) / 4
        return [subjectivity, adjectives / 2, mentions_target, vader.polarity_scores(" ".join(words))["compound"]]

    def features(rows: pd.DataFrame) -> Any:
        return hstack([np.array(list(map(lexical, rows["text"], rows["target"]))), grams.transform(stems(rows))], "csr")

    grams.fit(stems(task.train))
    model = tuned(task, lambda setting: TwoSteps(setting, task.seed), SETTINGS, features(task.train))
    return model.predict(features(task.test))[:, None]
