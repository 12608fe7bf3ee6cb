"""Predicted sentiment, where both sides have one."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.classes import sentiment_gaps
from dataset_script.files.names import Fit, fit, says_gold, says_predicted
from dataset_script.files.table import Column, Table, as_numbers
from metric_script.labels import INVALID, SENTIMENT

from .classes import Classes, read_classes
from .columns.candidate import Candidate
from .gold import Gold
from .numbers import USUAL, best_order, completed, confusion, numbers_in, reordered
from .reading import Reading

COPIED = 20  # rows, from which an unmarked column without one mistake is the gold's own
OPTION = keyword.sentiment_labels


class Sentiments(NamedTuple):
    """Each array has an entry for every gold row. The gold's is NaN where it has no sentiment."""

    predicted: np.ndarray
    gold: np.ndarray
    mapping: dict[str, str]
    is_copy: bool


def find_sentiment(
    table: Table, stance: Candidate, unnamed: dict[str, Column], reading: Reading, beside_gold: bool
) -> Column | None:
    """Beside a column that is marked as predicted, or beside the gold's stance, plain "sentiment" is the gold's."""
    option = reading.option("sentiment_column")
    if reading.sentiment_column is not None:
        return roles.chosen(table, reading.sentiment_column, option)
    named = [own for own in table.columns if fit(own.name, "sentiment") and not says_gold(own.name)]
    columns = [own for own in named if own not in stance.columns and any(own.sample)]
    columns = [own for own in columns if not any(value % 1 for cell in own.sample for value in as_numbers(cell))]
    marked = [own for own in columns if says_predicted(own.name)]
    if not marked and fit(stance.name, "stance") >= Fit.USUAL and not beside_gold:
        marked = [own for own in columns if fit(own.name, "sentiment") >= Fit.USUAL]
    if len(marked) > 1:
        raise roles.competing(table, marked, "sentiment", option)
    return marked[0] if marked else unnamed.get("sentiment")


def read_sentiments(table: Table, column: Column, rows: np.ndarray, gold: Gold, reading: Reading) -> Sentiments | None:
    """`rows` gives each gold row's prediction, or -1."""
    if not (theirs := gold.columns.get("sentiment")):
        return None
    codes, cells = theirs.factorized
    is_gap = np.array(sentiment_gaps(cells, {}))
    labelled = np.flatnonzero(~is_gap[codes] & (rows >= 0))
    if not len(labelled):
        return None
    # As for stance, the user's mapping reaches only those of the gold's values that mean nothing without it.
    has_meaning = numbers_in([*compress(cells, ~is_gap)]) <= USUAL.keys()
    stated = {
        value: label
        for value, label in reading.sentiment_labels.items()
        if SENTIMENT.read_word(value) == INVALID and not (has_meaning and value in USUAL)
    }
    truth = _read(gold.table, theirs, labelled, replace(reading, sentiment_labels=stated, lenient=False)).values
    guess = (said := _read(table, column, rows[labelled], reading)).values
    if said.numbers and not reading.sentiment_labels and (best := best_order(confusion(truth, guess))).is_far:
        raise StanceEvalError(
            f"The sentiment of {table.name} would fit the gold far better with the classes numbered in another order. "
            f"{reordered(said.numbers, best.order, SENTIMENT, OPTION)}"
        )
    is_marked = reading.sentiment_column or says_predicted(column.name)
    is_copy = not is_marked and len(truth) >= COPIED and np.array_equal(guess, truth)
    predicted, references = np.zeros(len(rows), np.uint8), np.full(len(rows), np.nan)
    predicted[labelled], references[labelled] = guess, truth
    return Sentiments(predicted, references, said.mapping, is_copy)


def _read(table: Table, column: Column, rows: np.ndarray, reading: Reading) -> Classes:
    table, (codes, cells) = table.take(rows), column.take(rows).factorized
    meanings = completed(reading.sentiment_labels, cells, USUAL, SENTIMENT, table.name, OPTION)
    more = f"{reading.option('sentiment_column')('')} leaves sentiment unscored."
    return read_classes(table, codes, cells, SENTIMENT, meanings, replace(reading, parser=None), OPTION, more)
