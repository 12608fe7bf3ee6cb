"""Gold from a file, or from data in memory."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.account import account_of
from dataset_script.files.classes import (
    BLANK,
    SKIP,
    SKIPPED,
    Meanings,
    as_options,
    class_of,
    described,
    key,
    refuse_unknown,
)
from dataset_script.files.names import Fit, says_predicted
from dataset_script.files.table import Column, Table
from metric_script.labels import INVALID, NEUTRAL, STANCE

from .columns.finding import unnamed_roles
from .gold import Gold
from .numbers import TWO_SCORES, USUAL, completed, numbers_in
from .reading import Reading, Source, parts_of, read_tables


def gold_from_source(source: Source, reading: Reading, for_predictions: Meanings, each: str | None) -> Gold:
    """With `each` as "fold" or "target", every file is one, named after it."""
    whole, parts = read_tables(source, reading, "the gold", keyword.gold_sheets)
    marked, markers = roles.left_out(whole)
    columns = _find_columns(whole, reading, for_predictions | reading.labels, markers)
    codes, cells = columns["stance"].factorized
    meanings, numbers, restated = _meanings(whole.name, cells, reading.labels, for_predictions)
    classes = [class_of(cell, STANCE, meanings) for cell in cells]
    refuse_unknown(whole, codes, cells, classes, STANCE, keyword.gold_labels, f"The class {SKIP} leaves rows out.")
    stance = np.array(classes, np.int8)[codes]
    for words in (own for own in whole.columns if numbers and roles.holds(own, {}) == roles.Holds.CLASSES):
        spelled = {
            key(cell): STANCE.read_word(word) for cell, word in zip(columns["stance"].sample, words.sample, strict=True)
        }
        if (
            spelled != numbers
            and INVALID not in spelled.values()
            and roles.mirrors(words, columns["stance"])
            and not says_predicted(words.name)
        ):
            raise StanceEvalError(
                f"{whole.name}: {words} spells its numbers out otherwise. "
                f"Pass {as_options(keyword.gold_labels, spelled, STANCE)}."
            )

    unwanted, notes = np.zeros(len(whole), bool), []
    for reason, mask in (marked | {f"with a label mapped to {SKIP}": stance == SKIPPED}).items():
        notes += [f"left out {count:,} {reason}"] if (count := int((mask & ~unwanted).sum())) else []
        unwanted |= mask
    if (blank := (stance == BLANK) & ~unwanted).any():
        raise StanceEvalError(
            f"{whole.place(int(blank.argmax()))}: the stance is empty. Pass {keyword.gold_labels({'': 'neutral'})} "
            f"if pandas has turned None into blanks, or {keyword.gold_labels({'': SKIP})} to leave such rows out."
        )
    if {cell.casefold() for cell in cells} == {"unknown"}:
        raise StanceEvalError(f"{whole.name} has no labels: every stance is {cells[0]!r}, as in a blind test file.")
    if unwanted.all():
        raise StanceEvalError(f"{whole.name} has no rows to score: {', '.join(notes)}.")
    used = {role: [column] for role, column in columns.items() if role not in ("sentiment", "text")}
    account = account_of(
        whole, used, {"stance": described(cells, classes, STANCE)}, notes, [*markers, *columns.values()]
    )

    names = [Path(file).name for file in parts_of(source) if isinstance(file, str | Path)]
    if each is not None:
        if each not in ("fold", "target") or len(parts) < 2:
            raise StanceEvalError(f"{keyword.each} takes fold or target, and needs several gold files.")
        labels = names if len(set(names)) == len(parts) else [f"{part.name} ({at})" for at, part in enumerate(parts)]
        columns[each] = Column(each, -1, np.repeat(labels, list(map(len, parts))).tolist)
        account.columns[each] = "the files' names"
    two_class = not ((stance == NEUTRAL) & ~unwanted).any()
    sizes = list(map(len, parts))
    gold = Gold("+".join(names) or "in memory", whole, columns, stance, sizes, two_class, account, numbers, restated)
    if not unwanted.any():
        return gold
    kept = np.flatnonzero(~unwanted)
    return replace(gold.subset(kept), kept=kept, whole=whole, subset_of=None)


def _find_columns(table: Table, reading: Reading, meanings: Meanings, markers: list[Column]) -> dict[str, Column]:
    found = {"id": roles.find(table, "id", reading.id_column, keyword.gold_id_column, ())}
    found["stance"] = roles.find_gold(
        table, reading.stance_column, keyword.gold_column, meanings, [found["id"], *markers]
    )
    predicted = [column for column in table.columns if says_predicted(column.name)]
    for role in ("sentiment", "target", "fold", "group", "text"):
        best = roles.best_named(table, role, [*found.values(), *predicted], Fit.WORD if role == "text" else Fit.DRESSED)
        if len(best) > 1 and role not in ("sentiment", "text"):
            raise StanceEvalError(
                f"{table.name}: {' and '.join(map(str, best))} could each be the {role} column. Leave out all but one, "
                f"as with {keyword.ignore_columns(best[-1].as_option)}."
            )
        found[role] = best[0] if len(best) == 1 or (best and role == "text") else None
    found |= {
        role: column
        for role, column in unnamed_roles(table, [found["stance"]]).items()
        if role != "id" or reading.id_column is None
    }
    return {role: column for role, column in found.items() if column}


def _meanings(
    name: str, cells: list[str], own: Meanings, for_predictions: Meanings
) -> tuple[Meanings, Meanings, tuple[int, ...] | None]:
    """What the gold's values mean, and `Gold.numbers` and `Gold.restated`.

    The predictions' mapping reaches only values that mean nothing without it.
    """
    found = numbers_in(cells)
    is_binary = found == {"0", "1"} and len(found) == len(set(cells) - {""})
    has_meaning = found <= USUAL.keys() and not is_binary
    stated = own or {
        value: label
        for value, label in for_predictions.items()
        if STANCE.read_word(value) == INVALID and value and not (has_meaning and value in USUAL)
    }
    if is_binary and not found & stated.keys():
        raise StanceEvalError(
            f"{name} has only the labels 0 and 1, which would mean neutral and against here. Say what they mean, as in "
            f"{as_options(keyword.labels, TWO_SCORES, STANCE)}; {keyword.gold_labels} does so for the gold alone."
        )
    meanings = completed(stated, cells, USUAL, STANCE, name, keyword.gold_labels)
    numbers = {value: USUAL[value] for value in found & USUAL.keys() if not found & stated.keys()}
    restated = tuple(for_predictions.get(value, label) for value, label in USUAL.items())
    if not numbers.keys() & for_predictions.keys():
        return meanings, numbers, None
    return meanings, {}, restated if any(restated[label] != label for label in numbers.values()) else None
