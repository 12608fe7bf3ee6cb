"""A user's own corpus, from a file or from data in memory."""

from dataclasses import replace

import numpy as np
import pandas as pd

from metric_script.labels import INVALID, NEUTRAL, SENTIMENT, STANCE, Labels

from ..advice import Option, keyword
from ..errors import StanceEvalError
from ..files import roles
from ..files.account import account_of
from ..files.classes import BLANK, SKIP, SKIPPED, Meanings, class_of, described, refuse_unknown, sentiment_gaps, stated
from ..files.formats import read_table
from ..files.header import Wanted
from ..files.ids import read_ids
from ..files.limits import TEXT
from ..files.names import Fit, fit, says_predicted
from ..files.table import Column, Table, as_number, squash
from ..recipe import OwnCorpus
from .placeholders import is_placeholder
from .rows import SPLITS
from .spec import NO_SENTIMENT, Corpus

OPTIONS = {STANCE.task: keyword.labels, SENTIMENT.task: keyword.sentiment_labels}


def read(own: OwnCorpus) -> Corpus:
    table = read_table(own.data, Wanted(own.columns.values(), own.encoding, own.sheets, exact_text=True))
    meanings = {
        STANCE.task: stated(own.labels, STANCE, keyword.labels),
        SENTIMENT.task: stated(own.sentiment_labels, SENTIMENT, keyword.sentiment_labels),
    }
    marked, markers = roles.left_out(table)
    found = _find_columns(table, own, meanings[STANCE.task], markers)
    rows = pd.DataFrame({"target": own.target or ""} | {role: column.text for role, column in found.items()})
    rows["sentiment"], mappings = NO_SENTIMENT, {}
    for labels in (labels for labels in (STANCE, SENTIMENT) if labels.task in found):
        rows[labels.task], mappings[labels.task] = _classes(table, found[labels.task], labels, meanings[labels.task])
    rows["sentiment"] = rows["sentiment"].clip(NO_SENTIMENT)

    dropped = {}
    unwanted = marked | {
        "without a label": rows["stance"].to_numpy() == BLANK,
        f"with a label mapped to {SKIP}": rows["stance"].to_numpy() == SKIPPED,
        "without text": rows["text"].to_numpy() == "",
        "with a placeholder, such as [deleted], for text": np.array(list(map(is_placeholder, rows["text"]))),
    }
    for reason, mask in unwanted.items():
        dropped[reason] = int(mask[rows.index].sum())
        rows = rows[~mask[rows.index]]
    if rows.empty:
        raise StanceEvalError(f"{table.name} has no row with both a text and a label.")
    kept = rows.index.to_numpy()
    rows["id"] = (
        read_ids(table.take(kept), found["id"].take(kept), keyword.id_column) if "id" in found else kept.astype(str)
    )
    if "target" in found and (empty := rows["target"] == "").any():
        raise StanceEvalError(
            f"{table.place(empty.idxmax())}: the target is empty. Fill it in, or pass {keyword.target_column('')}."
        )
    TEXT.check((lengths := rows["text"].str.len()).max(), table.place(lengths.idxmax()))
    if "split" in rows:
        rows["split"] = _splits(table, rows["split"])
    unique = _unique_ids(table, rows)
    dropped["repeating an earlier row, ID included"] = len(rows) - len(unique)

    notes = _notes(unique, found, own, dropped["without a label"])
    account = account_of(table, {role: [column] for role, column in found.items()}, mappings, notes, markers)
    account = replace(account, source=own.path.name if own.path else table.name)  # a push would publish a path
    return Corpus(unique.reset_index(drop=True), account, {why: count for why, count in dropped.items() if count})


def _find_columns(table: Table, own: OwnCorpus, meanings: Meanings, markers: list[Column]) -> dict[str, Column]:
    found = {role: roles.chosen(table, name, Option(f"{role}_column")) for role, name in own.columns.items()}

    def taken() -> list[Column | None]:
        return [*found.values(), *markers, *(column for column in table.columns if says_predicted(column.name))]

    def guess(role: str, least: Fit) -> Column | None:
        column = roles.find(table, role, None, Option(f"{role}_column"), taken(), least)
        if column and role != "sentiment" and roles.holds_lists(column):
            raise StanceEvalError(
                f"{table.name}: {column} holds lists, such as {column.sample[0][:40]}, so it is not taken for the "
                f"{role}. {table.listing()} Name the {role} column with {Option(f'{role}_column')('COLUMN')}."
            )
        return column

    if not (found.get("text") or found.setdefault("text", guess("text", Fit.WORD))):
        raise roles.lacking(table, "text", keyword.text_column)
    found["stance"] = found.get("stance") or roles.find_gold(table, None, keyword.stance_column, meanings, taken())
    for role in ("id", "target", "sentiment", "split"):
        if role not in found and not (role == "target" and own.target):
            found[role] = guess(role, Fit.DRESSED)
    if "split" not in own.columns and not found["split"]:  # under any name
        splits = [c for c in table.columns if {SPLITS.get(squash(cell)) for cell in c.sample} in _SPLIT_SETS]
        found["split"] = splits[0] if len(splits) == 1 else None
    if "text" not in own.columns:
        _check_text(table, found["text"], taken())
    if "target" not in own.columns and not own.target:
        _check_target(table, found)
    return {role: column for role, column in found.items() if column}


_SPLIT_SETS = ({"train", "test"}, {"train", "validation"}, {"train", "validation", "test"})


def _check_text(table: Table, text: Column | None, taken: list[Column | None]) -> None:
    """A guess at the text must not be a remark, another post's text, or the part of it before a comma."""
    assert text
    free = [own for own in table.columns if own not in taken]
    is_weak = fit(text.name, "text") < Fit.USUAL or squash(text.name or "") == "comment"
    if is_weak and (rivals := [own for own in free if roles.is_writing(own) and not fit(own.name, "target")]):
        raise roles.competing(table, [text, *rivals], "text", keyword.text_column)
    for spill in (own for own in free if own.position == text.position + 1 and (own.name == "" or own.fault)):
        if (row := next((row for row, cell in enumerate(spill.values) if cell), None)) is not None:
            raise StanceEvalError(
                f"{table.place(row)}: the text may go on in {spill}, which only some rows fill. Put it in double "
                f"quotes, or pass {keyword.text_column(text.as_option)} if it is whole."
            )


def _check_target(table: Table, found: dict[str, Column | None]) -> None:
    """Models read the target, so it must be neither missed nor the label under another name."""
    target, stance = found["target"], found["stance"]
    if target is None:
        for column in table.columns:
            if column not in found.values() and fit(column.name, "target") and len({*column.sample}) > 1:
                raise StanceEvalError(
                    f"{table.name}: {column} may hold the targets. Pass {keyword.target_column(column.as_option)} if "
                    f"it does, or {keyword.target_column('')} if not."
                )
        return
    cells = {*target.sample}
    like_labels = len(cells) > 1 and all(as_number(cell) is not None or STANCE.read(cell) != INVALID for cell in cells)
    if stance and like_labels and roles.mirrors(target, stance):
        raise StanceEvalError(f"{table.name}: {target} holds the labels again. Pass {keyword.target_column('')}.")


def _classes(table: Table, column: Column, labels: Labels, meanings: Meanings) -> tuple[np.ndarray, dict[str, str]]:
    codes, cells = column.factorized
    classes = [class_of(cell, labels, meanings) for cell in cells]
    if labels is SENTIMENT:
        classes = np.where(sentiment_gaps(cells, meanings), BLANK, classes).tolist()
    other_way = (
        f"The class {SKIP} leaves rows out." if labels is STANCE else f"{keyword.sentiment_column('')} ignores them."
    )
    refuse_unknown(table, codes, cells, classes, labels, OPTIONS[labels.task], other_way)
    return np.array(classes, np.int8)[codes], described(cells, classes, labels)


def _notes(rows: pd.DataFrame, found: dict[str, Column], own: OwnCorpus, unlabelled: int) -> list[str]:
    notes = [] if "id" in found else ["rows are numbered from 0"]
    if "target" in found:
        notes.append(f"targets: {rows['target'].nunique():,}")
    else:
        notes.append(f"the target is {own.target!r}" if own.target else "there is no target")
    if unlabelled and not (rows["stance"] == NEUTRAL).any():
        notes.append('no row is neutral: if pandas has turned "None" into blanks, map the empty label to neutral')
    return notes


def _splits(table: Table, cells: pd.Series) -> pd.Series:
    splits = cells.map({cell: SPLITS.get(squash(cell)) for cell in cells.unique()})
    advice = f"Pass {keyword.split_column('')} to get five folds instead."
    if splits.isna().any():
        row = splits.isna().idxmax()
        raise StanceEvalError(f"{table.place(row)}: {cells[row]!r:.40} is not train, validation or test. {advice}")
    if (splits == "train").all() or (splits != "train").all():
        raise StanceEvalError(f"{table.name}: the split column needs both training and held-out rows. {advice}")
    return splits


def _unique_ids(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Drop copies, such as earlier oversampling left, and qualify an ID that stands under several targets."""
    held_out_first = rows.sort_values("split", key=lambda s: s == "train", kind="stable") if "split" in rows else rows
    rows = held_out_first.drop_duplicates(["id", "target", "text", "stance"]).sort_index()
    if (clash := rows.duplicated(["id", "target"])).any():
        row = clash.idxmax()
        raise StanceEvalError(
            f"{table.place(row)}: the ID {rows['id'][row]!r:.40} was used before, for another text or label. "
            f"Name another column with {keyword.id_column}, or pass {keyword.id_column('')} to number the rows."
        )
    return rows if rows["id"].is_unique else rows.assign(id=rows["id"] + "/" + rows["target"])
