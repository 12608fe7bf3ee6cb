"""All that could be the predictions, by name and by content."""

import re
from collections.abc import Collection

from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.names import Fit, fit, says_gold, says_other_role, says_output, says_predicted
from dataset_script.files.roles import Holds
from dataset_script.files.table import Column, Table, as_number
from metric_script.answers import read_answer
from metric_script.labels import INVALID, SENTIMENT, STANCE, words_of

from ..reading import Reading
from .candidate import Candidate
from .scores import score_sets


def find_candidates(table: Table, reading: Reading, taken: Collection[Column | None]) -> list[Candidate]:
    if reading.stance_column:
        return [_named(table, reading)]
    return likely_candidates(table, reading, taken) or [_last_resort(table, reading, _free(table, taken))]


def _free(table: Table, taken: Collection[Column | None]) -> list[Column]:
    return [own for own in table.columns if own not in taken and not (own.name == "" and own.position == 0)]


def likely_candidates(table: Table, reading: Reading, taken: Collection[Column | None]) -> list[Candidate]:
    free = _free(table, taken)
    found = [own for own in score_sets(table, free) if not says_gold(own.name) and not fit(own.name, "sentiment")]
    for column in (column for column in free if not any(column in own.columns for own in found)):
        if (
            not says_gold(column.name)
            and not says_other_role(column.name)
            and "correct" not in words_of(column.name or "")
        ):
            content, varies = roles.holds(column, reading.labels), len({*column.sample}) > 1
            named = says_predicted(column.name) or fit(column.name, "stance")
            if reading.lenient and content < Holds.NUMBERS and holds_answers(column, reading):
                content = Holds.CLASSES
            is_words = any(cell and as_number(cell) is None for cell in column.sample)
            if content >= (Holds.FEW_VALUES if named else Holds.NUMBERS if varies else Holds.CLASSES) or (
                says_predicted(column.name) and is_words
            ):
                found.append(Candidate(table, (column,), (), content))
    return found


def _last_resort(table: Table, reading: Reading, free: list[Column]) -> Candidate:
    """The only column that there could be. Reading it will say what is wrong with it."""
    unnamed = unnamed_roles(table, free[-1:]).values()
    last = [own for own in free if fit(own.name, "stance") >= Fit.USUAL or says_predicted(own.name)]
    last = last or [own for own in free if own not in unnamed and not says_gold(own.name)]
    if len(last) == 1:
        return Candidate(table, (last[0],))
    option = reading.option("stance_column")
    if gold := [own for own in free if says_gold(own.name)]:
        raise StanceEvalError(
            f"{table.name}: by its name {gold[0]} holds the gold labels, and no other column is plainly the "
            f"predictions. {table.listing()} Name their column with {option('COLUMN')}."
        )
    raise roles.lacking(table, "stance", option)


def _named(table: Table, reading: Reading) -> Candidate:
    name, option = reading.stance_column or "", reading.option("stance_column")
    names = [name] if table.named(name) else [part.strip() for part in name.split(",")]
    columns = tuple(column for part in names if (column := roles.chosen(table, part, option)))
    if len(columns) == 1:
        return next(iter(score_sets(table, columns)), Candidate(table, columns))
    words = [STANCE.split_name(column.name or "")[1] or column.name for column in columns]
    return Candidate(table, columns, tuple(word or str(at) for at, word in enumerate(words)))


def holds_answers(column: Column, reading: Reading) -> bool:
    cells = [cell for cell in column.sample[:: len(column.sample) // 20 + 1] if as_number(cell) is None]
    if says_predicted(column.name) or fit(column.name, "stance") >= Fit.USUAL:
        return any(cells)
    if says_output(column.name) and len({*column.sample}) > 1 and not fit(column.name, "id"):
        return any(cells)
    return 3 * sum(read_answer(cell, STANCE, reading.labels).label != INVALID for cell in cells) > len(cells)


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
