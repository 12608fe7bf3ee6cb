"""Draw resampled count tables without drawing rows.

The unit of resampling is a group of twins, or a row where there are no groups. Units that add the same counts to the
tables are interchangeable, so a resample only has to say how many of each such kind it holds.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .counts import CELLS, Slice, Tables

SEED = 0
MIN_STRATUM = 10  # units; resampling within fewer would make intervals too narrow
_BLOCK = 2_000_000  # numbers held at once


class Stratum(NamedTuple):
    """The units of one fold and target."""

    sizes: np.ndarray  # how many units there are of each kind
    cells: np.ndarray  # the cells that they reach, numbered across systems and slices
    counts: np.ndarray  # kinds x those cells: what one unit adds


class Population(NamedTuple):
    slices: list[Slice]
    systems: int
    strata: list[Stratum]

    @property
    def size(self) -> int:
        return self.systems * len(self.slices) * CELLS


def from_counts(slices: list[Slice], cells: np.ndarray, sizes: np.ndarray) -> Population:
    """Rows as units. `cells` is systems x kinds and holds slice * CELLS + cell; `sizes` counts each kind's rows."""
    return _stratify(slices, cells, np.arange(len(sizes)), sizes)


def from_groups(slices: list[Slice], cells: np.ndarray, groups: np.ndarray) -> Population:
    """Groups as units. `cells` is systems x rows."""
    # Groups of one kind have the same sum of random 64-bit marks, one mark per system and cell.
    marks = np.random.default_rng(0).integers(1, 2**64, (len(cells), len(slices) * CELLS), dtype=np.uint64)
    sums = np.zeros(int(groups.max()) + 1, np.uint64)
    for system_marks, system_cells in zip(marks, cells, strict=True):
        np.add.at(sums, groups, system_marks[system_cells])
    distinct, example, sizes = np.unique(sums, return_index=True, return_counts=True)
    example, sizes = example[distinct != 0], sizes[distinct != 0]  # 0 is a group number that no row has
    kind_of_group = np.full(len(sums), -1)
    kind_of_group[example] = np.arange(len(example))
    kind = kind_of_group[groups]
    return _stratify(slices, cells[:, kind >= 0], kind[kind >= 0], sizes)


def _stratify(slices: list[Slice], cells: np.ndarray, kind: np.ndarray, sizes: np.ndarray) -> Population:
    home = np.full(len(sizes), len(slices))
    np.minimum.at(home, kind, cells[0] // CELLS)  # a group that spans slices is drawn with the first
    small = np.bincount(home, sizes, len(slices)) < MIN_STRATUM
    pools: dict[object, int] = {}
    stratum_of = [pools.setdefault(fold, at) if small[at] else at for at, (fold, _) in enumerate(slices)]
    home = np.array(stratum_of)[home]

    cells = cells + np.arange(len(cells))[:, None] * len(slices) * CELLS
    strata = []
    for stratum in np.unique(home):
        kinds, rows = np.flatnonzero(home == stratum), home[kind] == stratum
        reached = np.unique(cells[:, rows])
        counts = np.zeros((len(kinds), len(reached)))
        np.add.at(counts, (np.searchsorted(kinds, kind[rows]), np.searchsorted(reached, cells[:, rows])), 1)
        strata.append(Stratum(sizes[kinds], reached, counts))
    return Population(slices, len(cells), strata)


def observed(population: Population) -> list[Tables]:
    """Each system's tables as they are."""
    total = np.zeros(population.size)
    for sizes, cells, counts in population.strata:
        total[cells] += sizes @ counts
    return _tables(population, total)


def bootstrap(population: Population, resamples: int, rng: np.random.Generator) -> Iterator[list[Tables]]:
    """Each system's tables with the units drawn again, with replacement, a block of resamples at a time."""
    for block in _blocks(population, resamples):
        total = np.zeros((population.size, block))
        for sizes, cells, counts in population.strata:
            total[cells] += counts.T @ rng.multinomial(sizes.sum(), sizes / sizes.sum(), block).T
        yield _tables(population, total)


def swaps(population: Population, trials: int, rng: np.random.Generator) -> Iterator[list[Tables]]:
    """Two systems' tables after they have exchanged their answers on a random half of the units."""
    for block in _blocks(population, trials):
        total = np.zeros((population.size, block))
        for sizes, cells, counts in population.strata:
            swapped = rng.binomial(sizes[:, None], 0.5, (len(sizes), block))
            total[cells] += counts.T @ (sizes[:, None] - swapped)
            total[(cells + population.size // 2) % population.size] += counts.T @ swapped
        yield _tables(population, total)


def _blocks(population: Population, draws: int) -> list[int]:
    step = max(1, _BLOCK // max(population.size, *(len(stratum.sizes) for stratum in population.strata)))
    return [min(step, draws - start) for start in range(0, draws, step)]


def _tables(population: Population, total: np.ndarray) -> list[Tables]:
    systems = total.reshape(population.systems, len(population.slices), CELLS, *total.shape[1:])
    return [dict(zip(population.slices, tables, strict=True)) for tables in systems]
