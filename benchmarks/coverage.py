"""How often a 95% interval for a mean over targets holds the truth, by simulation."""

from collections.abc import Iterator
from pathlib import Path

import evaluate
import numpy as np

import stance_eval

HEADER = ["Targets", "Rows a target", "Folds", "Trials", "Covered", "Holds its own score"]
DESIGNS = [(5, 250), (5, 30), (20, 60), (200, 6), (200, 0), (3_000, 3), (3_000, 0)]  # 0: uneven, as in VAST


def simulate(targets: int, rows: int, folds: int, trials: int, key: str = "f1_target_mean") -> tuple[float, float]:
    """Each target has class shares and a skill of its own. The truth is the mean score of fresh test sets."""
    random, metric = np.random.default_rng(0), evaluate.load(stance_eval.METRIC)
    target = np.repeat(np.arange(targets), rows or np.minimum(random.zipf(1.8, targets), 100))
    shares, skill = random.dirichlet([2, 2, 2], targets).cumsum(axis=1), random.uniform(0.4, 0.8, targets)
    fold = random.permutation(len(target)) % folds if folds else None

    def draw(**options: float) -> dict[str, float]:
        gold = (random.random((len(target), 1)) > shares[target, :2]).sum(axis=1)
        guess = np.where(random.random(len(gold)) < skill[target], gold, random.integers(0, 3, len(gold)))
        return metric.compute(predictions=guess, references=gold, targets=target, folds=fold, **options)

    truth = np.mean([draw()[key] for _ in range(trials)])
    results = [draw(confidence=0.95, resamples=100) for _ in range(trials)]
    low, score, high = np.array([[result[key + end] for end in ("_low", "", "_high")] for result in results]).T
    return np.mean((low <= truth) & (truth <= high)), np.mean((low <= score) & (score <= high))


def run(scratch: Path) -> Iterator[list[str]]:
    for targets, rows in DESIGNS:
        for folds in (0, 5):
            trials = 400 if targets > 1_000 else 1_000
            shares = simulate(targets, rows, folds, trials)
            yield [
                f"{targets:,}",
                str(rows or "1 to 100"),
                str(folds or ""),
                f"{trials:,}",
                *(f"{s:.1%}" for s in shares),
            ]
