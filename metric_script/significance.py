"""Confidence intervals, and tests of whether two systems differ."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress
from numbers import Integral, Real
from typing import Any

import numpy as np

from .counts import CELLS, WIDTH, Counts, Rows, Tallies
from .jackknife import Jackknife, contrast
from .labels import AGAINST, FAVOR, NEUTRAL
from .resampling import MAX_STRATA, SEED, Units, bootstrap, from_counts, from_groups, swaps
from .scores import Grid, Number, Scorer, Scores, mean_scores, scorer

RESAMPLES = 1_000
MAX_RESAMPLES = 100_000
RARE = 20  # gold rows of a class, below which an interval that rests on it is marked
MAX_BIAS = 0.4  # standard errors, by which the resamples of a mean over folds may miss it; so much costs 2% of coverage
MAX_TESTED = 2_000  # folds x targets, up to which two systems are also tested on each target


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
    """`KEY_low` and `KEY_high`, and `KEY_rare` where a rare class weakens an interval."""
    rng = np.random.default_rng(seed)
    result = {}
    for task, tables in counts.scored().items():
        spread = _Spread(_units(counts, task), scorer(task, two_class, counts.lenient), resamples, rng)
        rare = rare_keys(list(spread.seen), tables, two_class and task == "stance")
        for key, bounds in spread.bounds(confidence, least=0.0).items():
            result[f"{key}_low"], result[f"{key}_high"] = bounds
            if key in rare:
                result[f"{key}_rare"] = 1.0
    return result


class _Spread:
    """How each score, or difference of two systems, varies with the choice of rows.

    Scores of whole folds are bootstrapped. Scores by target, and means that the bootstrap misses, have an `Error`.
    """

    def __init__(
        self, units: Units, score: Scorer, resamples: int, rng: np.random.Generator, each_target: bool = True
    ) -> None:
        folds = units.by_fold()
        self.seen = _contrast(units.grid, units.tables(), score, each_target)
        self.keys, self.draws = stacked(
            _contrast(folds.grid, drawn, score) for drawn in bootstrap(units, resamples, rng)
        )
        self.errors = Jackknife(units, score).of_target_keys(each_target) if units.grid.has_targets(score) else {}
        if len(folds.grid) > 1:
            bias = self.draws.mean(axis=1) - [self.seen[key] for key in self.keys]
            if missed := list(compress(self.keys, abs(bias) > MAX_BIAS * self.draws.std(axis=1) + 1e-9)):
                jackknife = Jackknife(folds, score)
                self.errors |= {key: jackknife.of_mean(key) for key in missed}

    def bounds(self, confidence: float, least: float) -> dict[str, tuple[float, float]]:
        bounds = dict(zip(self.keys, zip(*percentiles(self.draws, confidence), strict=True), strict=True))
        for key, error in self.errors.items():
            margin = error.margin(confidence)
            bounds[key] = max(least, self.seen[key] - margin), min(100.0, self.seen[key] + margin)
        return {key: bounds[key] for key in self.seen}

    def p_values(self) -> dict[str, float]:
        seen = np.array([self.seen[key] for key in self.keys])[:, None]
        drawn = dict(zip(self.keys, two_sided(self.draws - seen, seen), strict=True))
        floor = p_floor(self.draws.shape[1])
        return drawn | {key: max(floor, error.p_value(self.seen[key])) for key, error in self.errors.items()}


def _contrast(grid: Grid, systems: Iterable[np.ndarray], score: Scorer, each_target: bool = True) -> Scores:
    return contrast([mean_scores(grid, tables, score, each_target) for tables in systems])


def _units(counts: Counts, task: str) -> Units:
    grid = Grid(counts.tables[task])
    if "groups" not in counts.given:
        tables = grid.stack(counts.tables[task]).T
        slice_of, cells = np.nonzero(tables)
        return from_counts(grid, slice_of, cells[None], tables[slice_of, cells])
    cells = np.concatenate([rows.cells[task] for rows in counts.batches])
    has_gold, positions, groups = cells < CELLS, _positions(counts.batches, grid), _group_numbers(counts.batches)
    return from_groups(grid, positions[has_gold], cells[has_gold][None].astype(int), groups[has_gold])


def _positions(batches: list[Rows], grid: Grid) -> np.ndarray:
    """Each row's slice, by its position in the grid."""
    position = {key: at for at, key in enumerate(grid.slices)}
    return np.concatenate(
        [
            np.zeros(len(rows.cells["stance"]), int)
            if rows.slice_of is None
            else np.array([position.get(key, 0) for key in rows.slices])[rows.slice_of]
            for rows in batches
        ]
    )


def _group_numbers(batches: list[Rows]) -> np.ndarray:
    groups = [rows.groups for rows in batches if rows.groups is not None]
    if len(groups) == 1:
        return groups[0][0]
    number: dict[Any, int] = {}
    return np.concatenate([np.array([number.setdefault(n, len(number)) for n in names])[of] for of, names in groups])


def stacked(blocks: Iterable[Scores]) -> tuple[list[str], np.ndarray]:
    """The keys, and their values as keys x resamples."""
    scores = list(blocks)
    return list(scores[0]), np.hstack([np.array(list(block.values())) for block in scores])


def percentiles(draws: np.ndarray, confidence: float) -> tuple[list[float], list[float]]:
    """What np.quantile gives, at a fraction of its cost."""
    ordered = np.sort(draws)
    below, weight = divmod((1 - confidence) / 2 * (draws.shape[1] - 1), 1)
    low, high = (
        side[:, int(below)] * (1 - weight) + side[:, int(below) + 1] * weight for side in (ordered, ordered[:, ::-1])
    )
    return low.tolist(), high.tolist()


def rare_keys(keys: list[str], tables: Tallies, two_class: bool) -> set[str]:
    by_target: dict[str, Number] = {}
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
    first: Rows,
    second: Rows,
    two_class: bool,
    confidence: float,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    only: str | None = None,
) -> dict[str, float]:
    """For each key: first minus second, its interval, and two-sided p-values by bootstrap and by randomisation.

    With `only`, keys that would cost more than that one are left out.
    """
    if not len(first.cells["stance"]):
        raise ValueError("There are no rows to compare.")
    rng, score = np.random.default_rng(seed), scorer("stance", two_class, lenient=False)
    units = joint_units([first, second])
    each_target = "/" in only if only else len(units.grid) <= MAX_TESTED
    spread = _Spread(units, score, resamples, rng, each_target)
    if only in spread.keys and len(units.grid) > MAX_STRATA:
        units = units.by_fold().merged()
    swapped = swaps(units, resamples, rng)
    keys, shuffled = stacked(_contrast(units.grid, systems, score, each_target) for systems in swapped)
    randomised = two_sided(shuffled, np.array([spread.seen[key] for key in keys])[:, None])

    bounds, bootstrapped, result = spread.bounds(confidence, least=-100.0), spread.p_values(), {}
    for key, p in zip(keys, randomised, strict=True):
        result[f"{key}_difference"] = spread.seen[key]
        result[f"{key}_difference_low"], result[f"{key}_difference_high"] = bounds[key]
        result[f"{key}_p_bootstrap"], result[f"{key}_p_randomization"] = bootstrapped[key], p
    return result


def joint_units(systems: Sequence[Rows], task: str = "stance") -> Units:
    """Of several systems' answers on the same rows."""
    first, cells = systems[0], np.array([rows.cells[task] for rows in systems], int)
    has_gold = cells[0] < CELLS
    used = [0] if first.slice_of is None else np.flatnonzero(np.bincount(first.slice_of[has_gold])).tolist()
    grid = Grid(first.slices[position] for position in used)
    slice_of, cells = _positions([first], grid)[has_gold], cells[:, has_gold]
    if first.groups is not None or len(systems) != 2:
        return from_groups(
            grid, slice_of, cells, first.groups[0][has_gold] if first.groups else np.arange(len(slice_of))
        )
    joint = np.bincount((slice_of * CELLS + cells[0]) * CELLS + cells[1])
    slice_of, one, other = np.unravel_index(np.flatnonzero(joint), (len(grid), CELLS, CELLS))
    return from_counts(grid, slice_of, np.array([one, other]), joint[joint > 0])


def two_sided(under_null: np.ndarray, seen: np.ndarray) -> list[float]:
    as_extreme = abs(under_null) >= abs(seen) - 1e-9  # a tie must survive rounding
    return ((as_extreme.sum(axis=1) + 1) / (under_null.shape[1] + 1)).tolist()


def p_floor(resamples: int) -> float:
    """The least p-value that so many resamples can show. One that equals it is only an upper bound."""
    return 1 / (resamples + 1)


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
