"""From a column of predictions to classes, and what was assumed on the way."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.classes import SKIPPED, Meanings, as_options, class_of, described, key, refuse_unknown
from dataset_script.files.table import Column, Table, as_number, as_numbers
from metric_script.answers import read_answer
from metric_script.labels import INVALID, SENTIMENT, STANCE, Labels

from .candidates import Candidate
from .gold import Gold
from .numbers import TWO_SCORES, USUAL, completed, numbers_in
from .reading import Reading


class Answer(NamedTuple):
    text: str
    label: int
    rule: str


class Classes(NamedTuple):
    values: np.ndarray  # a class for each row of the table
    mapping: dict[str, str]
    numbers: Meanings  # what each number was taken for, where most rows are numbers
    answers: list[Answer] | None  # for each distinct cell
    notes: list[str]


def read_stance(chosen: Candidate, gold: Gold, reading: Reading) -> Classes:
    codes, cells = chosen.factorized
    name, option, found = chosen.table.name, reading.option("--label"), numbers_in(cells)
    usual, notes = USUAL, []
    if chosen.scored:
        usual = TWO_SCORES if len(cells) == 2 else USUAL if len(cells) == 3 else {}
        if len(cells) == 2 and not gold.two_class and not (reading.stance_column or reading.labels):
            raise StanceEvalError(
                f"{name}: {chosen} scores two classes, and the gold has three. If that is meant, pass "
                f"{reading.option('--stance-column')}{chosen.as_option}."
            )
        ties = np.count_nonzero(chosen.is_highest.sum(axis=0, dtype=np.uint8) > 1)
        notes = ["each row's highest score is its label"] + [f"{ties:,} ties went to the first class"] * bool(ties)
    elif any(value % 1 for cell in cells[:100] for value in as_numbers(cell)) and not reading.lenient:
        raise StanceEvalError(
            f"{name}: {chosen} holds one score a row, such as {max(cells[:100], key=len)[:20]}, which names no class. "
            "Give labels, or a score for each class."
        )
    elif gold.two_class and "0" in found and found <= {"0", "1"} and "0" not in reading.labels:
        raise StanceEvalError(
            f"{name} has only the labels 0 and 1, which would mean neutral and against here. Say what they mean, as in "
            f"{as_options(option, TWO_SCORES, STANCE)}."
        )
    meanings = completed(reading.labels, cells, usual, STANCE, name, option)
    is_prose = any(cell.count(" ") > 1 for cell in cells[:100])
    more = "If they are a language model's answers, pass --invalid wrong." if is_prose else ""
    reading = replace(reading, lenient=False) if chosen.scored else reading
    read = _read(chosen.table, codes, cells, STANCE, meanings, reading, option, more)
    return read._replace(notes=notes + read.notes)


def read_sentiment(table: Table, column: Column, reading: Reading) -> Classes:
    codes, cells = column.factorized
    meanings = completed(reading.sentiment_labels, cells, USUAL, SENTIMENT, table.name, "--sentiment-label ")
    more = f'{reading.option("--sentiment-column")}"" leaves sentiment unscored.'
    return _read(table, codes, cells, SENTIMENT, meanings, replace(reading, parser=None), "--sentiment-label ", more)


def gold_sentiment(gold: Gold, reading: Reading) -> np.ndarray | None:
    """As for stance, the user's mapping reaches only values that mean nothing without it."""
    if not (column := gold.columns.get("sentiment")):
        return None
    has_meaning = numbers_in(column.factorized[1]) <= USUAL.keys()
    stated = {
        value: label
        for value, label in reading.sentiment_labels.items()
        if SENTIMENT.read_word(value) == INVALID and not (has_meaning and value in USUAL)
    }
    return read_sentiment(gold.table, column, replace(reading, sentiment_labels=stated, lenient=False)).values


def _read(
    table: Table,
    codes: np.ndarray,
    cells: list[str],
    labels: Labels,
    meanings: Meanings,
    reading: Reading,
    option: str,
    more: str,
) -> Classes:
    if SKIPPED in (meanings.get(key(cell)) for cell in cells[:100]):
        raise StanceEvalError(f"{table.name}: a prediction cannot be skipped. --invalid wrong counts it as a miss.")
    classes, answers, notes = [class_of(cell, labels, meanings) for cell in cells], None, []
    mapping = described(cells, classes, labels)
    if reading.lenient:
        spelled = {value: label for value, label in meanings.items() if label != SKIPPED and value}
        answers = [
            Answer(cell, label, "lone label")
            if 0 <= label < INVALID and not reading.parser
            else Answer(cell, *read_answer(cell, labels, spelled, reading.parser))
            for cell, label in zip(cells, classes, strict=True)
        ]
        classes = [answer.label for answer in answers]
        mapping = {} if reading.parser else mapping
        rules: Counter[str] = Counter()
        for answer, count in zip(answers, np.bincount(codes, minlength=len(cells)).tolist(), strict=True):
            rules["unreadable" if answer.label == INVALID else answer.rule] += count
        notes = [f"{labels.task} answers by rule: {', '.join(f'{n:,} {rule}' for rule, n in rules.most_common())}"]
    else:
        refuse_unknown(table, codes, cells, classes, labels, option, more)
    values = np.array(classes, np.int8)[codes]
    if values.min() < 0:
        raise StanceEvalError(
            f"{table.place(int(values.argmin()))}: the {labels.task} is empty. Pass {option}=neutral if pandas has "
            'turned "None" into blanks, or --invalid wrong to count blanks as misses.'
        )
    is_number = np.array([as_number(key(cell)) is not None for cell in cells])
    numbers = {key(cells[at]): classes[at] for at in np.flatnonzero(is_number) if classes[at] != INVALID}
    mostly = is_number.all() or (numbers and is_number[codes].mean() > 0.5)
    return Classes(values, mapping, numbers if mostly else {}, answers, notes)
