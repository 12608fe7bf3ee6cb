"""Rank several systems, and test which differ."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.outputs import page_output
from dataset_script.recipe import Said
from metric_script.answers import Parser
from metric_script.counts import WIDTH, Rows
from metric_script.resampling import SEED
from metric_script.significance import RESAMPLES, holm, p_floor, paired_tests, welch

from ..results import Result
from .answers import write_answers
from .gold import Gold
from .predictions import read_predictions
from .published import Figure, about_of, published_figures
from .reading import Source
from .runs import ENDING
from .score import READ_AS, Judge, Report, answers_output
from .settings import PerSystem, SaidPerSystem, Settings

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
    bounds: list[str]  # the p-values that are only upper bounds, as no resample was as extreme


@dataclass(frozen=True)
class HardRow:
    id: str
    target: str
    gold: str
    predictions: list[str]  # in order of rank
    text: str


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    key: str
    systems: dict[str, Report]  # best first
    pairs: list[Pair]
    published: list[Figure]
    hard_rows: list[HardRow]  # those that every system gets wrong

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {report[self.key]:.2f}" for name, report in self.systems.items())
        return f"<Comparison by {self.key}: {scores}>"

    def records(self) -> list[dict[str, object]]:
        rows = ((name, row) for name, report in self.systems.items() for row in report.records())
        return [{"system": name} | row for name, row in rows if row["key"] == self.key]

    def to_dict(self) -> dict[str, object]:
        return {
            "key": self.key,
            "systems": [{"name": name} | report.to_dict() for name, report in self.systems.items()],
            "pairs": list(map(asdict, self.pairs)),
            "published": list(map(asdict, self.published)),
            "hard_rows": list(map(vars, self.hard_rows)),
        }


def compare(
    systems: Mapping[str, Source] | Sequence[str | Path],
    *,
    key: str | None = None,
    welch: bool = False,
    html: str | Path | None = None,
    answers_out: str | Path | None = None,
    gold: Source = None,
    dataset: str | Path | None = None,
    corpus: str | None = None,
    split: str | None = None,
    each: Literal["fold", "target"] | None = None,
    classes: int | None = None,
    subset: bool = False,
    match: PerSystem = None,
    by_position: bool = False,
    invalid: Literal["error", "wrong"] | None = None,
    parser: Parser | None = None,
    labels: SaidPerSystem | None = None,
    gold_labels: Said | None = None,
    sentiment_labels: Said | None = None,
    stance_column: PerSystem = None,
    id_column: PerSystem = None,
    sentiment_column: PerSystem = None,
    gold_column: str | None = None,
    gold_id_column: str | None = None,
    ignore_columns: str | Sequence[str] = (),
    sheets: str | Sequence[str] = (),
    gold_sheets: str | Sequence[str] = (),
    encoding: str | None = None,
    confidence: float = 0.95,
    resamples: int | None = None,
    seed: int = SEED,
) -> Comparison:
    """Compare files, or a dict from names to anything that `score` takes. The other options are those of `score`.

    `key` is what to rank by: by default the corpus's main score.
    """
    page = page_output(html, "compare", "Systems compared on")
    named = {str(name): s for name, s in systems.items()} if isinstance(systems, Mapping) else name_files(systems)
    if not 2 <= len(named) <= MAX_SYSTEMS:
        raise StanceEvalError(f"compare takes 2 to {MAX_SYSTEMS} different systems, and got {len(named)}.")
    # With fewer, no p-value could stay small once it is corrected.
    options = Settings.of(
        locals() | ({"resamples": max(RESAMPLES, 25 * len(named) * (len(named) - 1))} if resamples is None else {})
    )
    options.check_systems(list(named))
    answers, truth = answers_output(answers_out, options), options.read_gold()
    if welch and "folds" not in truth.structure:
        raise StanceEvalError(f"Welch's test compares fold scores, and {truth.name} has no folds.")
    read = {name: read_predictions(s, truth, options.reading(name), options.subset) for name, s in named.items()}
    judge = Judge.of(truth, options, list(read.values()))
    rows = {name: judge.rows(system) for name, system in read.items()}
    reports = {name: judge.report(system, rows[name]) for name, system in read.items()}

    about = about_of(truth)
    key = key or about.main_score
    keys = [name for name in next(iter(reports.values())).majority if not name.endswith("_std")]
    if key not in keys:
        raise StanceEvalError(f"Cannot rank by {key!r}; choose from {', '.join(keys[:30])}.")
    ranked = dict(sorted(reports.items(), key=lambda item: -item[1][key]))
    hard = _hard_rows(judge.gold, [rows[name] for name in ranked])
    figures = published_figures(truth, about, key, is_subset=judge.gold is not truth)
    comparison = Comparison(key, ranked, _pairs(judge, rows, ranked, key, welch), figures, hard)
    if page:
        page.write(lambda path: path.write_text(comparison.render("html"), encoding="utf-8"))
    if answers:
        answers.check_apart([*truth.table.origins, *(origin for system in read.values() for origin in system.origins)])
        write_answers(answers, {name: report.answers for name, report in ranked.items()})
    return comparison


def name_files(files: Sequence[str | Path]) -> dict[str, Path]:
    """By the shortest names that tell them apart."""
    if isinstance(files, str) or hasattr(files, "columns") or not all(isinstance(file, str | Path) for file in files):
        raise StanceEvalError("Give the systems as a list of paths, or as a dict from names to predictions.")
    paths = [Path(file) for file in files if not str(file).endswith(ENDING)]
    for names in ([path.stem for path in paths], [path.name for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return dict(zip(names, paths, strict=True))
    return {f"{path} ({number})": path for number, path in enumerate(paths, 1)}


def _pairs(judge: Judge, rows: dict[str, Rows], ranked: dict[str, Report], key: str, by_folds: bool) -> list[Pair]:
    names, options = list(combinations(ranked, 2)), judge.options
    settings = judge.gold.two_class, options.confidence, options.resamples, options.seed
    tests = [paired_tests(rows[first], rows[second], *settings, only=key) for first, second in names]
    gaps = [[test[f"{key}_difference{end}"] for test in tests] for end in ("", "_low", "_high")]
    resampled = ("p_randomization", "p_bootstrap")
    p_values: list[Sequence[Any]] = [holm([test[f"{key}_{name}"] for test in tests]) for name in resampled]
    folds = {name: [fold[key] for fold in report.folds.values() if key in fold] for name, report in ranked.items()}
    p_values.append(holm([welch(folds[a], folds[b]) for a, b in names]) if by_folds else [None] * len(names))
    bounds = [[name for name in resampled if test[f"{key}_{name}"] <= p_floor(options.resamples)] for test in tests]
    return [Pair(*pair, *values) for pair, *values in zip(names, *gaps, *p_values, bounds, strict=True)]


def _hard_rows(gold: Gold, systems: list[Rows]) -> list[HardRow]:
    guesses = np.array([rows.cells["stance"] % WIDTH for rows in systems])
    hard = np.flatnonzero((guesses != gold.stance).all(axis=0))
    ids, targets, texts = gold.ids, gold.get("target"), gold.get("text")
    names = np.array(READ_AS, object)
    return [
        HardRow(
            ids[row] if ids else f"row {row + 1}",
            targets[row] if targets else "",
            right,
            said,
            texts[row] if texts else "",
        )
        for row, right, said in zip(
            hard.tolist(), names[gold.stance[hard]], names[guesses[:, hard].T].tolist(), strict=True
        )
    ]
