"""Every score, in percent, as a function of count tables.

A table's cells are integers, or arrays with one entry per resample; the same arithmetic serves both.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from .counts import WHOLE, Counts, Tables

Scores = dict[str, Any]
Scorer = Callable[[Any], Scores]

PER_TARGET = ("accuracy", "f1", "f1_favor_against")


def _percent(part: Any, whole: Any) -> Any:
    return 100 * part / (whole + (whole == 0))  # a zero denominator gives 0


def stance_scores(table: Any, two_class: bool = False, lenient: bool = False) -> Scores:
    # The first letter is the gold class and the second the predicted one: neutral, against, favor, invalid.
    nn, na, nf, nx, an, aa, af, ax, fn, fa, ff, fx = table.tolist() if table.ndim == 1 else table
    gold_n, gold_a, gold_f = nn + na + nf + nx, an + aa + af + ax, fn + fa + ff + fx
    said_n, said_a, said_f = nn + an + fn, na + aa + fa, nf + af + ff
    rows = gold_n + gold_a + gold_f
    neutral = _percent(2 * nn, gold_n + said_n)
    against = _percent(2 * aa, gold_a + said_a)
    favor = _percent(2 * ff, gold_f + said_f)
    favor_against = (favor + against) / 2
    scores = {
        "accuracy": _percent(nn + aa + ff, rows),
        "f1": favor_against if two_class else (favor + against + neutral) / 3,
        "f1_favor_against": favor_against,
        "f1_favor": favor,
        "f1_against": against,
        "f1_neutral": neutral,
        "precision_favor": _percent(ff, said_f),
        "precision_against": _percent(aa, said_a),
        "precision_neutral": _percent(nn, said_n),
        "recall_favor": _percent(ff, gold_f),
        "recall_against": _percent(aa, gold_a),
        "recall_neutral": _percent(nn, gold_n),
    }
    if lenient:
        scores["invalid_rate"] = _percent(nx + ax + fx, rows)
    return scores


def sentiment_scores(table: Any) -> Scores:
    scores = stance_scores(table)
    return {"sentiment_f1": scores["f1"], "sentiment_accuracy": scores["accuracy"]}


def scorer(task: str, two_class: bool, lenient: bool) -> Scorer:
    return sentiment_scores if task == "sentiment" else partial(stance_scores, two_class=two_class, lenient=lenient)


def fold_scores(tables: Tables, score: Scorer) -> dict[Any, Scores]:
    """Each fold's scores: over all its rows, as a mean over its targets, and for each target."""
    folds: dict[Any, dict[Any, Any]] = {}
    for fold, target in sorted(tables, key=str):
        folds.setdefault(fold, {})[target] = tables[fold, target]
    return {fold: _with_targets(targets, score) for fold, targets in folds.items()}


def _with_targets(tables: dict[Any, Any], score: Scorer) -> Scores:
    scores = score(sum(tables.values()))
    if None not in tables and score is not sentiment_scores:
        targets = {target: score(table) for target, table in tables.items()}
        for key in ("f1", "f1_favor_against"):
            scores[f"{key}_target_mean"] = sum(own[key] for own in targets.values()) / len(targets)
        scores |= {f"{target}/{key}": own[key] for target, own in targets.items() for key in PER_TARGET}
    return scores


def mean_scores(tables: Tables, score: Scorer, spread: bool = False) -> Scores:
    """The mean over folds, and with `spread` the standard deviations."""
    if WHOLE in tables:
        return score(tables[WHOLE])
    return _average(list(fold_scores(tables, score).values()), spread)


def _average(results: Sequence[Mapping[str, Any]], spread: bool) -> Scores:
    average = {}
    for key in dict.fromkeys(key for result in results for key in result):
        values = [result[key] for result in results if key in result]  # a target may be absent from a fold
        average[key] = mean = sum(values) / len(values)
        if spread and len(values) > 1:
            average[f"{key}_std"] = (sum((value - mean) ** 2 for value in values) / (len(values) - 1)) ** 0.5
    return average


def all_scores(counts: Counts, two_class: bool) -> dict[str, float]:
    if not counts.tables:
        raise ValueError("There are no rows to score. Pass predictions and references, or add them first.")
    scores: Scores = {}
    for task, tables in counts.tables.items():
        scores |= mean_scores(tables, scorer(task, two_class, counts.lenient), spread=True)
    return scores


def summarize(results: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of separate folds' results, with each key's sample standard deviation as `KEY_std`."""
    if isinstance(results, Mapping) or len(results) < 2:
        raise ValueError("summarize needs a list of at least two results, one per fold.")
    # The mean of five intervals is not an interval for the mean.
    derived = ("_std", "_low", "_high", "_rare")
    kept = [{key: value for key, value in result.items() if not key.endswith(derived)} for result in results]
    shared = [{key for key in result if "/" not in key} for result in kept]
    for position, keys in enumerate(shared):
        if keys != shared[0]:
            raise ValueError(f"results[{position}] and results[0] differ in these keys: {sorted(keys ^ shared[0])}.")
    return {key: float(value) for key, value in _average(kept, spread=True).items()}
