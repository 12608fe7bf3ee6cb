"""Every score, in percent, as a function of count tables.

A table's cells are integers, or arrays with one entry per target or resample; the same arithmetic serves both.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from .columns import factorize
from .counts import WHOLE, Counts, Slice, Tallies

Number = Any  # one, or an array of them
Scores = dict[str, Number]
Scorer = Callable[[np.ndarray], Scores]

PER_TARGET = ("accuracy", "f1", "f1_favor_against")
AVERAGED = ("f1", "f1_favor_against")  # over targets


def _percent(part: Number, whole: Number) -> Number:
    return 100 * part / (whole + (whole == 0))  # a zero denominator gives 0


def stance_scores(table: np.ndarray, two_class: bool = False, lenient: bool = False) -> Scores:
    # The first letter is the gold class and the second the predicted one: neutral, against, favor, invalid.
    nn, na, nf, nx, an, aa, af, ax, fn, fa, ff, fx = table.tolist() if table.ndim == 1 else table
    gold_n, gold_a, gold_f = nn + na + nf + nx, an + aa + af + ax, fn + fa + ff + fx
    said_n, said_a, said_f = nn + an + fn, na + aa + fa, nf + af + ff
    rows = gold_n + gold_a + gold_f
    neutral = _percent(2 * nn, gold_n + said_n)
    against = _percent(2 * aa, gold_a + said_a)
    favor = _percent(2 * ff, gold_f + said_f)
    favor_against = (favor + against) / 2
    scores = {
        "accuracy": _percent(nn + aa + ff, rows),
        "f1": favor_against if two_class else (favor + against + neutral) / 3,
        "f1_favor_against": favor_against,
        "f1_favor": favor,
        "f1_against": against,
        "f1_neutral": neutral,
        "precision_favor": _percent(ff, said_f),
        "precision_against": _percent(aa, said_a),
        "precision_neutral": _percent(nn, said_n),
        "recall_favor": _percent(ff, gold_f),
        "recall_against": _percent(aa, gold_a),
        "recall_neutral": _percent(nn, gold_n),
    }
    if lenient:
        scores["invalid_rate"] = _percent(nx + ax + fx, rows)
    return scores


def sentiment_scores(table: np.ndarray) -> Scores:
    scores = stance_scores(table)
    return {"sentiment_f1": scores["f1"], "sentiment_accuracy": scores["accuracy"]}


def scorer(task: str, two_class: bool, lenient: bool) -> Scorer:
    return sentiment_scores if task == "sentiment" else partial(stance_scores, two_class=two_class, lenient=lenient)


class Grid:
    """The slices in a fixed order, so that their tables can stand in one array: cells x slices, then any resamples."""

    def __init__(self, slices: Iterable[Slice]) -> None:
        self.slices = sorted(slices, key=str)
        self.fold_of, self.folds = factorize([fold for fold, _ in self.slices])
        self.target_of, self.targets = factorize([target for _, target in self.slices])
        self.members = [np.flatnonzero(self.fold_of == fold) for fold in range(len(self.folds))]

    def __len__(self) -> int:
        return len(self.slices)

    def stack(self, tables: Tallies) -> np.ndarray:
        return np.array([tables[key] for key in self.slices]).T

    def has_targets(self, score: Scorer) -> bool:
        return self.targets != [None] and score is not sentiment_scores


def fold_scores(grid: Grid, tables: np.ndarray, score: Scorer, each_target: bool = True) -> list[Scores]:
    """Each fold's scores: over all its rows, as a mean over its targets, and for each target."""

    def plain(values: np.ndarray) -> Number:
        return values.tolist() if tables.ndim == 2 else values  # Python's floats, where there are no resamples

    folds = []
    for members in grid.members:
        own = tables[:, members]
        folds.append(scores := score(own.sum(axis=1)))
        if grid.has_targets(score):
            by_target = score(own)
            scores |= {f"{key}_target_mean": plain(by_target[key].mean(axis=0, keepdims=True))[0] for key in AVERAGED}
            if each_target:
                values = {key: plain(by_target[key]) for key in PER_TARGET}
                targets = enumerate(grid.slices[member][1] for member in members)
                scores |= {f"{target}/{key}": values[key][at] for at, target in targets for key in PER_TARGET}
    return folds


def mean_scores(grid: Grid, tables: np.ndarray, score: Scorer, each_target: bool = True) -> Scores:
    """The mean over folds."""
    return _average(fold_scores(grid, tables, score, each_target), spread=False)


def _average(results: Sequence[Mapping[str, Number]], spread: bool) -> Scores:
    found: dict[str, list[Number]] = {}  # a target may be absent from a fold
    for result in results:
        for key, value in result.items():
            found.setdefault(key, []).append(value)
    average = {}
    for key, values in found.items():
        average[key] = mean = sum(values) / len(values)
        if spread and len(values) > 1:
            average[f"{key}_std"] = (sum((value - mean) ** 2 for value in values) / (len(values) - 1)) ** 0.5
    return average


def all_scores(counts: Counts, two_class: bool) -> dict[str, float]:
    if not counts.tables:
        raise ValueError("There are no rows to score. Pass predictions and references, or add them first.")
    scores: Scores = {}
    for task, tables in counts.scored().items():
        score = scorer(task, two_class, counts.lenient)
        if WHOLE in tables:
            scores |= score(tables[WHOLE])
        else:
            grid = Grid(tables)
            scores |= _average(fold_scores(grid, grid.stack(tables), score), spread=True)
    return scores


def summarize(results: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of separate folds' results, with each key's sample standard deviation as `KEY_std`."""
    if isinstance(results, Mapping) or len(results) < 2:
        raise ValueError("summarize needs a list of at least two results, one per fold.")
    # The mean of five intervals is not an interval for the mean.
    results = [getattr(result, "scores", result) for result in results]  # stance_eval's reports
    derived = ("_std", "_low", "_high", "_rare")
    kept = [
        {key: own for key, own in result.items() if hasattr(own, "__float__") and not key.endswith(derived)}
        for result in results
    ]
    shared = [{key for key in result if "/" not in key} for result in kept]
    for position, keys in enumerate(shared):
        if keys != shared[0]:
            raise ValueError(f"results[{position}] and results[0] differ in these keys: {sorted(keys ^ shared[0])}.")
    return {key: float(value) for key, value in _average(kept, spread=True).items()}
