"""Draw resampled count tables without drawing rows.

The unit of resampling is a group of twins, or a row where there are no groups. Units that add the same counts to the
tables are interchangeable, so a resample only has to say how many of each such kind it holds.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .counts import CELLS
from .scores import Grid

SEED = 0
MIN_STRATUM = 10  # units; resampling within fewer would make intervals too narrow
MAX_STRATA = 200  # beyond so many folds x targets, units are drawn within folds alone
MANY_KINDS = 300  # from which drawing the units one by one is quicker than a multinomial
_BLOCK = 2_000_000  # numbers held at once


class Units(NamedTuple):
    """One unit of each kind, row by row."""

    grid: Grid
    sizes: np.ndarray  # how many units there are of each kind
    kind: np.ndarray  # of each row
    slice_of: np.ndarray  # each row's position in the grid
    cells: np.ndarray  # systems x rows

    def tables(self) -> np.ndarray:
        """Systems x cells x slices, as observed."""
        flat = [np.bincount(at, self.sizes[self.kind], CELLS * len(self.grid)) for at in self.places()]
        return np.array(flat).reshape(len(flat), CELLS, len(self.grid))

    def places(self) -> np.ndarray:
        """Where each row falls in its system's flattened tables."""
        return self.cells * len(self.grid) + self.slice_of

    def by_fold(self) -> "Units":
        """The same units, with each fold's targets pooled."""
        grid = Grid((fold, None) for fold in self.grid.folds)
        position = {fold: at for at, fold in enumerate(grid.folds)}
        slice_of = np.array([position[fold] for fold in self.grid.folds])[self.grid.fold_of[self.slice_of]]
        return self._replace(grid=grid, slice_of=slice_of)

    def merged(self) -> "Units":
        """With kinds that have become alike joined."""
        return from_groups(self.grid, self.slice_of, self.cells, self.kind, self.sizes)


def from_counts(grid: Grid, slice_of: np.ndarray, cells: np.ndarray, sizes: np.ndarray) -> Units:
    """Rows as units. `sizes` counts the rows of each kind."""
    return Units(grid, sizes, np.arange(len(sizes)), slice_of, cells)


def from_groups(
    grid: Grid, slice_of: np.ndarray, cells: np.ndarray, groups: np.ndarray, repeats: np.ndarray | None = None
) -> Units:
    """Groups as units. `repeats` says how many units each group stands for."""
    # Groups of one kind have the same sum of random 64-bit marks, one mark per system, slice and cell.
    marks = np.random.default_rng(0).integers(1, 2**64, (len(cells), len(grid) * CELLS), dtype=np.uint64)
    sums = np.zeros(int(groups.max()) + 1, np.uint64)
    for system_marks, system_cells in zip(marks, cells, strict=True):
        np.add.at(sums, groups, system_marks[slice_of * CELLS + system_cells])
    distinct, example, inverse = np.unique(sums, return_index=True, return_inverse=True)
    sizes = np.bincount(inverse, repeats).astype(int)
    example, sizes = example[distinct != 0], sizes[distinct != 0]  # 0 is a group number that no row has
    kind_of_group = np.full(len(sums), -1)
    kind_of_group[example] = np.arange(len(example))
    kind = kind_of_group[groups]
    return Units(grid, sizes, kind[kind >= 0], slice_of[kind >= 0], cells[:, kind >= 0])


def bootstrap(units: Units, resamples: int, rng: np.random.Generator, by_target: bool = False) -> Iterator[np.ndarray]:
    """Systems x cells x folds (or slices) x resamples, with the units drawn with replacement; a block at a time."""

    def draw(sizes: np.ndarray, block: int) -> np.ndarray:
        if len(sizes) < max(MANY_KINDS, sizes.sum() / 4):
            return rng.multinomial(sizes.sum(), sizes / sizes.sum(), block)
        kind = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        drawn = np.asarray(kind.take(rng.integers(len(kind), size=(block, len(kind)), dtype=np.int32)))
        return np.array([np.bincount(own, minlength=len(sizes)) for own in drawn])

    return _weighted(units, resamples, draw, by_target)


def halves(units: Units, trials: int, rng: np.random.Generator, by_target: bool) -> Iterator[np.ndarray]:
    """As `bootstrap`, for a random half of the units. Any two systems may then exchange their answers on that half."""

    def draw(sizes: np.ndarray, block: int) -> np.ndarray:
        if len(sizes) < sizes.sum() / 4:
            return rng.binomial(sizes, 0.5, (block, len(sizes)))
        bits = np.unpackbits(rng.integers(256, size=(block, -(-sizes.sum() // 8)), dtype=np.uint8), 1, sizes.sum())
        return np.add.reduceat(bits, np.cumsum(sizes) - sizes, axis=1, dtype=np.float32)

    return _weighted(units, trials, draw, by_target)


def _weighted(
    units: Units, draws: int, draw: Callable[[np.ndarray, int], np.ndarray], by_target: bool
) -> Iterator[np.ndarray]:
    """The tables for each draw of how many units there are of each kind."""
    folds = units if by_target else units.by_fold()
    if len(units.grid) > MAX_STRATA and not by_target:
        units = folds = folds.merged()
    shape = len(units.cells), CELLS, len(folds.grid)
    places = folds.places() + np.arange(shape[0])[:, None] * CELLS * shape[2]
    exact = np.float32 if len(units.kind) > MANY_KINDS and units.sizes[units.kind].sum() < 2**22 else float
    strata, stratum_of = [], _strata(units)
    for stratum in np.unique(stratum_of):
        kinds, rows = np.flatnonzero(stratum_of == stratum), stratum_of[units.kind] == stratum
        reached = np.unique(places[:, rows])
        counts = np.zeros((len(reached), len(kinds)), exact)  # what one unit of each kind adds
        np.add.at(counts, (np.searchsorted(reached, places[:, rows]), np.searchsorted(kinds, units.kind[rows])), 1)
        strata.append((units.sizes[kinds], reached, counts))

    for block in _blocks(draws, max(int(np.prod(shape)), *(len(sizes) for sizes, _, _ in strata))):
        total = np.zeros((np.prod(shape), block))
        for sizes, reached, counts in strata:
            total[reached] += counts @ draw(sizes, block).astype(exact).T
        yield total.reshape(*shape, block)


def _strata(units: Units) -> np.ndarray:
    """Within which each kind is drawn: its slice, or all the small slices of its fold."""
    home = np.full(len(units.sizes), len(units.grid))
    np.minimum.at(home, units.kind, units.slice_of)  # a group that spans slices is drawn with the first
    small = np.bincount(home, units.sizes, len(units.grid)) < MIN_STRATUM
    pools: dict[int, int] = {}
    folds = enumerate(units.grid.fold_of.tolist())
    return np.array([pools.setdefault(fold, at) if small[at] else at for at, fold in folds])[home]


def swaps(units: Units, trials: int, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Two systems' cells x slices x trials, after they have exchanged their answers on a random half of the units."""
    first, second = units.tables()[..., None]
    differ = units.cells[0] != units.cells[1]
    kinds, kind = np.unique(units.kind[differ], return_inverse=True)
    # What one unit of a kind moves, in each place that it reaches.
    entries, entry = np.unique(units.places()[:, differ] * len(kinds) + kind, return_inverse=True)
    moves = np.bincount(entry.ravel(), np.repeat([-1, 1], differ.sum()), len(entries))[:, None]
    reached, starts = np.unique(entries // max(1, len(kinds)), return_index=True)
    sizes = units.sizes[kinds]
    for block in _blocks(trials, max(first.size, len(entries))):
        moved = np.zeros((first.size, block))
        if len(kinds):
            swapped = rng.integers(2, size=(len(kinds), block))  # a tenth of the time of a binomial of one
            swapped[sizes > 1] = rng.binomial(sizes[sizes > 1, None], 0.5, ((sizes > 1).sum(), block))
            moved[reached] = np.add.reduceat(moves * swapped[entries % len(kinds)], starts)
        moved = moved.reshape(CELLS, -1, block)
        yield first + moved, second - moved


def _blocks(draws: int, numbers_each: int) -> list[int]:
    step = max(1, _BLOCK // numbers_each)
    return [min(step, draws - start) for start in range(0, draws, step)]
