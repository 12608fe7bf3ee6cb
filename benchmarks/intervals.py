"""Intervals and tests beside SciPy's, whose statistic scores a whole batch of resamples with one `bincount`."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from .metric import METRIC, compute, labels, race
from .timing import HEADER, call

__all__ = ["HEADER", "run"]

PEER = "SciPy, vectorised"
BATCHES = (10, 50, 200, 1_000)


def tables(cells: np.ndarray, size: int = 9) -> np.ndarray:
    """How often each number stands along the last axis."""
    flat = cells.reshape(-1, cells.shape[-1])
    counts = np.bincount((flat + size * np.arange(len(flat))[:, None]).ravel(), minlength=size * len(flat))
    return counts.reshape(*cells.shape[:-1], size)


def macro_f1(counts: np.ndarray) -> np.ndarray:
    table = counts.reshape(*counts.shape[:-1], 3, 3)
    return np.mean(2 * table.diagonal(0, -2, -1) / (table.sum(-1) + table.sum(-2)), axis=-1)


def at_best(work: Callable[[int], Any]) -> Callable[[], Any]:
    """With the batch size that is quickest here."""
    return min((partial(work, batch) for batch in BATCHES), key=lambda own: call(own).seconds)


def bootstrap(statistic: Callable[..., np.ndarray], samples: list[np.ndarray], batch: int) -> Any:
    settings = {"n_resamples": 1000, "method": "percentile", "vectorized": True, "batch": batch, "rng": 0}
    return stats.bootstrap(samples, lambda *drawn, axis: statistic(*drawn), **settings).confidence_interval


def intervals_of(rows: int) -> Iterator[list[str]]:
    guess, _, gold = labels(rows)
    cells, within = (3 * gold + guess).astype(np.uint8), 25 / rows**0.5  # a third of the interval's half-width
    fifths, groups = [cells[part::5] for part in range(5)], np.random.default_rng(0).integers(0, rows, rows)
    by_group = np.zeros((rows, 9), np.float32)
    np.add.at(by_group, (groups, cells), 1)
    by_group = by_group[by_group.any(axis=1)]
    for name, options, statistic, samples in (
        ("", {}, lambda drawn: macro_f1(tables(drawn)), [cells]),
        (" by folds", {"folds": np.arange(rows) % 5}, lambda *own: sum(map(macro_f1, map(tables, own))) / 5, fifths),
        (" by targets", {"targets": np.arange(rows) % 5}, lambda *own: macro_f1(sum(map(tables, own))), fifths),
        (
            " by group",
            {"groups": groups},
            lambda drawn: macro_f1(tables(drawn, len(by_group)).astype(np.float32) @ by_group),
            [np.arange(len(by_group))],
        ),
    ):
        ours = partial(compute, guess, gold, ("f1_low", "f1_high"), confidence=0.95, **options)
        theirs = at_best(partial(bootstrap, statistic, samples))
        yield race(f"Interval{name}, {rows:,} rows", PEER, ours, theirs, 30 if name else 500, within)


def tests_of(rows: int) -> list[str]:
    guess, other, gold = labels(rows)
    within, joint = 25 / rows**0.5, (9 * gold + 3 * guess + other).astype(np.uint8)
    pair = [(3 * gold + own).astype(np.uint8) for own in (guess, other)]

    def ours() -> list[float]:
        tests = METRIC.compare(guess, other, references=gold)
        return [tests["f1_difference_low"], tests["f1_difference_high"], tests["f1_p_randomization"] * within * 10]

    def gap(drawn: np.ndarray) -> np.ndarray:
        cube = tables(drawn, 27).reshape(*drawn.shape[:-1], 3, 3, 3)
        return np.subtract(*(macro_f1(cube.sum(axis).reshape(*drawn.shape[:-1], 9)) for axis in (-1, -2)))

    def theirs(batch: int) -> list[float]:
        """SciPy's `permutation_test` swaps pairs more slowly than NumPy does here."""
        swaps = np.random.default_rng(0)
        gaps = []
        for _ in range(1000 // batch):
            first = tables(np.where(swaps.integers(0, 2, (batch, rows), bool), *pair))
            gaps.append(macro_f1(first) - macro_f1(tables(pair[0]) + tables(pair[1]) - first))
        p_value = np.mean(np.abs(gaps) >= abs(gap(joint)))
        return [*bootstrap(gap, [joint], batch), p_value * within / 10]  # scaled, so that agreeing means within 0.1

    return race(f"Both paired tests, {rows:,} rows", f"{PEER}, + NumPy", ours, at_best(theirs), 30, within)


def run(scratch: Path) -> Iterator[list[str]]:
    for rows in (1_249, 14_711):
        yield from intervals_of(rows)
        yield tests_of(rows)
