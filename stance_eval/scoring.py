"""Score one system's predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dataset_script.errors import StanceEvalError
from metric_script import __version__
from metric_script.counts import WIDTH, Counts, Rows, read_rows
from metric_script.labels import INVALID, STANCE
from metric_script.resampling import SEED
from metric_script.scores import all_scores, fold_scores, scorer
from metric_script.significance import RESAMPLES, check_settings, intervals

from .aligning import align
from .gold import Gold, gold_from_dataset, gold_from_files
from .labelled import Reading, read_labelled


@dataclass(frozen=True)
class Report:
    """One system's scores. `report["f1"]` is `report.scores["f1"]`, and printing it gives the command's output."""

    scores: dict[str, float]  # the metric's keys, with intervals
    confusion: list[list[int]]  # gold x predicted, both as neutral, against, in favor; then unreadable answers
    folds: dict[str, dict[str, float]]
    targets: list[str]
    majority: dict[str, float]  # the scores of always answering each target's most frequent class
    majority_from: str  # "training" or "gold"
    gold: str
    two_class: bool
    confidence: float
    signature: str

    def __getitem__(self, key: str) -> float:
        return self.scores[key]

    def __str__(self) -> str:
        from .reports.score import score_blocks
        from .reports.text import render

        return render(score_blocks(self), "terminal")

    def to_dict(self) -> dict[str, Any]:
        return self.scores | {
            "rows": sum(map(sum, self.confusion)),
            "confusion": {"classes": list(STANCE.names), "gold_by_predicted": self.confusion},
            "folds": self.folds,
            "majority": self.majority,
            "signature": self.signature,
        }


@dataclass(frozen=True)
class Scorer:
    """Gold rows, and the settings with which every system is read and scored against them."""

    gold: Gold
    reading: Reading
    by_position: bool
    confidence: float
    resamples: int
    seed: int

    def read(self, predictions: Any) -> Rows:
        """A system's predictions, checked and in the order of the gold rows."""
        gold = self.gold.rows
        system = read_labelled(predictions, self.reading, gold=False, two_class=self.gold.two_class)
        order, optional = align(system, gold, self.by_position), dict(self.gold.structure)
        if "sentiment" in system.columns and "sentiment" in gold.columns:
            optional["sentiment_predictions"] = np.asarray(system.get("sentiment"))[order]
            optional["sentiment_references"] = gold.get("sentiment")
        return read_rows(system.stance[order], gold.stance, optional, self.gold.two_class, self.reading.lenient)

    def report(self, rows: Rows) -> Report:
        two_class, counts, majority = self.gold.two_class, Counts(), Counts()
        counts.add(rows)
        cells = self.gold.rows.stance * WIDTH + self.gold.majority()
        majority.add(rows._replace(cells={"stance": cells}, lenient=False))
        tables, structure = counts.tables["stance"], self.gold.structure
        folds = fold_scores(tables, scorer("stance", two_class, rows.lenient)) if "folds" in structure else {}
        confusion = np.sum(list(tables.values()), axis=0).reshape(3, WIDTH)
        return Report(
            scores=all_scores(counts, two_class)
            | intervals(counts, two_class, self.confidence, self.resamples, self.seed),
            confusion=(confusion if rows.lenient else confusion[:, :INVALID]).tolist(),
            folds={str(fold): scores for fold, scores in folds.items()},
            targets=sorted({target for _, target in tables} - {None}),
            majority=all_scores(majority, two_class),
            majority_from="gold" if self.gold.training is None else "training",
            gold=self.gold.name,
            two_class=two_class,
            confidence=self.confidence,
            signature=self.signature,
        )

    @property
    def signature(self) -> str:
        parts = {
            "stance-eval": __version__,
            "corpus": self.gold.name.replace("|", "_"),
            "hash": self.gold.content_hash,
            "protocol": self.gold.protocol,
            "classes": 2 if self.gold.two_class else 3,
            "aggregate": "mean-over-folds" if "folds" in self.gold.structure else "pooled",
            "invalid": "wrong" if self.reading.lenient else "error",
            "ci": f"{self.confidence:g},{self.resamples},{'groups' if 'groups' in self.gold.structure else 'rows'}",
            "seed": self.seed,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items())


def make_scorer(
    *,
    gold: Any = None,
    dataset: str | Path | None = None,
    corpus: str | None = None,
    split: str | None = None,
    each: str | None = None,
    classes: int | None = None,
    by_position: bool = False,
    invalid: str = "error",
    labels: Mapping[Any, str] | None = None,
    stance_column: str | None = None,
    id_column: str | None = None,
    gold_column: str | None = None,
    gold_id_column: str | None = None,
    encoding: str | None = None,
    confidence: float = 0.95,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Scorer:
    check_settings(confidence, resamples, seed)
    if classes not in (None, 2, 3) or invalid not in ("error", "wrong"):
        raise StanceEvalError('classes must be 2 or 3, and invalid must be "error" or "wrong".')
    spellings = {str(value): name for value, name in (labels or {}).items()}
    if gold is not None and dataset is None and corpus is None and split is None:
        truth = gold_from_files(gold, Reading(gold_column, gold_id_column, spellings, encoding), each)
    elif gold is None and dataset is not None and corpus is not None:
        truth = gold_from_dataset(dataset, corpus, split)
    else:
        raise StanceEvalError("Give the gold either as --gold FILE, or as --dataset DIR with --corpus NAME.")
    truth = replace(truth, two_class=classes == 2) if classes else truth
    reading = Reading(stance_column, id_column, spellings, encoding, invalid == "wrong")
    return Scorer(truth, reading, by_position, confidence, resamples, seed)


def score(predictions: Any, **options: Any) -> Report:
    """Score a file, several files (one per fold, say), a DataFrame, or a plain column of labels or logits.

    Pass `gold` in any of those forms, or `dataset` and `corpus`. The other options are those of `make_scorer`, which
    are the command's.
    """
    judge = make_scorer(**options)
    return judge.report(judge.read(predictions))
