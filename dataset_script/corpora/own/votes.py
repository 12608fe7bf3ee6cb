"""Make one item of several annotators' labels, be they in a row each or in a column each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from metric_script.labels import STANCE

from ...advice import keyword
from ...errors import StanceEvalError
from ...files.classes import BLANK
from ...files.table import Column, Table
from ..agreement import Agreement, agreement

TIED = -3  # beside the classes, BLANK and SKIPPED
CONFLICTS = 0.02  # the share of texts with several labels, from which the rows are taken for votes
FEWEST_CONFLICTS = 5
OVERRULED = 0.1  # the share of unanimous items, from which a settled label that differs is doubted


class Vote(NamedTuple):
    row: int
    annotator: str  # "" if the table does not say
    label: int


class Items(NamedTuple):
    rows: pd.DataFrame  # one for each, under the index of its first row, with `votes` and perhaps `annotators`
    agreement: Agreement | None
    counted: dict[str, int]
    overruled: pd.Series  # for each item with unanimous votes and a settled label, whether the two differ
    wavering: int  # votes of annotators who gave one item two labels


def listed_votes(column: Column) -> tuple[np.ndarray, Column]:
    """A cell may hold a list of votes. Here each has a row of its own, and that of the table beside it."""
    lists = [cell[1:-1].split(",") if cell[:1] + cell[-1:] == "[]" else [cell] for cell in column.text]
    cells = [cell.strip("'\" ") for own in lists for cell in own]
    return np.arange(len(lists)).repeat(list(map(len, lists))), replace(column, load=lambda: cells)


def item_of_rows(rows: pd.DataFrame) -> pd.Series:
    """Each row's item, as its first row. IDs that never repeat are those of the votes, and not of the items."""
    keys = pd.DataFrame({"target": rows["target"], "text": [" ".join(text.split()) for text in rows["text"]]})
    if "id" in rows and keys.assign(id=rows["id"]).duplicated().any():
        keys["id"] = rows["id"]
    return rows.index.to_series().groupby([keys[name] for name in keys], sort=False).transform("first")


def gather(rows: pd.DataFrame, item: pd.Series, votes: Iterable[Vote], further: Sequence[str]) -> Items:
    """An item's stance is the settled one if it has any, or else that with most votes."""
    item_of, cast, counted = item.to_dict(), defaultdict(list), Counter[str]()
    for vote in (vote for vote in votes if vote.row in item_of and vote.label != BLANK):
        cast[item_of[vote.row]].append(vote)
    items = rows.loc[item.unique()].copy()
    ballots = [_once_each(cast[first], counted) for first in items.index]
    unanimous = pd.Series([_unanimous([vote.label for vote in own]) for own in ballots], items.index)
    wavering = sum(len(own) for own in map(_wavering, cast.values()))
    settled = _majorities(rows["stance"], item)
    items["stance"] = settled.where(settled != BLANK, [_majority(vote.label for vote in own) for own in ballots])
    items["sentiment"] = _majorities(rows["sentiment"], item).clip(BLANK)
    if (settled != BLANK).any():
        counted["items with no settled label, which their votes decide"] = int(
            ((settled == BLANK) & (items["stance"] >= 0)).sum()
        )

    ballots = [[vote for vote in own if vote.label >= 0] for own in ballots]
    items["votes"] = pd.Series([[STANCE.names[vote.label] for vote in own] for own in ballots], items.index)
    if any(vote.annotator for own in ballots for vote in own):
        items["annotators"] = pd.Series([[vote.annotator for vote in own] for own in ballots], items.index)
    if "split" in rows:  # an item with a vote in the test is a test item
        items["split"] = (
            rows["split"]
            .where(rows["split"] != "train")
            .astype("string")
            .groupby(item)
            .min()
            .fillna("train")
            .astype(str)
        )
    for name in (name for name in further if (rows[name] != rows[name][item].to_numpy()).any()):
        items[name] = rows[name].groupby(item).agg(list)
    counted["votes"] = sum(map(len, ballots))
    return Items(
        items,
        agreement(items["votes"]),
        dict(+counted),
        (settled != unanimous)[(settled >= 0) & (unanimous >= 0)],
        wavering,
    )


def _once_each(votes: list[Vote], counted: Counter[str]) -> list[Vote]:
    """An annotator has one vote on an item, and none if they gave it two labels."""
    void = _wavering(votes)
    once = {vote.annotator or at: vote for at, vote in enumerate(votes) if vote not in void}
    counted["votes left out, as their annotator labelled the item again"] += len(votes) - len(once)
    return list(once.values())


def _wavering(votes: list[Vote]) -> set[Vote]:
    labels = Counter(annotator for annotator, _ in {vote[1:] for vote in votes})
    return {vote for vote in votes if vote.annotator and labels[vote.annotator] > 1}


def _unanimous(labels: list[int]) -> int:
    return labels[0] if len(labels) > 1 and len({*labels}) == 1 else BLANK


def _majority(labels: Iterable[int]) -> int:
    ranked = Counter(labels).most_common(2)
    return BLANK if not ranked else TIED if len(ranked) > 1 and ranked[0][1] == ranked[1][1] else ranked[0][0]


def _majorities(labels: pd.Series, item: pd.Series) -> pd.Series:
    given: dict[int, list[int]] = {first: [] for first in item.tolist()}
    for first, label in zip(item.tolist(), labels.tolist(), strict=True):
        given[first] += [label] * (label != BLANK)
    return pd.Series({first: _majority(own) for first, own in given.items()})


def refuse_a_flag(table: Table, items: Items, settled: Column) -> None:
    """A column called consensus may only say whether there was one."""
    if (count := items.overruled.sum()) >= max(3, OVERRULED * len(items.overruled)):
        raise StanceEvalError(
            f"{table.place(items.overruled.idxmax())}: {settled} goes against unanimous votes, here and on "
            f"{count - 1:,} more items. Pass {keyword.stance_column(settled.as_option)} if it is the settled label, "
            f"or {keyword.stance_column('')} to let the votes decide."
        )


def refuse_unnamed_targets(table: Table, items: Items) -> None:
    if items.wavering >= max(FEWEST_CONFLICTS, 2 * CONFLICTS * items.counted.get("votes", 0)):
        raise StanceEvalError(
            f"{table.name}: in {items.wavering:,} rows, an annotator gives one text two labels. If those are on "
            f"different targets, pass {keyword.target_column('COLUMN')}; if not, {keyword.target_column('')}, and they "
            f"are left out. {table.listing()}"
        )


def refuse_unnamed_votes(table: Table, rows: pd.DataFrame, stance: Column, others: Iterable[Column]) -> None:
    """Many texts with several labels are votes, or else a corpus whose gold contradicts itself."""
    text = rows.groupby(["target", "text"], sort=False).ngroup()
    conflicts = rows["stance"].groupby(text).nunique() > 1
    if conflicts.sum() < max(FEWEST_CONFLICTS, CONFLICTS * len(conflicts)):
        return

    def names_annotators(column: Column) -> bool:
        codes, names = column.factorized
        return 5 * len(names) < len(rows) and not (text * len(names) + codes[rows.index]).duplicated().any()

    who = list(filter(names_annotators, others))
    as_votes = keyword.annotator_column(who[0].as_option) if who else keyword.vote_columns([stance.as_option])
    raise StanceEvalError(
        f"{table.place(text.map(conflicts).idxmax())}: this text and {conflicts.sum() - 1:,} more stand in several "
        f"rows with different labels. If those are annotators' votes, pass {as_votes}; if they are on different "
        f"targets, {keyword.target_column('COLUMN')}; and to keep each row as it is, {keyword.annotator_column('')}."
    )
