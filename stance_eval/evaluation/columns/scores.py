"""Columns that together give each class a score."""

from collections.abc import Collection, Sequence

import numpy as np

from dataset_script.files import roles
from dataset_script.files.table import Column, Table, as_number, as_numbers
from metric_script.labels import AGAINST, FAVOR, SENTIMENT, STANCE

from .candidate import Candidate


def score_sets(table: Table, columns: Sequence[Column]) -> list[Candidate]:
    found, numeric = [], {}
    for column in columns:
        vectors = [numbers for numbers in map(as_numbers, filter(None, column.sample[:20])) if numbers]
        if 2 * len(vectors) > len(column.sample[:20]):
            if len(vectors[0]) > 1 and len(set(map(len, vectors))) == 1 and len(vectors[0]) <= roles.FEW:
                found.append(Candidate(table, (column,), tuple(map(str, range(len(vectors[0]))))))
            elif not roles.is_counter(column):
                numeric[column] = np.array([as_number(cell) or 0.0 for cell in column.sample])
    fractional = [column for column, values in numeric.items() if (values % 1).any()]

    def sums_to_one(members: Collection[Column]) -> bool:
        return len(members) > 1 and bool(np.allclose(sum(numeric[own] for own in members), 1, atol=0.02))

    stems: dict[str, dict[Column, str]] = {}
    for column in numeric:
        stem, word = STANCE.split_name(column.name or "") if table.has_names else ("", "0")
        stems.setdefault(stem, {}).update({column: word} if word else {})
    for members in stems.values():
        if not table.has_names:
            members = dict.fromkeys(_unnamed_scores(numeric, fractional), "0")
        if all(word.isdecimal() for word in members.values()):
            if len(members) > 1 and (not table.has_names or members.keys() & fractional or sums_to_one(members)):
                given = [own.name or "" for own in members]
                is_numbered = sorted(given) == list(map(str, range(len(given))))
                words = members.values() if table.has_names else given if is_numbered else range(len(members))
                found.append(Candidate(table, tuple(members), tuple(map(str, words))))
        elif {AGAINST, FAVOR} <= set(map(STANCE.read_word, members.values())):
            more = [own for own in fractional if own not in members and sums_to_one([*members, own])][:1]
            members |= {own: own.name or "" for own in more if not sums_to_one(members)}  # a class that we do not have
            found.append(Candidate(table, tuple(members), tuple(members.values())))
    rest = [own for own in fractional if not any(own in other.columns for other in found)]
    if sums_to_one(rest) and not any(SENTIMENT.read_word(SENTIMENT.split_name(o.name or "")[1]) == 0 for o in rest):
        found.append(Candidate(table, tuple(rest), tuple(own.name or "" for own in rest)))
    return found


def _unnamed_scores(numeric: dict[Column, np.ndarray], fractional: list[Column]) -> list[Column]:
    """Among columns of numbers without names, those that are scores rather than IDs or labels."""
    columns = list(numeric)
    if fractional:  # a class may have had a score of 0 throughout, but only after the first that has not
        first = next(own for own in columns if own in fractional or not numeric[own].any())
        return columns[columns.index(first) :]
    if columns and len({*numeric[columns[0]]}) == len(numeric[columns[0]]) > 3:
        columns = columns[1:]
    values = np.array([numeric[column] for column in columns])
    one_hot = len(columns) > 1 and values.min() == 0 and (values.sum(axis=0) == 1).all()
    return (
        columns
        if one_hot or (len(columns) > 1 and (values.max() > 2 or values.min() < -1) and values.max() < 1000)
        else []
    )
