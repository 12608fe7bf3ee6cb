"""A user's own corpus, from a file, a DataFrame or a Dataset."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from metric_script.labels import SENTIMENT, STANCE, Labels

from ..corpus import NO_SENTIMENT, About, Corpus
from ..errors import StanceEvalError
from ..reading.classes import BLANK, SKIP, SKIPPED, read_classes
from ..reading.formats import read_table
from ..reading.limits import TEXT
from ..reading.table import USUAL_NAMES, Table, squash
from ..recipe import OwnCorpus

SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"} | dict.fromkeys(
    ("validation", "valid", "val", "dev", "development"), "validation"
)


def read(own: OwnCorpus, name: str, encoding: str | None = None) -> Corpus:
    table = read_table(own.data, [*USUAL_NAMES["text"], *USUAL_NAMES["stance"], *own.columns.values()], encoding)
    found = {role: table.find(role, own.columns.get(role), required=True) for role in ("text", "stance")}
    for role in ("id", "target", "sentiment", "split"):
        found[role] = table.find(role, own.columns.get(role), taken=found.values())
    columns = {role: table.column(position) for role, position in found.items() if position is not None}

    rows = pd.DataFrame({"id": np.arange(len(table)).astype(str), "target": name} | columns)
    rows["stance"] = _classes(table, columns["stance"], STANCE, own.labels, "--label")
    sentiments = columns.get("sentiment", [""] * len(table))
    sentiment = _classes(table, sentiments, SENTIMENT, own.sentiment_labels, "--sentiment-label")
    rows["sentiment"] = sentiment.clip(NO_SENTIMENT)

    dropped = {}
    for reason, unwanted in {
        "without a label": rows["stance"] == BLANK,
        f"with a label mapped to {SKIP}": rows["stance"] == SKIPPED,
        "without text": rows["text"] == "",
    }.items():
        dropped[reason] = int(unwanted[rows.index].sum())
        rows = rows[~unwanted[rows.index]]
    if rows.empty:
        raise StanceEvalError(f"{table.name} has no row with both a text and a label.")
    _check_cells(table, rows)
    if "split" in rows:
        rows["split"] = _splits(table, rows["split"])
    unique = _unique_ids(table, rows)
    dropped["repeating an earlier row, ID included"] = len(rows) - len(unique)

    about = About(
        summary="A corpus supplied by whoever built this dataset.",
        stance_by="As in the supplied data.",
        sentiment_by="As in the supplied data." if (unique["sentiment"] != NO_SENTIMENT).any() else "",
        terms="Those of the supplied data, which are not recorded here.",
        flaws=("The embedding model, the stop words and the sentiment lexicons are English ones.",),
    )
    return Corpus(unique.reset_index(drop=True), about, {reason: count for reason, count in dropped.items() if count})


def _classes(table: Table, cells: list[str], labels: Labels, given: Mapping[str, str], option: str) -> np.ndarray:
    try:
        return read_classes(table, cells, labels, given, option)
    except StanceEvalError as error:
        other_way = (
            f"VALUE={SKIP} leaves rows out." if labels is STANCE else '--sentiment-column "" ignores the column.'
        )
        raise StanceEvalError(f"{error} {other_way}") from None


def _check_cells(table: Table, rows: pd.DataFrame) -> None:
    for role, called in (("id", "ID"), ("target", "target")):
        if (empty := rows[role] == "").any():
            raise StanceEvalError(f"{table.place(empty.idxmax())}: the {called} is empty.")
    lengths = rows["text"].str.len()
    TEXT.check(lengths.max(), table.place(lengths.idxmax()))
    table.check_ids(rows["id"].tolist(), rows.index)


def _splits(table: Table, cells: pd.Series) -> pd.Series:
    splits = cells.map({cell: SPLITS.get(squash(cell)) for cell in cells.unique()})
    advice = 'Pass --split-column "" to get five folds instead.'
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
            'Name another column with --id-column, or pass --id-column "" to number the rows.'
        )
    return rows if rows["id"].is_unique else rows.assign(id=rows["id"] + "/" + rows["target"])
