"""Pipelines list each row's labels beside their scores, best first, so a score's place does not tell its class."""

import re
from dataclasses import replace

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.table import Column, Table, as_numbers


def with_best_labels(table: Table) -> Table:
    """With each column of such lists cut down to the label that scores highest, and without the scores."""
    lists = [own for own in table.columns if own.sample[0].startswith("[")]
    for scores in (own for own in lists if len(as_numbers(own.sample[0])) > 1):
        for labels in (own for own in lists if not as_numbers(own.sample[0])):
            if len(found := {frozenset(_items(cell)) for cell in labels.sample}) == 1 and len(*found) == len(
                as_numbers(scores.sample[0])
            ):
                best = replace(labels, load=lambda: _best(table, labels, scores))  # noqa: B023 - the loop ends here
                columns = [best if own is labels else own for own in table.columns if own is not scores]
                return replace(
                    table, columns=columns, notes=(*table.notes, f"of {labels}, the highest in {scores} is taken")
                )
    return table


def _items(cell: str) -> list[str]:
    return re.findall(r"['\"]([^'\"]*)['\"]", cell) or [item.strip() for item in cell.strip("[]").split(",")]


def _best(table: Table, labels: Column, scores: Column) -> list[str]:
    items, numbers = list(map(_items, labels.text)), scores.numbers()
    if (broken := np.isnan(numbers).any(axis=1) | (np.array(list(map(len, items))) != numbers.shape[1])).any():
        raise StanceEvalError(f"{table.place(int(broken.argmax()))}: {labels} and {scores} differ in length.")
    return [row[at] for row, at in zip(items, numbers.argmax(axis=1).tolist(), strict=True)]
