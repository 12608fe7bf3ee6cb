"""Published figures, each under the metric key that it really is."""

from dataclasses import dataclass

import numpy as np

from .gold import Gold

GHOSH, UPADHYAYA, ORGANISERS = "Ghosh et al. 2019", "Upadhyaya et al. 2023", "Mohammad et al. 2016"
POOLED, TARGET_MEAN = "f1_favor_against", "f1_favor_against_target_mean"

FIGURES: dict[tuple[str, str, str], dict[str, float]] = {
    ("semeval", POOLED, GHOSH): {
        "BERT-large": 75.1,
        "CNN": 70.6,
        "TAN-": 69.2,
        "TAN": 69.0,
        "LSTM": 68.7,
        "Two-step SVM": 63.1,
        "SEN": 63.0,
    },
    ("semeval", POOLED, "TweetEval leaderboard"): {"TimeLMs": 72.9},
    ("semeval", POOLED, ORGANISERS): {"SVM on n-grams": 68.98, "MITRE": 67.82, "Majority class": 65.22},
    ("semeval", TARGET_MEAN, UPADHYAYA): {"SP-MT": 66.84},
    ("semeval", TARGET_MEAN, ORGANISERS): {"SVM on n-grams": 58.01, "Majority class": 40.09},
    ("mpchi", POOLED, GHOSH): {
        "BERT-large": 75.6,
        "LSTM": 63.1,
        "TAN-": 58.9,
        "TAN": 58.6,
        "CNN": 55.1,
        "SEN": 54.0,
        "Two-step SVM": 51.9,
    },
    ("climate", POOLED, UPADHYAYA): {"SP-MT": 90.24, "Logistic regression": 81.0, "Best single task": 80.03},
    ("climate", "accuracy", UPADHYAYA): {"SP-MT": 93.95},
}
TEST_SETS = {(230, 715, 304): "semeval", (162, 163, 138): "mpchi"}  # by class counts, to recognise a gold file


@dataclass(frozen=True)
class Figure:
    system: str
    score: float
    source: str
    not_comparable: str  # the reason, or "" if it is comparable


def published_figures(gold: Gold, key: str, is_subset: bool = False) -> list[Figure]:
    """The figures for the same corpus and the same aggregate, best first."""
    corpus, reasons = None, ["a subset of the rows"] if is_subset else []
    if gold.record is None:
        corpus = TEST_SETS.get(tuple(np.bincount(gold.stance).tolist()))
    elif gold.record["corpus"] == "climate":
        corpus, (texts, rows) = "climate", (gold.record["texts"], gold.record["rows"])
        reasons += ["strict protocol"] * (gold.protocol != "paper")
        reasons += [f"text for {texts:,} of {rows:,} tweets"] * (texts < rows)
        reasons += ["one fold"] * (len(gold.parts) == 1)
    elif gold.split == "test":
        corpus = gold.record["corpus"]
    key = POOLED if key == "f1" and gold.two_class else key
    figures = [
        Figure(system, score, source, ", ".join(reasons))
        for (of_corpus, of_key, source), scores in FIGURES.items()
        if (of_corpus, of_key) == (corpus, key)
        for system, score in scores.items()
    ]
    return sorted(figures, key=lambda figure: -figure.score)
