"""What in a table could be the predictions, and which is plainly it. Gold is never scored as the prediction."""

import re
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.names import Fit, fit, says_gold, says_other_role, says_output, says_predicted
from dataset_script.files.roles import Holds
from dataset_script.files.table import Column, Table, as_number, as_numbers
from metric_script.answers import read_answer
from metric_script.labels import AGAINST, FAVOR, INVALID, SENTIMENT, STANCE

from .reading import Reading


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column of labels, or a score for each class: in a column each, or as a list in one."""

    table: Table
    columns: tuple[Column, ...]
    scored: tuple[str, ...] = ()  # the word or number of each score's class
    holds: Holds = Holds.OTHER

    def __str__(self) -> str:
        return " + ".join(map(str, self.columns))

    @property
    def name(self) -> str:
        return " ".join(column.name or "" for column in self.columns)

    @property
    def as_option(self) -> str:
        return shlex.quote(",".join(column.name or column.as_option for column in self.columns))

    @cached_property
    def scores(self) -> np.ndarray:
        """Classes x rows."""
        scores = np.vstack([column.numbers().T for column in self.columns])
        if np.isnan(scores.max()) or len(scores) != len(self.scored):
            place = self.table.place(int(np.isnan(scores).any(axis=0).argmax()))
            raise StanceEvalError(f"{place}: {self} must hold a number for each class, and one is missing or NaN.")
        return scores

    @cached_property
    def is_highest(self) -> np.ndarray:
        return self.scores == self.scores.max(axis=0)

    @cached_property
    def factorized(self) -> tuple[np.ndarray, list[str]]:
        if not self.scored:
            return self.columns[0].factorized
        codes = np.zeros(len(self.table), np.uint8)
        for at in np.argsort(list(map(STANCE.read_word, self.scored)), kind="stable")[::-1]:  # a tie goes to the lowest
            np.putmask(codes, self.is_highest[at], at)
        return codes, list(self.scored)


def find_candidates(table: Table, reading: Reading, taken: Collection[Column | None]) -> list[Candidate]:
    if reading.stance_column:
        return [_named(table, reading)]
    free = [own for own in table.columns if own not in taken and not (own.name == "" and own.position == 0)]
    found = [own for own in _score_sets(table, free) if not says_gold(own.name) and not fit(own.name, "sentiment")]
    for column in (column for column in free if not any(column in own.columns for own in found)):
        if not says_gold(column.name) and not says_other_role(column.name):
            content, varies = roles.holds(column, reading.labels), len({*column.sample}) > 1
            named = says_predicted(column.name) or fit(column.name, "stance")
            if reading.lenient and content < Holds.NUMBERS and _holds_answers(column, reading):
                content = Holds.CLASSES
            is_words = any(cell and as_number(cell) is None for cell in column.sample)
            if content >= (Holds.FEW_VALUES if named else Holds.NUMBERS if varies else Holds.CLASSES) or (
                says_predicted(column.name) and is_words
            ):
                found.append(Candidate(table, (column,), (), content))
    if found:
        return found
    unnamed = unnamed_roles(table, free[-1:]).values()
    last = [own for own in free if fit(own.name, "stance") >= Fit.USUAL or says_predicted(own.name)]
    last = last or [own for own in free if own not in unnamed and not says_gold(own.name)]
    if len(last) == 1:  # reading it will say what is wrong with it
        return [Candidate(table, (last[0],))]
    option = reading.option("--stance-column")
    if gold := [own for own in free if says_gold(own.name)]:
        raise StanceEvalError(
            f"{table.name}: by its name {gold[0]} holds the gold labels, and no other column is plainly the "
            f"predictions. {table.listing()} Name their column with {option}COLUMN."
        )
    raise roles.lacking(table, "stance", option)


def _named(table: Table, reading: Reading) -> Candidate:
    name, option = reading.stance_column or "", reading.option("--stance-column")
    names = [name] if table.named(name) else [part.strip() for part in name.split(",")]
    columns = tuple(column for part in names if (column := roles.chosen(table, part, option)))
    if len(columns) == 1:
        return next(iter(_score_sets(table, columns)), Candidate(table, columns))
    words = [STANCE.split_name(column.name or "")[1] or column.name for column in columns]
    return Candidate(table, columns, tuple(word or str(at) for at, word in enumerate(words)))


def _holds_answers(column: Column, reading: Reading) -> bool:
    cells = [cell for cell in column.sample[:: len(column.sample) // 20 + 1] if as_number(cell) is None]
    if says_predicted(column.name) or fit(column.name, "stance") >= Fit.USUAL:
        return any(cells)
    if says_output(column.name) and len({*column.sample}) > 1 and not fit(column.name, "id"):
        return any(cells)
    return 3 * sum(read_answer(cell, STANCE, reading.labels).label != INVALID for cell in cells) > len(cells)


def _score_sets(table: Table, columns: Sequence[Column]) -> list[Candidate]:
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
                words = members.values() if table.has_names else range(len(members))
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


def unnamed_roles(table: Table, labels: Collection[Column | None]) -> dict[str, Column]:
    """Without a header: an ID comes first, and SemEval's files go on with the target and the text."""
    if table.has_names or any(column.name is not None for column in table.columns):
        return {}
    first, *others = table.columns
    sentiments = [own for own in others if own not in labels and _is_sentiment(own)]
    found = {"sentiment": sentiments[0]} if len(sentiments) == 1 else {}
    is_key = first not in labels and all(
        re.fullmatch(r"\S+", cell) and not (as_number(cell) or 0) % 1 for cell in first.sample
    )
    if others and is_key and 2 * len({*first.sample}) > len(first.sample):
        found["id"] = first
    if len(others) == 3 and others[2] in labels and "id" in found and not {*others[:2]} & {*labels, *found.values()}:
        found |= {"target": others[0], "text": others[1]}
    return found


def _is_sentiment(column: Column) -> bool:
    return all(SENTIMENT.read_word(cell) != INVALID for cell in column.sample)


def choose(
    candidates: list[Candidate],
    others: Sequence[Column],
    reading: Reading,
    looks_like_gold: Callable[[Candidate], bool],
) -> Candidate:
    """The one candidate that is plainly the predictions. `others` are the columns that have no role."""
    if reading.stance_column or (len(candidates) == 1 and {*others} <= {*candidates[0].columns}):
        return candidates[0]
    marked = [own for own in candidates if says_predicted(own.name)]
    left = _without_repeats(marked or candidates, reading)
    if marked and len(left) == 1:
        return left[0]
    named = [own for own in left if fit(own.name, "stance") >= Fit.USUAL and not own.scored]
    if len(left) > 1 and len(named) == 1 and not marked:
        rest = [own for own in left if own is not named[0]]
        if not looks_like_gold(named[0]):  # words under the usual name outweigh counts and flags
            if named[0].holds == Holds.CLASSES and all(own.holds == Holds.NUMBERS for own in rest):
                return named[0]
        elif len(rest) == 1 and (rest[0].scored or says_output(rest[0].name)):
            return rest[0]
    if len(left) == 1 and not left[0].scored and looks_like_gold(left[0]):
        table = left[0].table
        left += [
            Candidate(table, (own,)) for own in others if own not in left[0].columns and _could_predict(own, left[0])
        ]
    if len(left) == 1:
        return left[0]
    gold = [own for own in left if not own.scored and looks_like_gold(own)]
    options = (reading.option("--stance-column") + own.as_option for own in sorted(left[:8], key=gold.__contains__))
    raise StanceEvalError(
        f"{left[0].table.name}: {' and '.join(map(str, left[:8]))} could each be the predictions"
        f"{f', and {gold[0]} looks like a copy of the gold' if gold else ''}. Choose with {' or '.join(options)}."
    )


def _without_repeats(candidates: list[Candidate], reading: Reading) -> list[Candidate]:
    """Less those that only say again what a column of labels says."""
    columns = roles.without_recodings([own.columns[0] for own in candidates if not own.scored], reading.labels)
    labels = [own for own in candidates if not own.scored and own.columns[0] in columns]
    scores: list[Candidate] = []
    for own in (own for own in candidates if own.scored):
        if not any(_is_highest(other, own) for other in (*labels, *scores)):
            scores.append(own)
    return labels + scores


def _is_highest(labels: Candidate, scores: Candidate) -> bool:
    """Whether each label goes with one score, which is its row's highest."""
    codes, highest = labels.factorized[0], scores.is_highest.T
    if len(labels.factorized[1]) > roles.FEW:
        return False
    fitting = {code: highest[codes == code].all(axis=0) for code in np.unique(codes).tolist()}
    named = [STANCE.read_word(word) for word in scores.scored]
    for code, fits in fitting.items():
        if (label := STANCE.read_word(labels.factorized[1][code])) != INVALID and label in named:
            fits &= np.array(named) == label
    return all(fits.any() for fits in fitting.values()) and np.any([*fitting.values()], axis=0).sum() >= len(fitting)


def _could_predict(column: Column, labels: Candidate) -> bool:
    """Whether a column could be predictions in some coding, which the user would have to state."""
    if column.name == "" or says_gold(column.name) or says_other_role(column.name):
        return False
    cells, own = column.sample, labels.columns[0].sample
    if list(map(STANCE.read, cells)) == list(map(STANCE.read, own)) and INVALID not in map(STANCE.read, cells):
        return False
    if all(map(as_numbers, cells)) and any(number % 1 for cell in cells for number in as_numbers(cell)):
        return not re.search("conf|weight|agree", (column.name or "").lower())
    if len({*cells}) == 1:
        return STANCE.read(cells[0]) != INVALID
    return roles.holds(column, {}) >= Holds.FEW_VALUES or _holds_answers(column, Reading())
