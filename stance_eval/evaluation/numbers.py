"""Labels that are numbers: their usual meaning, and the signs that a file numbers its classes in another way."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from dataset_script.advice import Option, keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.classes import Meanings, as_options, key
from dataset_script.files.table import as_number
from metric_script.labels import NEUTRAL, Labels

USUAL: Meanings = {"0": 0, "1": 1, "2": 2}
TWO_SCORES: Meanings = {"0": 1, "1": 2}  # two logits leave out neutral


def numbers_in(cells: list[str]) -> set[str]:
    return {value for value in map(key, cells) if as_number(value) is not None}


def completed(
    stated: Meanings, cells: list[str], usual: Meanings, labels: Labels, name: str, option: Option
) -> Meanings:
    """What the user stated, and the usual meaning of the rest, unless that shows the numbers to be unusual."""
    found = numbers_in(cells)
    claimed = {stated[value]: value for value in found & stated.keys()}
    for value in sorted(found & usual.keys() - stated.keys()):
        if (label := usual[value]) in claimed:
            raise StanceEvalError(
                f"{name}: {claimed[label]} is said to be {labels.names[label]!r}, which {value} usually is. Say what "
                f"{value} means too, with {option({value: 'CLASS'})}. For the gold alone, use {keyword.gold_labels}."
            )
    return usual | {"unknown": NEUTRAL if labels.task == "stance" else 1} | stated  # as SemEval's scorer


class Gain(NamedTuple):
    """How much better predictions fit the gold once their classes are renamed. Chance agreement counts for nothing."""

    order: tuple[int, ...]  # what each class becomes
    kappa: float
    z: float  # in standard errors of predictions that know nothing

    @property
    def is_far(self) -> bool:
        return self.kappa >= 0.1 and self.z > 2.99


def confusion(gold: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """Gold x predicted, without unreadable answers."""
    return np.bincount(gold * np.uint8(4) + guess, minlength=12).reshape(3, 4)[:, :3]


def best_order(table: np.ndarray) -> Gain:
    return max((gain(table, order) for order in permutations(range(3))), key=lambda found: round(found.kappa, 9))


def gain(table: np.ndarray, order: tuple[int, ...]) -> Gain:
    rows = max(1, int(table.sum()))
    gold, said = table.sum(axis=1) / rows, table.sum(axis=0) / rows
    change = np.eye(3)[:, order] - np.eye(3)
    change = change - gold @ change - (change @ said)[:, None] + gold @ change @ said
    won, variance = float((change * table).sum()), rows * float(gold @ change**2 @ said)
    if variance < 1e-9:
        return Gain(order, 0.0, 0.0)
    return Gain(order, won / rows / max(1e-9, 1 - float(gold @ said[np.argsort(order)])), won / math.sqrt(variance))


def reordered(meanings: Meanings, order: tuple[int, ...], labels: Labels, option: Option) -> str:
    """The options that state the present meanings, and those that state the other order."""
    other = {value: order[label] for value, label in meanings.items()}
    return f"Pass {as_options(option, other, labels)} if that is right, or else {as_options(option, meanings, labels)}."
