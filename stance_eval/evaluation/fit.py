"""Where nothing in the files can show a misreading, the gold can: refuse if another reading fits it far better."""

import re
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.table import Table

from .classes import Classes
from .columns.candidate import Candidate
from .gold import Gold
from .matching.keys import row_numbers
from .numbers import confusion
from .reading import Reading

FAR = 4  # standard errors; more than for an order of integers, as more readings are tried
MOST_PARTS = 50


def skill(truth: np.ndarray, guess: np.ndarray) -> float:
    """Agreement beyond chance, in standard errors."""
    table = confusion(truth, guess)
    rows = max(1, int(table.sum()))
    gold, said = table.sum(axis=1) / rows, table.sum(axis=0) / rows
    chance = float(gold @ said)
    variance = rows * (chance + chance**2 - float(gold * said @ (gold + said)))
    return (float(table.trace()) - rows * chance) / variance**0.5 if variance > 1e-9 else 0.0


def _is_far_better(other: float, now: float) -> bool:
    return other > FAR and other > 2 * now


def check_direction(chosen: Candidate, read: Classes, rows: np.ndarray, truth: np.ndarray) -> None:
    """Losses, distances and ranks are best where they are lowest."""
    if chosen.scored and (now := skill(truth, read.values[rows])) < 0:
        classes = np.zeros(len(chosen.scored), np.int8)
        classes[chosen.factorized[0]] = read.values
        if _is_far_better(skill(truth, classes[chosen.scores.argmin(axis=0)][rows]), now):
            raise StanceEvalError(
                f"{chosen.table.name}: the lowest of {chosen} fits the gold far better than the highest. If lower is "
                "better there, as for a loss, negate them."
            )


def check_position(table: Table, parts: list[Table], guess: np.ndarray, gold: Gold, reading: Reading) -> list[str]:
    """For rows that were matched by position alone. Returns a note if even so they fit no better than chance."""
    for reason in _other_orders(table, parts, guess, gold):
        raise StanceEvalError(f"{reason} If the rows are in the gold's order all the same, pass {reading.by_position}.")
    if len(guess) >= 100 and guess.min() < guess.max() and skill(gold.stance, guess) < 2:
        return ["they fit the gold no better than chance, as rows in another order would"]
    return []


def _other_orders(table: Table, parts: list[Table], guess: np.ndarray, gold: Gold) -> Iterator[str]:
    for key in gold.keys:
        numbers = row_numbers(key, len(gold))
        if numbers is not None and _is_far_better(
            skill(gold.stance, guess[numbers - numbers.min()]), skill(gold.stance, guess)
        ):
            yield f"{table.name} would fit far better in the order of the gold's {key}. Give it that column too."
    if len(parts) != len(gold.parts) or len(parts) > MOST_PARTS:
        return
    ends = np.cumsum(gold.parts)[:-1]
    said, truths = np.split(guess, ends), np.split(gold.stance, ends)
    for one, other in permutations(range(len(parts)), 2):
        if len(said[one]) == len(truths[other]) and _is_far_better(
            skill(truths[other], said[one]), skill(truths[one], said[one])
        ):
            yield f"{parts[one].name} is given as part {one + 1}, and fits part {other + 1} of the gold far better."
    named = [re.findall(r"(?i)fold[ _-]?(\d+)[^/\\]*$", part.name) for part in parts]
    if gold.stored and "fold" in gold.columns and all(named):
        folds, given = list(map(int, dict.fromkeys(gold.columns["fold"].text))), [int(own[0]) for own in named]
        if given != folds and (len(parts) == 1 or given != [fold + 1 for fold in folds]):
            yield f"The names in {table.name} say fold {given}, and the gold has fold {folds}."
