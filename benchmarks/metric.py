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
from torchmetrics.classification import MulticlassConfusionMatrix

import stance_eval

from .peers.stock_metrics import StockF1, from_table, with_sklearn
from .timing import HEADER, agree, beside, call

__all__ = ["HEADER", "run"]

METRIC = evaluate.load(stance_eval.METRIC)
STOCK = "a stand-in for evaluate's f1"
WORDS = np.array(["NONE", "AGAINST", "FAVOR"], object)
NUMBERS = {word: number for number, word in enumerate(WORDS)}
FORMS: dict[str, Callable[[np.ndarray], Any]] = {
    "lists of integers": np.ndarray.tolist,
    "lists of strings": lambda labels: WORDS[labels].tolist(),
    "Series": pd.Series,
    "Series of strings": lambda labels: pd.Series(WORDS[labels]),
    "tensors": torch.from_numpy,
    "dataset columns": lambda labels: datasets.Dataset.from_dict({"x": labels})["x"],
}


def labels(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two systems' predictions, and the gold."""
    random = np.random.default_rng(rows)
    gold = random.choice(3, rows, p=[0.2, 0.55, 0.25])
    first, second = (np.where(random.random(rows) < skill, gold, random.integers(0, 3, rows)) for skill in (0.55, 0.53))
    return first, second, gold


def as_integers(column: Any) -> np.ndarray:
    """The quickest way that we found to what scikit-learn reads fastest."""
    if isinstance(column, datasets.arrow_dataset.Column):
        return column.source.with_format("arrow")[column.column_name].to_numpy()
    if not isinstance(column[0], str):
        return np.asarray(column)
    if isinstance(column, pd.Series):
        codes, words = column.factorize()
        return np.array(list(map(NUMBERS.get, words)))[codes]
    return np.fromiter(map(NUMBERS.get, column), int, len(column))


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
    stock, torch_metric = StockF1(), MulticlassConfusionMatrix(3, validate_args=False)

    def with_stock() -> list[float]:
        return list(stock.compute(predictions=guess, references=gold).values())

    def with_torch() -> list[Any]:
        torch_metric.reset()
        torch_metric.update(torch.from_numpy(guess), torch.from_numpy(gold))
        return from_table(torch_metric.compute().numpy())

    yield race(f"{work}, arrays", STOCK, ours, with_stock, 200)
    yield race(f"{work}, arrays", "torchmetrics", ours, with_torch, 3 if rows < 10_000 else 10)
    for name, form in FORMS.items():
        pair = form(guess), form(gold)
        theirs = partial(lambda *own: with_sklearn(*map(as_integers, own)), *pair)
        yield race(f"{work}, {name}", "scikit-learn", partial(compute, *pair), theirs, 10)

    padded = np.arange(rows + 7) % rows
    frame = pd.DataFrame({"id": 10**18 + 7919 * padded, "guess": guess[padded], "gold": gold[padded]})
    columns = {name: frame[name].to_numpy() for name in frame}

    def without_repeats() -> list[float]:
        once = frame.drop_duplicates("id")
        return with_sklearn(once["guess"].to_numpy(), once["gold"].to_numpy())

    with_ids = partial(compute, columns["guess"], columns["gold"], ids=columns["id"])
    yield race(f"{work}, with `ids`", "pandas + scikit-learn", with_ids, without_repeats, 2)

    folds, targets = np.arange(rows) % 5, pd.Series(np.array(list("abcde"))[np.arange(rows) // 5 % 5])
    extras = {"folds": folds, "targets": targets, "sentiment_predictions": other, "sentiment_references": gold}

    def by_hand() -> Any:
        results = []
        for _, fold in pd.DataFrame({"guess": guess, "gold": gold} | extras).groupby("folds"):
            per_target = [with_sklearn(own["guess"], own["gold"])[0] for _, own in fold.groupby("targets")]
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
        yield race(work, STOCK, partial(feed, [METRIC], *how), partial(feed, [StockF1()], *how), target)

    peaks = []
    for many in (batches, batches * 100):
        tracemalloc.start()
        feed([METRIC], "add_batch", many)
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1000:.1f} kB")
        tracemalloc.stop()
    yield ["Peak memory over 1,000 and 100,000 batches", "", " and ".join(peaks), "", "", "constant"]


def run(scratch: Path) -> Iterator[list[str]]:
    for rows in (1_249, 1_000_000):
        yield from scores_of(rows)
    yield from accumulating()
