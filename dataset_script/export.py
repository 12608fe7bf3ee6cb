"""Write one corpus as Parquet files, and return the manifest's record of it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from metric_script import __version__
from metric_script.labels import STANCE

from . import embeddings
from .batches import batches, column_names
from .corpus import NO_SENTIMENT, Corpus
from .files.cache import file_digest
from .folds import FOLDS, SEED, stratified_order
from .manifest import MISSING_IDS, Record
from .recipe import Recipe
from .schema import parquet_writer
from .sentiment import AGREEMENT
from .splits import Config, make_configs


def export(corpus: Corpus, recipe: Recipe, root: Path) -> Record:
    """Write the corpus into the folder of its name under `root`."""
    configs = {config.name: _write(config, recipe.name, root) for config in make_configs(corpus, recipe)}
    rows, has_text = corpus.rows, corpus.has_text
    files = [split["path"] for config in configs.values() for split in config["splits"].values()]
    if not has_text.all():
        files.append(f"{recipe.name}/{MISSING_IDS}")
        missing = rows[~has_text]
        order = stratified_order((missing["fold"] * 3 + missing["stance"]).to_numpy())
        (root / files[-1]).write_bytes("".join(missing["id"].iloc[order] + "\n").encode())
    return {
        "corpus": recipe.corpus,
        "protocol": recipe.protocol,
        "version": __version__,
        "fingerprint": recipe.fingerprint,
        "seed": SEED,
        "model": f"{embeddings.MODEL}@{embeddings.REVISION}" if has_text.any() else None,
        "sources": [list(source) for source in recipe.checksums],
        "about": asdict(corpus.about) | {"flaws": list(corpus.about.flaws), "sentiment_by": _sentiment_by(corpus)},
        **corpus.sizes,
        "classes": [name for name, count in _per_class(rows["stance"]).items() if count],
        "targets": int(rows["target"].nunique()),
        "folded": "split" not in rows,
        "dropped": corpus.dropped,
        "read": asdict(corpus.account),
        "reading": corpus.reading,
        "missing_is_stratified": True,
        "coverage": _coverage(rows, has_text) if recipe.tweets else None,
        "configs": configs,
        "files": {path: file_digest(root / path) for path in files},
    }


def _write(config: Config, corpus: str, root: Path) -> dict[str, Any]:
    folder = corpus + config.name.removeprefix(corpus).replace("_", "/")
    splits = {}
    for name, split in config.splits.items():
        path = f"{folder}/{name}.parquet"
        with parquet_writer(root / path, column_names(config)) as writer:
            for batch in batches(config, name):
                writer.write_table(batch)
        stance = config.rows["stance"].to_numpy()[split.positions]
        splits[name] = {"path": path, "rows": len(stance), "copies": int(split.is_copy.sum())}
        splits[name] |= {"classes": _per_class(stance[~split.is_copy])}
    return {
        "columns": column_names(config),
        "twins_dropped": config.twins_dropped,
        "validation_twins_dropped": config.validation_twins_dropped,
        "topics": len(config.topics.words) if config.topics else 0,
        "no_topics": config.no_topics,
        "splits": splits,
    }


def _per_class(stance: Any) -> dict[str, int]:
    return dict(zip(STANCE.names, np.bincount(stance, minlength=3).tolist(), strict=True))


def _coverage(rows: pd.DataFrame, has_text: pd.Series) -> list[dict[str, list[int]]]:
    """For each fold and class: how many tweets have text, and how many there are."""
    coverage = []
    for fold in range(FOLDS):
        inside = rows["fold"] == fold
        found, total = _per_class(rows["stance"][inside & has_text]), _per_class(rows["stance"][inside])
        coverage.append({name: [found[name], total[name]] for name in total if total[name]})
    return coverage


def _sentiment_by(corpus: Corpus) -> str:
    voted = int((corpus.rows["sentiment"] == NO_SENTIMENT).sum())
    vote = (
        "vote of the VADER, TextBlob and AFINN lexicons (neutral on a three-way tie). It is weak: on SemEval's tweets "
        f"it agrees with the crowd workers' label {AGREEMENT}% of the time."
    )
    if not corpus.about.sentiment_by:
        return f"No person. It is a {vote}"
    return corpus.about.sentiment_by + (f" For the {voted:,} rows that had none, a {vote}" if voted else "")
