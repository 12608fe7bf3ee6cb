"""The predictions beside the gold, and the columns that they have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.ids import loose, whole
from dataset_script.files.names import fit
from dataset_script.files.roles import is_key, is_text
from dataset_script.files.table import SAMPLE, Column, Table, as_number, spread

from ..gold import Gold
from ..reading import Reading
from .keys import bare, counts_up, text_key


class Match(NamedTuple):
    rows: np.ndarray  # for each gold row, the row that predicts it, or -1
    how: str
    columns: dict[str, Column]  # of the predictions, by role


class SharedTexts(NamedTuple):
    """A column that holds the gold's texts, the gold's column, and the keys of both."""

    own: Column
    gold: Column
    keys: list[str]
    wanted: list[str]


@dataclass(frozen=True)
class Sides:
    table: Table
    parts: list[int]
    ids: Column | None
    labels: Sequence[Column]  # all that could be the predictions
    gold: Gold
    reading: Reading
    subset: bool

    @cached_property
    def free(self) -> list[Column]:
        return [own for own in self.table.columns if own not in self.labels and not own.fault]

    @cached_property
    def keys(self) -> list[Column]:
        """The columns that could tell rows apart as IDs do."""
        if self.reading.id_column is not None:
            return [self.ids] if self.ids else []
        return list(filter(is_key, self.free))

    @cached_property
    def targets(self) -> Column | None:
        """The column that names each row's target as the gold does."""
        if "targets" not in self.gold.structure:
            return None
        known = {*self.gold.columns["target"].factorized[1]}
        columns = (own for own in self.free if {*own.sample} <= known)
        return next((own for own in columns if fit(own.name, "target") or as_number(own.sample[0]) is None), None)

    def with_targets(self, keys: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
        """Both sides' keys, each with its row's target."""
        assert self.targets
        sides = (keys, self.targets.text), (wanted, self.gold.columns["target"].text)
        own, gold = ([f"{key}/{target}" for key, target in zip(*side, strict=True)] for side in sides)
        return own, gold

    @cached_property
    def shared_keys(self) -> list[tuple[Column, Column]]:
        """Other than the two named as IDs, the pairs of columns that hold much the same keys."""
        named, pairs = self.gold.columns.get("id"), []
        for gold in self.gold.keys if self.keys else ():
            own_keys = [own for own in self.keys if (own, gold) != (self.ids, named) and _may_pair(own, gold, named)]
            if own_keys and not (gold.name == "" and counts_up(gold)):
                known = set(map(loose, whole(gold.text)))
                for own in own_keys:
                    cells = whole(own.sample)
                    if _mostly(map(loose, cells), known) or _mostly(map(loose, bare(cells)), known):
                        pairs.append((own, gold))
        return pairs

    @cached_property
    def texts(self) -> SharedTexts | None:
        own_texts = list(filter(is_text, self.free))
        gold_texts = [
            own for own in self.gold.table.columns if own_texts and not fit(own.name, "target") and is_text(own)
        ]
        for gold in gold_texts:
            known = set(gold.text)
            for own in (own for own in own_texts if known.issuperset(own.sample) and known.issuperset(own.text)):
                return SharedTexts(own, gold, own.text, gold.text)
        for gold in gold_texts:
            known = set(wanted := list(map(text_key, gold.text)))
            for own in (own for own in own_texts if _mostly(map(text_key, own.sample), known)):
                return SharedTexts(own, gold, list(map(text_key, own.text)), wanted)
        return None

    def covers(self, rows: np.ndarray) -> bool:
        """Whether every prediction has a gold row and, but for a subset, every gold row a prediction."""
        return int((rows >= 0).sum()) == len(self.table) and (self.subset or len(self.table) == len(self.gold))

    def mismatch(self, what: str, keys: list[str], wanted: list[str], other_way: str, unique: bool) -> StanceEvalError:
        has, needs = Counter(keys), Counter(wanted)
        faults = {
            "missing": [] if self.subset else [key for key in needs if has[key] < (1 if unique else needs[key])],
            "not in the gold": [key for key in has if key not in needs],
            "repeated": [key for key, count in has.items() if count > (1 if unique else needs[key] or count)],
            "repeated in the gold": [key for key, count in needs.items() if unique and count > 1],
        }
        faults = {fault: found for fault, found in faults.items() if found}
        listing = "; ".join(f"{len(found):,} {fault} ({_examples(found)})" for fault, found in faults.items())
        advice = (
            f"{keyword.subset(True)} scores just the rows that were predicted."
            if [*faults] == ["missing"]
            else other_way
        )
        return StanceEvalError(
            f"The {what} of {self.table.name} do not match those of {self.gold.table.name}: {listing}. {advice}".strip()
        )


def paired(own: Column, gold: Column, rows: np.ndarray) -> tuple[list[str], list[str]]:
    """Both sides' cells on some of the matched rows."""
    matched = np.flatnonzero(rows >= 0)
    matched = matched[spread(len(matched), 5 * SAMPLE)]
    return own.at(rows[matched]), gold.at(matched)


def _may_pair(own: Column, gold: Column, named: Column | None) -> bool:
    """Two columns of small numbers can overlap by chance, so there a name must speak for them."""
    by_name = own.name == gold.name or fit(own.name, "id") or fit(gold.name, "id")
    return bool(gold is named or by_name or not all(cell.isdecimal() and len(cell) < 7 for cell in own.sample))


def _mostly(keys: Iterable[str], known: set[str]) -> bool:
    found = [key in known for key in keys]
    return 2 * sum(found) > len(found)


def _examples(keys: Sequence[str]) -> str:
    return ", ".join(repr(key[:40]) for key in keys[:3]) + (", ..." if len(keys) > 3 else "")
