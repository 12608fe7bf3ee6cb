"""Refuse predictions that are plainly numbered, or ordered, otherwise than they were read."""

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.classes import as_options, key
from dataset_script.files.names import Fit, fit, says_gold, says_predicted
from dataset_script.files.roles import Holds, holds
from dataset_script.files.table import Column, Table
from metric_script.labels import INVALID, STANCE

from .classes import Classes
from .columns.candidate import Candidate
from .fit import FAR
from .gold import Gold
from .matching import Match
from .matching.witnesses import AGREEING
from .numbers import best_order, confusion, gain, reordered
from .reading import Reading

CLEAR = 1.64  # standard errors: one-sided, 5%


def check_order(read: Classes, guess: np.ndarray, truth: np.ndarray, gold: Gold, reading: Reading, name: str) -> None:
    table, option = confusion(truth, guess), reading.option("labels")
    is_stated = bool(read.numbers.keys() & reading.labels.keys())
    if gold.restated:
        _check_restated(table, gold, is_stated)
    if is_stated and "labels" not in reading.shared:
        return
    numbering = [STANCE.read_word(word) for word in gold.columns["stance"].class_names]
    if read.numbers and not is_stated and INVALID not in numbering:
        theirs = {str(number): label for number, label in enumerate(numbering)}
        if any(theirs.get(value, label) != label for value, label in read.numbers.items()):
            raise StanceEvalError(
                f"{gold.table.name} numbers its classes {list(gold.columns['stance'].class_names)}, unlike this "
                f"package. For {name}, pass {as_options(option, theirs, STANCE)} if it does too, or else "
                f"{as_options(option, read.numbers, STANCE)}."
            )
    best = best_order(table)
    if best.is_far and (read.numbers or gold.numbers):
        now, then = (table[order, range(3)].sum() / len(truth) for order in (range(3), best.order))
        inverse = tuple(np.argsort(best.order).tolist())
        advice = [reordered(read.numbers, best.order, STANCE, option)] if read.numbers else []
        if gold.numbers:
            other = {value: inverse[label] for value, label in gold.numbers.items()}
            advice += [
                f"If it is the gold that is numbered otherwise, pass {as_options(keyword.gold_labels, other, STANCE)}"
            ]
            advice[-1] += "." if read.numbers else f"; if not, {as_options(keyword.gold_labels, gold.numbers, STANCE)}."
        raise StanceEvalError(
            f"{name} would fit the gold far better with the classes numbered in another order: {then:.0%} right "
            f"instead of {now:.0%}. {' '.join(advice)}"
        )


def check_parts(guess: np.ndarray, truth: np.ndarray, part_of: np.ndarray, names: list[str]) -> None:
    """One of several files may be numbered unlike the others."""
    orders = [best_order(confusion(truth[part_of == at], guess[part_of == at])) for at in range(len(names))]
    for name, best in zip(names, orders, strict=True):
        if best.is_far and best.z > FAR and any(other.order != best.order for other in orders):
            raise StanceEvalError(
                f"{name} seems to number its classes unlike the other files. Give them all one order."
            )


def _check_restated(table: np.ndarray, gold: Gold, is_stated: bool) -> None:
    """`labels` never changes the gold's 0, 1 and 2, so it must be clear that it was not meant to."""
    restated = gold.restated or ()
    if not is_stated or sorted(restated) != [0, 1, 2] or gain(table, tuple(np.argsort(restated).tolist())).z > -CLEAR:
        usual = {str(label): label for label in range(3)}
        other = {str(number): label for number, label in enumerate(restated) if label >= 0}
        raise StanceEvalError(
            f"{keyword.labels} is for the predictions, and {gold.table.name} holds such numbers too. Say what they "
            f"mean there: {as_options(keyword.gold_labels, other, STANCE)} if the same, or "
            f"{as_options(keyword.gold_labels, usual, STANCE)}."
        )


def looks_like_gold(candidate: Candidate, rows: np.ndarray, truth: np.ndarray) -> bool:
    """Whether its labels are the gold's, under any names, but for a few corrections or the order of the rows."""
    table = _against(candidate.columns[0], rows, truth)
    words = [STANCE.read_word(key(cell)) for cell in candidate.factorized[1]]
    if INVALID in words:
        return _has_gold_counts(table) or _agreement(table) > 0.95
    return _has_gold_counts(table) or table[words, range(len(words))].sum() > 0.95 * len(truth)


def check_gold_copies(
    others: list[Column], table: Table, found: Match, truth: np.ndarray, read: Classes, reading: Reading
) -> None:
    """A copy of the gold beside the predictions shows whether the rows are in line, and how classes are numbered."""
    for column in filter(_is_named_as_gold, others):
        counts, cells = _against(column, found.rows[found.rows >= 0], truth), column.factorized[1]
        if _agreement(counts) < AGREEING:
            if _has_gold_counts(counts) and not reading.match:
                raise StanceEvalError(
                    f"{table.name}: with rows matched {found.how}, its {column} has the gold's labels on other rows. "
                    "Give the predictions the gold's IDs; or, if that is no copy of the gold, pass "
                    f"{keyword.ignore_columns(column.as_option)}."
                )
        elif read.numbers and not read.numbers.keys() & reading.labels.keys():
            theirs = {key(cell): label for cell, label in zip(cells, counts.argmax(axis=0).tolist(), strict=True)}
            if any(theirs.get(value, label) != label for value, label in read.numbers.items()):
                option = reading.option("labels")
                raise StanceEvalError(
                    f"{table.name}: its copy of the gold ({column}) numbers the classes in another order. Pass "
                    f"{as_options(option, theirs, STANCE)} if the predictions do too, or else "
                    f"{as_options(option, read.numbers, STANCE)}."
                )


def _is_named_as_gold(column: Column) -> bool:
    named = says_gold(column.name) or (fit(column.name, "stance") >= Fit.USUAL and not says_predicted(column.name))
    return named and not fit(column.name, "sentiment") and holds(column, {}) >= Holds.FEW_VALUES


def _against(column: Column, rows: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Gold classes x the column's distinct cells."""
    codes, cells = column.factorized
    return np.bincount(truth.astype(int) * len(cells) + codes[rows], minlength=3 * len(cells)).reshape(3, -1)


def _agreement(counts: np.ndarray) -> float:
    return float(min(counts.max(axis=0).sum(), counts.max(axis=1).sum()) / counts.sum())


def _has_gold_counts(counts: np.ndarray) -> bool:
    return sorted(filter(None, counts.sum(axis=0))) == sorted(filter(None, counts.sum(axis=1)))
