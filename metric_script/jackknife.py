"""Standard errors of scores that rest on small tables, from how much they move when one unit is left out.

The bootstrap fails there. A resample of a few rows often lacks a class, so its F1 is too low, and a mean over many
such tables keeps that bias while its spread shrinks.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .counts import CELLS
from .resampling import Units
from .scores import AVERAGED, PER_TARGET, Scorer, Scores

MANY = 30  # tables, from which their own scatter is a sound second estimate


class Error(NamedTuple):
    """A standard error. Student's t is taken to and from the normal by Wallace's (1959) formula, without SciPy."""

    size: float
    freedom: float

    def margin(self, confidence: float) -> float:
        if self.freedom < 1:
            return math.inf
        normal = NormalDist().inv_cdf((1 + confidence) / 2) * (8 * self.freedom + 3) / (8 * self.freedom + 1)
        return self.size * math.sqrt(self.freedom * math.expm1(normal**2 / self.freedom))

    def p_value(self, difference: float) -> float:
        if self.freedom < 1 or abs(difference) < 1e-9:
            return 1.0
        squared = (difference / self.size) ** 2 if self.size else math.inf
        normal = math.sqrt(self.freedom * math.log1p(squared / self.freedom))
        return math.erfc(normal * (8 * self.freedom + 1) / (8 * self.freedom + 3) / math.sqrt(2))


def contrast(systems: list[Scores]) -> Scores:
    """One system's scores, or the first of two minus the second."""
    return systems[0] if len(systems) == 1 else {key: value - systems[1][key] for key, value in systems[0].items()}


class Jackknife:
    """Each slice's scores, as they are and without one unit of each kind that has rows in it."""

    def __init__(self, units: Units, score: Scorer) -> None:
        self.grid, self.sizes = units.grid, units.sizes
        pairs, pair = np.unique(units.kind * len(self.grid) + units.slice_of, return_inverse=True)
        self.kind, self.slice_of = np.divmod(pairs, len(self.grid))
        tables = units.tables()
        own = [np.bincount(cells * len(pairs) + pair, minlength=CELLS * len(pairs)) for cells in units.cells]
        self.whole = contrast(list(map(score, tables)))
        self.without = contrast(list(map(score, tables[:, :, self.slice_of] - np.reshape(own, (len(own), CELLS, -1)))))

    def of_target_keys(self, each_target: bool) -> dict[str, Error]:
        grid = self.grid
        share = 1 / (len(grid.folds) * np.bincount(grid.fold_of)[grid.fold_of])
        errors = {f"{key}_target_mean": self.of_mean(key, share) for key in AVERAGED}
        for key in PER_TARGET if each_target else ():
            found = self._errors(key, 1 / np.bincount(grid.target_of)[grid.target_of], grid.target_of)
            errors |= {f"{target}/{key}": error for target, error in zip(grid.targets, found, strict=True)}
        return errors

    def of_mean(self, key: str, share: np.ndarray | None = None) -> Error:
        """Of the mean over all slices, in which each has its `share`, or an equal one."""
        share = np.full(len(self.grid), 1 / len(self.grid)) if share is None else share
        return self._errors(key, share, np.zeros(len(self.grid), int))[0]

    def _errors(self, key: str, share: np.ndarray, mean_of: np.ndarray) -> list[Error]:
        """Of several means at once. `mean_of` says which each slice is part of."""
        whole, at, sizes = self.whole[key], self.slice_of, self.sizes[self.kind]
        members, units = np.bincount(mean_of), np.bincount(at, sizes)
        apart = whole - np.bincount(mean_of, share * whole)[mean_of]
        apart *= np.sqrt(members / np.maximum(members - 1, 1))[mean_of]
        # A slice of one unit leaves the mean with it.
        moved = np.where(units[at] > 1, (whole[at] - self.without[key]) * np.sqrt(1 - 1 / units[at]), apart[at])
        moved *= share[at]

        pairs, pair = np.unique(mean_of[at] * len(self.sizes) + self.kind, return_inverse=True)
        mean, kind = np.divmod(pairs, len(self.sizes))  # a group may span several slices of one mean
        variance = np.bincount(mean, self.sizes[kind] * np.bincount(pair, moved) ** 2)
        # The jackknife errs on the wide side, and so does the scatter of the slices' scores: heed the smaller.
        separate, scatter = np.bincount(mean_of[at], sizes * moved**2), np.bincount(mean_of, (share * apart) ** 2)
        variance *= np.divide(
            scatter, separate, out=np.ones(len(members)), where=(members >= MANY) & (scatter < separate)
        )
        freedom = np.minimum(np.bincount(mean_of, np.maximum(units - 1, 1)), np.bincount(mean, self.sizes[kind]) - 1)
        return list(map(Error, np.sqrt(variance).tolist(), freedom.tolist()))
