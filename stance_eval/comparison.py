"""Rank several systems, and test which differ."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from metric_script.counts import WIDTH, Rows
from metric_script.labels import STANCE
from metric_script.significance import RESAMPLES, holm, paired_tests, welch

from .gold import Gold
from .published import POOLED, Figure, published_figures
from .scoring import Report, Scorer, make_scorer

MAX_SYSTEMS = 20


@dataclass(frozen=True)
class Pair:
    """Two systems, the better one first. The p-values are corrected for the number of pairs by Holm's method."""

    first: str
    second: str
    difference: float
    difference_low: float
    difference_high: float
    p_randomization: float
    p_bootstrap: float
    p_welch: float | None  # over folds, as the climate paper tests; only where asked for


@dataclass(frozen=True)
class HardRow:
    id: str
    target: str
    gold: str
    predictions: list[str]  # in order of rank
    text: str


@dataclass(frozen=True)
class Comparison:
    """Printing it gives the command's output."""

    key: str
    systems: dict[str, Report]  # best first
    pairs: list[Pair]
    published: list[Figure]
    hard_rows: list[HardRow]  # those that every system gets wrong

    def __str__(self) -> str:
        return self.render("terminal")

    def render(self, form: str) -> str:
        """As "terminal", "markdown", "latex" or "html"."""
        if form == "html":
            from .reports.page import comparison_page

            return comparison_page(self)
        from .reports.comparison import comparison_blocks
        from .reports.text import render

        return render(comparison_blocks(self), form)

    def to_dict(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "systems": [{"name": name} | report.to_dict() for name, report in self.systems.items()],
            "pairs": list(map(asdict, self.pairs)),
            "published": list(map(asdict, self.published)),
            "hard_rows": list(map(vars, self.hard_rows)),
        }


def compare(
    systems: Mapping[str, Any] | Sequence[str | Path], *, key: str | None = None, welch: bool = False, **options: Any
) -> Comparison:
    """Compare files, or a dict from names to anything that `score` takes. The other options are those of `score`.

    `key` is what to rank by: by default favor/against F1 on SemEval and MPCHI, as their papers do, and `f1` elsewhere.
    """
    named = dict(systems) if isinstance(systems, Mapping) else _name_files([Path(path) for path in systems])
    if not 2 <= len(named) <= MAX_SYSTEMS:
        raise StanceEvalError(f"compare takes 2 to {MAX_SYSTEMS} different systems, and got {len(named)}.")
    # With fewer, no p-value could stay small once it is corrected.
    options.setdefault("resamples", max(RESAMPLES, 25 * len(named) * (len(named) - 1)))
    judge = make_scorer(**options)
    if welch and "folds" not in judge.gold.structure:
        raise StanceEvalError(f"Welch's test compares fold scores, and {judge.gold.name} has no folds.")
    rows = {name: judge.read(predictions) for name, predictions in named.items()}
    reports = {name: judge.report(checked) for name, checked in rows.items()}

    key = key or (POOLED if published_figures(judge.gold, POOLED) and not judge.gold.two_class else "f1")
    keys = [name for name in next(iter(reports.values())).majority if not name.endswith("_std")]
    if key not in keys:
        raise StanceEvalError(f"Cannot rank by {key!r}; choose from {', '.join(keys)}.")
    ranked = dict(sorted(reports.items(), key=lambda item: -item[1][key]))
    hard = _hard_rows(judge.gold, [rows[name] for name in ranked])
    return Comparison(key, ranked, _pairs(judge, rows, ranked, key, welch), published_figures(judge.gold, key), hard)


def _name_files(paths: list[Path]) -> dict[str, Path]:
    """By the shortest names that tell them apart."""
    for names in ([path.stem for path in paths], [path.name for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return dict(zip(names, paths, strict=True))
    return {f"{path} ({number})": path for number, path in enumerate(paths, 1)}


def _pairs(judge: Scorer, rows: dict[str, Rows], ranked: dict[str, Report], key: str, by_folds: bool) -> list[Pair]:
    names = list(combinations(ranked, 2))
    settings = judge.gold.two_class, judge.confidence, judge.resamples, judge.seed
    tests = [paired_tests(rows[first], rows[second], *settings) for first, second in names]
    gaps = [[test[f"{key}_difference{end}"] for test in tests] for end in ("", "_low", "_high")]
    p_values: list[Any] = [holm([test[f"{key}_p_{name}"] for test in tests]) for name in ("randomization", "bootstrap")]
    folds = {name: [fold[key] for fold in report.folds.values() if key in fold] for name, report in ranked.items()}
    p_values.append(holm([welch(folds[a], folds[b]) for a, b in names]) if by_folds else [None] * len(names))
    return [Pair(*pair, *values) for pair, *values in zip(names, *gaps, *p_values, strict=True)]


def _hard_rows(gold: Gold, systems: list[Rows]) -> list[HardRow]:
    guesses = np.array([rows.cells["stance"] % WIDTH for rows in systems])
    hard = np.flatnonzero((guesses != gold.rows.stance).all(axis=0))
    ids, targets, texts = (gold.rows.get(role) for role in ("id", "target", "text"))
    names = np.array([*STANCE.names, "unreadable"], object)
    return [
        HardRow(
            ids[row] if ids else f"row {row + 1}",
            targets[row] if targets else "",
            right,
            said,
            texts[row] if texts else "",
        )
        for row, right, said in zip(
            hard.tolist(), names[gold.rows.stance[hard]], names[guesses[:, hard].T].tolist(), strict=True
        )
    ]
