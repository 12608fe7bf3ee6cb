"""Confidence intervals, and tests of whether two systems differ."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from .counts import CELLS, WIDTH, Counts, Rows, Slice, Tables
from .labels import AGAINST, FAVOR, NEUTRAL
from .resampling import SEED, Population, bootstrap, from_counts, from_groups, observed, swaps
from .scores import Scorer, Scores, mean_scores, scorer

RESAMPLES = 1_000
MAX_RESAMPLES = 100_000
RARE = 20  # gold rows of a class, below which an interval that rests on it is marked


def check_settings(confidence: float, resamples: int, seed: int) -> None:
    if not isinstance(confidence, Real) or not 0 < float(confidence) < 1:
        raise ValueError(f"confidence is {confidence!r}; it must lie between 0 and 1, as 0.95 does.")
    if not isinstance(resamples, Integral) or not 2 <= resamples <= MAX_RESAMPLES:
        raise ValueError(f"resamples is {resamples!r}; it must be a whole number from 2 to {MAX_RESAMPLES:,}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed is {seed!r}; it must be a whole number, 0 or more.")


def intervals(
    counts: Counts, two_class: bool, confidence: float, resamples: int = RESAMPLES, seed: int = SEED
) -> dict[str, float]:
    """Percentile bootstrap intervals as `KEY_low` and `KEY_high`, and `KEY_rare` where a rare class weakens one."""
    rng = np.random.default_rng(seed)
    result = {}
    for task, tables in counts.tables.items():
        score = scorer(task, two_class, counts.lenient)
        blocks = bootstrap(_population(counts, task), resamples, rng)
        keys, draws = _stack(mean_scores(system, score) for (system,) in blocks)
        rare = _rare_keys(keys, tables, two_class and task == "stance")
        for key, low, high in zip(keys, *_bounds(draws, confidence), strict=True):
            result[f"{key}_low"], result[f"{key}_high"] = low, high
            if key in rare:
                result[f"{key}_rare"] = 1.0
    return result


def _population(counts: Counts, task: str) -> Population:
    slices = sorted(counts.tables[task], key=str)
    if not counts.grouped:
        flat = np.concatenate([counts.tables[task][key] for key in slices])
        cells = np.flatnonzero(flat)
        return from_counts(slices, cells[None], flat[cells])
    cells = np.concatenate([_offsets(rows, slices) + rows.cells[task] for rows in counts.grouped])
    return from_groups(slices, cells[None], _group_numbers(counts.grouped))


def _offsets(rows: Rows, slices: list[Slice]) -> np.ndarray:
    """Where each row's table starts when the tables of `slices` stand end to end."""
    if rows.slice_of is None:
        return np.zeros(1, np.intp)
    start = {key: position * CELLS for position, key in enumerate(slices)}
    return np.array([start.get(key, 0) for key in rows.slices])[rows.slice_of]


def _group_numbers(batches: list[Rows]) -> np.ndarray:
    groups = [rows.groups for rows in batches if rows.groups is not None]
    if len(groups) == 1:
        return groups[0][0]
    number: dict[Any, int] = {}
    return np.concatenate([np.array([number.setdefault(n, len(number)) for n in names])[of] for of, names in groups])


def _stack(blocks: Iterable[Scores]) -> tuple[list[str], np.ndarray]:
    """The keys, and their values as keys x resamples."""
    scores = list(blocks)
    return list(scores[0]), np.hstack([np.array(list(block.values())) for block in scores])


def _bounds(draws: np.ndarray, confidence: float) -> tuple[list[float], list[float]]:
    """What np.quantile gives, at a fraction of its cost."""
    ordered = np.sort(draws)
    below, weight = divmod((1 - confidence) / 2 * (draws.shape[1] - 1), 1)
    low, high = (
        side[:, int(below)] * (1 - weight) + side[:, int(below) + 1] * weight for side in (ordered, ordered[:, ::-1])
    )
    return low.tolist(), high.tolist()


def _rare_keys(keys: list[str], tables: Tables, two_class: bool) -> set[str]:
    by_target: dict[str, Any] = {}
    for (_, target), table in tables.items():
        by_target[str(target)] = by_target.get(str(target), 0) + table.reshape(3, WIDTH).sum(axis=1)
    pooled, scarcest = np.sum(list(by_target.values()), axis=0), np.min(list(by_target.values()), axis=0)
    rests_on = {"favor_against": [AGAINST, FAVOR], "favor": [FAVOR], "against": [AGAINST], "neutral": [NEUTRAL]}
    rare = set()
    for key in keys:
        target, slash, name = key.rpartition("/")
        gold = by_target[target] if slash else scarcest if name.endswith("_target_mean") else pooled
        if not name.endswith(("accuracy", "invalid_rate")):
            classes = rests_on.get(name.removesuffix("_target_mean").partition("_")[2], [NEUTRAL, AGAINST, FAVOR])
            if any(gold[label] < RARE for label in classes if not (two_class and label == NEUTRAL)):
                rare.add(key)
    return rare


def paired_tests(
    first: Rows, second: Rows, two_class: bool, confidence: float, resamples: int = RESAMPLES, seed: int = SEED
) -> dict[str, float]:
    """For each key: first minus second, its interval, and two-sided p-values by bootstrap and by randomisation."""
    if not len(first.cells["stance"]):
        raise ValueError("There are no rows to compare.")
    rng = np.random.default_rng(seed)
    population = _pairs(first, second)
    score = scorer("stance", two_class, lenient=False)
    seen = np.array(list(_difference(observed(population), score).values()))[:, None]
    keys, drawn = _stack(_difference(systems, score) for systems in bootstrap(population, resamples, rng))
    _, shuffled = _stack(_difference(systems, score) for systems in swaps(population, resamples, rng))

    def p_values(under_null: np.ndarray) -> list[float]:
        as_extreme = abs(under_null) >= abs(seen) - 1e-9  # a tie must survive rounding
        return ((as_extreme.sum(axis=1) + 1) / (resamples + 1)).tolist()

    low, high = _bounds(drawn, confidence)
    columns = {
        "difference": seen[:, 0].tolist(),
        "difference_low": low,
        "difference_high": high,
        "p_bootstrap": p_values(drawn - seen),
        "p_randomization": p_values(shuffled),
    }
    return {f"{key}_{name}": values[at] for at, key in enumerate(keys) for name, values in columns.items()}


def _pairs(first: Rows, second: Rows) -> Population:
    used = [0] if first.slice_of is None else np.flatnonzero(np.bincount(first.slice_of)).tolist()
    slices = sorted((first.slices[position] for position in used), key=str)
    offsets = _offsets(first, slices)
    one, other = offsets + first.cells["stance"], second.cells["stance"]
    if first.groups is not None:
        return from_groups(slices, np.array([one, offsets + other]), first.groups[0])
    joint = np.bincount(one * CELLS + other)
    one, other = np.divmod(np.flatnonzero(joint), CELLS)
    return from_counts(slices, np.array([one, one - one % CELLS + other]), joint[joint > 0])


def _difference(systems: list[Tables], score: Scorer) -> Scores:
    first, second = (mean_scores(tables, score) for tables in systems)
    return {key: first[key] - second[key] for key in first}


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for their number, by Holm's step-down method."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.maximum.accumulate(np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)].tolist()


def welch(first: Sequence[float], second: Sequence[float]) -> float:
    """The two-sided p-value of Welch's t-test on two systems' fold scores. It ignores that they share the folds."""
    if min(len(first), len(second)) < 2:
        raise ValueError("Welch's test needs at least two fold scores of each system.")
    gap = abs(float(np.mean(first) - np.mean(second)))
    errors = [float(np.var(scores, ddof=1)) / len(scores) for scores in (first, second)]
    if gap == 0 or sum(errors) == 0:
        return float(gap == 0)
    freedom = sum(errors) ** 2 / (errors[0] ** 2 / (len(first) - 1) + errors[1] ** 2 / (len(second) - 1))
    # Hub users may have no SciPy. With t = sqrt(freedom) / tan(angle), the tails are an integral of a power of sine.
    limit = math.atan(math.sqrt(freedom * sum(errors)) / gap)
    nodes, weights = np.polynomial.legendre.leggauss(200)
    tails = limit / 2 * float(weights @ np.sin(limit / 2 * (nodes + 1)) ** (freedom - 1))
    whole = math.sqrt(math.pi) / 2 * math.exp(math.lgamma(freedom / 2) - math.lgamma((freedom + 1) / 2))
    return min(1.0, tails / whole)
