"""The loaded metric, on seeded random labels."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import evaluate
import numpy as np
import pandas as pd
import torch
from scipy import stats
from sklearn.metrics import accuracy_score, f1_score
from torchmetrics.classification import MulticlassAccuracy, MulticlassF1Score

import stance_eval

from .peers.stock_metrics import StockAccuracy, StockF1
from .timing import HEADER, agree, beside, call

__all__ = ["HEADER", "run"]

METRIC = evaluate.load(stance_eval.METRIC)
STOCK = "evaluate's f1 + accuracy"
WORDS = np.array(["NONE", "AGAINST", "FAVOR"], object)
FORMS: dict[str, Callable[[np.ndarray], Any]] = {
    "lists of integers": np.ndarray.tolist,
    "lists of strings": lambda labels: WORDS[labels].tolist(),
    "Series": pd.Series,
    "Series of strings": lambda labels: pd.Series(WORDS[labels]),
    "tensors": torch.from_numpy,
    "dataset columns": lambda labels: datasets.Dataset.from_dict({"x": labels})["x"],
}
macro_f1 = partial(f1_score, average="macro")


def labels(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two systems' predictions, and the gold."""
    random = np.random.default_rng(rows)
    gold = random.choice(3, rows, p=[0.2, 0.55, 0.25])
    first, second = (np.where(random.random(rows) < skill, gold, random.integers(0, 3, rows)) for skill in (0.55, 0.53))
    return first, second, gold


def race(work: str, peer: str, ours: Any, theirs: Any, target: float, within: float = 1e-3) -> list[str]:
    """`ours` gives percentages and `theirs` fractions."""
    one, other = call(ours), call(theirs)
    agree(one.result, [100 * float(value) for value in other.result], within)
    return beside(work, peer, one, other, target)


def compute(guess: Any, gold: Any, keys: tuple[str, ...] = ("f1", "accuracy"), **options: Any) -> list[float]:
    scores = METRIC.compute(predictions=guess, references=gold, **options)
    return [scores[key] for key in keys]


def scores_of(rows: int) -> Iterator[list[str]]:
    guess, other, gold = labels(rows)
    ours, work = partial(compute, guess, gold), f"`compute`, {rows:,} rows"
    stock = StockF1(), StockAccuracy()
    torch_metrics = MulticlassF1Score(3), MulticlassAccuracy(3, average="micro")

    def with_stock() -> list[float]:
        return [value for metric in stock for value in metric.compute(predictions=guess, references=gold).values()]

    def with_torch() -> list[Any]:
        for metric in torch_metrics:
            metric.reset()
            metric.update(torch.from_numpy(guess), torch.from_numpy(gold))
        return [metric.compute() for metric in torch_metrics]

    def with_sklearn(one: Any, truth: Any) -> list[float]:
        return [macro_f1(truth, one), accuracy_score(truth, one)]

    yield race(f"{work}, arrays", STOCK, ours, with_stock, 200)
    yield race(f"{work}, arrays", "torchmetrics", ours, with_torch, 3 if rows < 10_000 else 10)
    for name, form in FORMS.items():
        pair = form(guess), form(gold)
        # scikit-learn would read a dataset column row by row, so it gets the slice that people pass it.
        theirs = (lambda p=pair: with_sklearn(p[0][:], p[1][:])) if "dataset" in name else partial(with_sklearn, *pair)
        yield race(f"{work}, {name}", "scikit-learn", partial(compute, *pair), theirs, 10)

    folds, targets = np.arange(rows) % 5, pd.Series(np.array(list("abcde"))[np.arange(rows) // 5 % 5])
    extras = {"folds": folds, "targets": targets, "sentiment_predictions": other, "sentiment_references": gold}

    def by_hand() -> Any:
        results = []
        for _, fold in pd.DataFrame({"guess": guess, "gold": gold} | extras).groupby("folds"):
            per_target = [macro_f1(own["gold"], own["guess"]) for _, own in fold.groupby("targets")]
            sentiment = with_sklearn(fold["sentiment_predictions"], fold["gold"])
            results.append([*with_sklearn(fold["guess"], fold["gold"]), np.mean(per_target), *sentiment])
        return np.mean(results, axis=0)

    keys = ("f1", "accuracy", "f1_target_mean", "sentiment_f1", "sentiment_accuracy")
    yield race(f"{work}, with folds, targets and sentiment", "scikit-learn", partial(ours, keys, **extras), by_hand, 10)


def accumulating() -> Iterator[list[str]]:
    guess, _, gold = labels(32_000)
    batches = [
        {"predictions": p, "references": r} for p, r in zip(np.split(guess, 1000), np.split(gold, 1000), strict=True)
    ]
    singles = [{"prediction": int(p), "reference": int(r)} for p, r in zip(guess[:10_000], gold, strict=False)]

    def feed(metrics: list[Any], method: str, inputs: list[dict[str, Any]]) -> list[float]:
        for arguments in inputs:
            for metric in metrics:
                getattr(metric, method)(**arguments)
        scores = {key: value for metric in metrics for key, value in metric.compute().items()}
        return [scores["f1"], scores["accuracy"]]

    for work, *how, target in (
        ("1,000 x `add_batch` of 32", "add_batch", batches, 20),
        ("10,000 x `add`", "add", singles, 2),
    ):
        yield race(
            work, STOCK, partial(feed, [METRIC], *how), partial(feed, [StockF1(), StockAccuracy()], *how), target
        )

    peaks = []
    for many in (batches, batches * 100):
        tracemalloc.start()
        feed([METRIC], "add_batch", many)
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1000:.1f} kB")
        tracemalloc.stop()
    yield ["Peak memory over 1,000 and 100,000 batches", "", " and ".join(peaks), "", "", "constant"]


def statistics_of(rows: int) -> Iterator[list[str]]:
    guess, other, gold = labels(rows)
    peer, within = "SciPy + scikit-learn", 25 / rows**0.5  # a third of the interval's half-width
    interval = partial(compute, guess, gold, ("f1_low", "f1_high"), confidence=0.95)
    bootstrap = partial(stats.bootstrap, n_resamples=1000, method="percentile", vectorized=False, batch=50, rng=0)

    def resampled(statistic: Any, *samples: Any) -> Any:
        return lambda: bootstrap(samples, statistic).confidence_interval

    def f1_of(chosen: np.ndarray, system: np.ndarray = guess) -> float:
        return macro_f1(gold[chosen], system[chosen])

    everything = np.arange(rows)
    yield race(f"Interval, {rows:,} rows", peer, interval, resampled(f1_of, everything), 500, within)

    fifth = [everything[part::5] for part in range(5)]
    for name, theirs in {
        "folds": resampled(lambda *parts: np.mean(list(map(f1_of, parts))), *fifth),
        "targets": resampled(lambda *parts: f1_of(np.concatenate(parts)), *fifth),
    }.items():
        yield race(
            f"Interval by {name}, {rows:,} rows", peer, partial(interval, **{name: everything % 5}), theirs, 30, within
        )
    groups = np.random.default_rng(0).integers(0, rows, rows)
    members = list(pd.Series(everything).groupby(groups).indices.values())
    theirs = resampled(lambda drawn: f1_of(np.concatenate([members[at] for at in drawn])), np.arange(len(members)))
    yield race(f"Interval by group, {rows:,} rows", peer, partial(interval, groups=groups), theirs, 30, within)

    def our_tests() -> list[float]:
        tests = METRIC.compare(guess, other, references=gold)
        return [tests["f1_difference_low"], tests["f1_difference_high"], tests["f1_p_randomization"] * within * 10]

    def their_tests() -> list[float]:
        low, high = resampled(lambda chosen: f1_of(chosen) - f1_of(chosen, other), everything)()
        swaps = (np.random.default_rng(trial).random(rows) < 0.5 for trial in range(1000))
        gaps = [macro_f1(gold, np.where(s, other, guess)) - macro_f1(gold, np.where(s, guess, other)) for s in swaps]
        p_value = np.mean(np.abs(gaps) >= abs(f1_of(everything) - f1_of(everything, other)))
        return [low, high, p_value * within / 10]  # scaled, so that agreeing means within 0.1

    yield race(f"Both paired tests, {rows:,} rows", peer, our_tests, their_tests, 30, within)


def run(scratch: Path) -> Iterator[list[str]]:
    for rows in (1_249, 1_000_000):
        yield from scores_of(rows)
    yield from accumulating()
    for rows in (1_249, 14_711):
        yield from statistics_of(rows)
