"""Look gold rows up among the predictions by a key: an ID, or a text."""

import html
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import repeat

import numpy as np

from dataset_script.files.ids import whole
from dataset_script.files.table import Column

_NOISE = re.compile(r"https?://\S+|@\w+|#semst\b|^rt\b|[^\w@#]+|[@#_]")


def text_key(text: str) -> str:
    """The same after the usual cleaning: links, handles, case and punctuation do not count."""
    return _NOISE.sub("", html.unescape(text).casefold()) or text


def look_up(keys: Sequence[Hashable], wanted: Sequence[Hashable]) -> np.ndarray:
    """For each wanted key, the row that has it, or -1. The second time that one is wanted, it is its second row."""
    row_of = dict(zip(keys, range(len(keys)), strict=True))
    rows = np.fromiter(map(row_of.get, wanted, repeat(-1)), np.intp, len(wanted))
    if len(row_of) == len(keys) and np.bincount(rows + 1)[1:].max(initial=0) <= 1:
        return rows
    return look_up(_counted(keys), _counted(wanted))


def _counted(keys: Sequence[Hashable]) -> list[Hashable]:
    seen: Counter[Hashable] = Counter()
    counted: list[Hashable] = []
    for key in keys:
        counted.append((key, seen[key]))
        seen[key] += 1
    return counted


def look_up_quickly(keys: Column, wanted: Column) -> np.ndarray | None:
    """The rows, if both hold the very same keys once each, and in a form that need not pass through Python."""
    with suppress(ValueError, TypeError):  # numbers sort in a third of the time that strings hash
        own, gold = (_integers(column) for column in (keys, wanted))
        order, gold_order = np.argsort(own), np.argsort(gold)
        if np.array_equal(ordered := own[order], gold[gold_order]) and np.diff(ordered).all():
            rows = np.empty_like(order)
            rows[gold_order] = order
            return rows
    if hasattr(keys.values, "cast") and hasattr(wanted.values, "cast") and len(keys.values) == len(wanted.values):
        import pyarrow.compute as pc

        if not (found := pc.index_in(wanted.values, keys.values)).null_count:
            places = np.from_dlpack(found.combine_chunks()).astype(np.intp)
            return places if np.bincount(places).max() == 1 else None
    return None


def _integers(column: Column) -> np.ndarray:
    values = column.values
    if hasattr(values, "cast"):
        return np.from_dlpack(values.cast("int64").combine_chunks())
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        return values
    raise TypeError


def bare(keys: list[str]) -> list[str]:
    """The numbers, where all keys wrap one in the same words, as in request-17 or 17.txt."""
    if not (parts := re.fullmatch(r"(.*\D)?\d+(\D*)", keys[0])) or keys[0].isdecimal():
        return keys
    numbers = [key.removeprefix(parts[1] or "").removesuffix(parts[2]) for key in keys]
    return numbers if all(map(str.isdecimal, numbers)) else keys


def counts_up(column: Column) -> bool:
    """Whether it runs through the row numbers in order, bare or wrapped."""
    numbers = row_numbers(column, len(column.values))
    return numbers is not None and bool((np.diff(numbers) == 1).all())


def row_numbers(column: Column, rows: int) -> np.ndarray | None:
    """Its cells, if they are different numbers that could each be one of so many rows', counted from 0 or from 1."""
    if not all(cell.isdecimal() and len(cell) < 10 and int(cell) <= rows for cell in bare(whole(column.sample))):
        return None
    wrapped = not whole(column.sample[:1])[0].isdecimal()
    numbers = (replace(column, load=lambda: bare(column.text)) if wrapped else column).numbers()
    fit = (
        numbers.min() >= 0 and numbers.max() <= rows - (numbers.min() == 0) and len(np.unique(numbers)) == len(numbers)
    )
    return numbers.astype(int) if fit else None
