"""From a column of predictions to classes, and what was assumed on the way."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dataset_script.advice import Option, keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files.classes import SKIPPED, Meanings, as_options, class_of, described, key, refuse_unknown
from dataset_script.files.table import Table, as_number, as_numbers
from metric_script.answers import read_answer
from metric_script.labels import INVALID, STANCE, Labels

from .columns.candidate import Candidate
from .gold import Gold
from .numbers import TWO_SCORES, USUAL, completed, numbers_in
from .reading import Reading


class Answer(NamedTuple):
    text: str
    label: int
    rule: str
    is_number: bool = False


class Classes(NamedTuple):
    values: np.ndarray  # a class for each row of the table
    mapping: dict[str, str]
    numbers: Meanings  # what each number was taken for, where most rows are numbers
    answers: list[Answer] | None  # for each distinct cell
    notes: list[str]


def read_stance(chosen: Candidate, gold: Gold, reading: Reading) -> Classes:
    codes, cells = chosen.factorized
    name, option, found = chosen.table.name, reading.option("labels"), numbers_in(cells)
    usual, notes = USUAL, []
    if chosen.scored:
        usual = TWO_SCORES if len(cells) == 2 else USUAL if len(cells) == 3 else {}
        if len(cells) == 2 and not gold.two_class and not (reading.stance_column or reading.labels):
            raise StanceEvalError(
                f"{name}: {chosen} scores two classes, and the gold has three. If that is meant, pass "
                f"{reading.option('stance_column')(chosen.as_option)}."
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
    more = f"If they are a language model's answers, pass {keyword.invalid('wrong')}." if is_prose else ""
    reading = replace(reading, lenient=False) if chosen.scored else reading
    read = read_classes(chosen.table, codes, cells, STANCE, meanings, reading, option, more)
    return read._replace(notes=notes + read.notes)


def read_classes(
    table: Table,
    codes: np.ndarray,
    cells: list[str],
    labels: Labels,
    meanings: Meanings,
    reading: Reading,
    option: Option,
    more: str,
) -> Classes:
    if SKIPPED in (meanings.get(key(cell)) for cell in cells[:100]):
        raise StanceEvalError(
            f"{table.name}: a prediction cannot be skipped. {keyword.invalid('wrong')} counts it as a miss."
        )
    classes, answers, notes = [class_of(cell, labels, meanings) for cell in cells], None, []
    mapping = described(cells, classes, labels)
    found = {key(cell): label for cell, label in zip(cells, classes, strict=True) if as_number(key(cell)) is not None}
    # -1 may mark a failure, or be a class: it is taken for a failure only if the other numbers name all three.
    known = {*found.values(), *(reading.labels if labels is STANCE else reading.sentiment_labels).values()} - {INVALID}
    if reading.lenient and not reading.parser and INVALID in found.values() and 0 < len(known) < 3:
        unknown = [INVALID if found.get(key(cell)) == INVALID else 0 for cell in cells]
        refuse_unknown(table, codes, cells, unknown, labels, option, "If they mark failures, state all three classes.")
    if reading.lenient:
        spelled = {value: label for value, label in meanings.items() if label != SKIPPED and value}
        answers = [
            Answer(cell, label, "lone label" if label != INVALID else "no verdict", key(cell) in found)
            if (0 <= label < INVALID or key(cell) in found) and not reading.parser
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
            f"{table.place(int(values.argmin()))}: the {labels.task} is empty. Pass {option({'': 'neutral'})} if "
            f"pandas has turned None into blanks, or {keyword.invalid('wrong')} to count blanks as misses."
        )
    is_number = np.array(
        [answer.is_number for answer in answers] if answers else [key(cell) in found for cell in cells]
    )
    numbers = {value: label for value, label in found.items() if label != INVALID}
    if answers and is_number.any():
        numbers = {value: label for value, label in meanings.items() if value in USUAL or value in found} | numbers
        mapping |= {value: labels.names[label] for value, label in numbers.items()}
    mostly = is_number.all() or (numbers and is_number[codes].mean() > 0.5)
    return Classes(values, mapping, numbers if mostly else {}, answers, notes)
