"""One system's predictions, as classes in the order of the gold's rows."""

from dataclasses import dataclass, replace

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.account import Account, account_of
from dataset_script.files.ids import whole
from dataset_script.files.names import Fit, fit, says_gold, says_predicted
from dataset_script.files.table import Column, Table, as_numbers

from .candidates import Candidate, choose, find_candidates, unnamed_roles
from .classes import Answer, gold_sentiment, read_sentiment, read_stance
from .gold import Gold
from .matching import Match, Sides, match_rows
from .matching.keys import look_up
from .orders import check_gold_copies, check_order, check_sentiment_order, looks_like_gold
from .reading import Reading, Source, read_tables, sizes_without

COPIED = 20  # rows, from which a sentiment column without one mistake is the gold's own


@dataclass(frozen=True)
class Predictions:
    """Each array has an entry for every gold row."""

    covered: np.ndarray
    stance: np.ndarray
    sentiment: tuple[np.ndarray, np.ndarray] | None  # predicted and gold
    answers: list[Answer] | None
    account: Account
    matching: str


def read_predictions(source: Source, gold: Gold, reading: Reading, subset: bool) -> Predictions:
    table, parts = read_tables(source, reading, reading.system or "the predictions", "--sheet")
    table, sizes = _without_copies(table, parts, gold, reading)
    ids = roles.find(table, "id", reading.id_column, reading.option("--id-column"), ())
    sentiment = roles.chosen(table, reading.sentiment_column or "", reading.option("--sentiment-column"))
    is_gold_file = not {*table.origins}.isdisjoint(gold.table.origins)
    its_gold = [own for own in table.columns if is_gold_file and _same(own, gold.columns["stance"])]
    if its_gold and (its_gold[0] in table.named(reading.stance_column or "") or not _others(table, reading, its_gold)):
        raise StanceEvalError(
            f"The predictions and the gold are the same column ({its_gold[0]}) of {table.name}. {table.listing()} "
            "Name two different ones with --stance-column and --gold-column."
        )
    candidates = find_candidates(table, reading, [ids, sentiment, *its_gold])
    labels = [column for candidate in candidates for column in candidate.columns]
    unnamed = unnamed_roles(table, [*labels, *its_gold])
    ids = unnamed.get("id") if reading.id_column is None and not ids else ids

    if is_gold_file and len(table) == len(gold) and table.origins == gold.table.origins:
        found = Match(np.arange(len(gold)), "by position, as both are in one table", {})
    else:
        found = match_rows(Sides(table, sizes, ids, labels, gold, reading, subset))
    covered = found.rows >= 0
    rows, truth = (found.rows, gold.stance) if covered.all() else (found.rows[covered], gold.stance[covered])
    free = [own for own in table.columns if own not in (ids, sentiment, *its_gold, *found.columns.values())]
    chosen = choose(candidates, free, reading, lambda own: looks_like_gold(own, rows, truth))
    read = read_stance(chosen, gold, reading)
    copies = [own for own in free if own not in chosen.columns and _is_named_as_gold(own)]
    check_gold_copies(copies, table, found, truth, read, reading)
    check_order(read, read.values[rows], truth, gold, reading, table.name)

    used = {role: [column] for role, column in found.columns.items()} | {"stance": list(chosen.columns)}
    mappings, notes = {"stance": read.mapping}, read.notes
    is_perfect = np.array_equal(read.values[rows], truth)
    notes += ["every prediction equals the gold"] if is_perfect else []
    both = None
    if reading.sentiment_column is None:
        sentiment = unnamed.get("sentiment") or _find_sentiment(table, chosen, reading, is_gold_file)
    if sentiment and (references := gold_sentiment(gold, reading)) is not None:
        said = read_sentiment(table, sentiment, reading)
        is_copy = np.array_equal(said.values[rows], references[covered]) and len(rows) >= COPIED and not is_perfect
        if is_copy and not reading.sentiment_column and not says_predicted(sentiment.name):
            notes += [f"{sentiment} equals the gold's sentiment on every row, so it is not taken for a prediction"]
        else:
            check_sentiment_order(said, said.values[rows], references[covered], reading, table.name)
            both, used["sentiment"], mappings["sentiment"] = (
                (said.values[found.rows], references),
                [sentiment],
                said.mapping,
            )
    answers = read.answers and [read.answers[code] for code in chosen.factorized[0][found.rows].tolist()]
    account = account_of(table, used, mappings, notes)
    return Predictions(covered, read.values[found.rows], both, answers, account, found.how)


def _same(own: Column, gold: Column) -> bool:
    return own.name == gold.name and (bool(own.name) or own.position == gold.position)


def _others(table: Table, reading: Reading, its_gold: list[Column]) -> bool:
    """Whether a table that is also the gold has anything else that could be the predictions."""
    try:
        return any(
            own.holds or own.scored or reading.stance_column for own in find_candidates(table, reading, its_gold)
        )
    except StanceEvalError:
        if reading.stance_column:
            raise
        return False


def _is_named_as_gold(column: Column) -> bool:
    named = says_gold(column.name) or (fit(column.name, "stance") >= Fit.USUAL and not says_predicted(column.name))
    return named and not fit(column.name, "sentiment") and roles.holds(column, {}) >= roles.Holds.FEW_VALUES


def _find_sentiment(table: Table, stance: Candidate, reading: Reading, is_gold_file: bool) -> Column | None:
    """Beside a column that is marked as predicted, or beside the gold's stance, plain "sentiment" is the gold's."""
    columns = [own for own in table.columns if own not in stance.columns and fit(own.name, "sentiment")]
    columns = [own for own in columns if not says_gold(own.name) and any(own.sample)]
    columns = [own for own in columns if not any(value % 1 for cell in own.sample for value in as_numbers(cell))]
    marked = [own for own in columns if says_predicted(own.name)]
    if not marked and fit(stance.name, "stance") >= Fit.USUAL and not is_gold_file:
        marked = [own for own in columns if fit(own.name, "sentiment") >= Fit.USUAL]
    if len(marked) > 1:
        raise roles.competing(table, marked, "sentiment", reading.option("--sentiment-column"))
    return marked[0] if marked else None


def _without_copies(table: Table, parts: list[Table], gold: Gold, reading: Reading) -> tuple[Table, list[int]]:
    """Less the rows that it marks as oversampled copies, or that the gold leaves out."""
    keep = np.ones(len(table), bool)
    if gold.whole and gold.kept is not None and len(table) == len(gold.whole):
        ids = roles.find(table, "id", reading.id_column, reading.option("--id-column"), ())
        if ids and gold.ids and {*gold.ids} <= {*(keys := whole(ids.text))}:
            keep = np.isin(np.arange(len(table)), look_up(keys, gold.ids))
        else:
            keep = np.isin(np.arange(len(table)), gold.kept)
    elif (copies := roles.left_out(table)[0].get(roles.COPIES)) is not None:
        keep = ~copies
    if keep.all():
        return table, list(map(len, parts))
    kept = np.flatnonzero(keep)
    note = f"left out {len(table) - len(kept):,} oversampled copies or rows that the gold leaves out"
    return replace(table.take(kept), notes=(*table.notes, note)), sizes_without(parts, kept)
