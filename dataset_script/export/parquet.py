"""Write one corpus as Parquet files, and return the manifest's record of it."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from metric_script import __version__
from metric_script.labels import STANCE

from ..corpora.spec import NO_SENTIMENT, Corpus
from ..files.cache import file_digest
from ..recipe import Recipe
from ..splits.configs import Config, make_configs
from ..splits.dealing import FOLDS, SEED, stratified_order
from ..text import embeddings, sentiment, vote
from ..text.features import lacks_sentiment
from ..topics.saving import save_topics
from .batches import batches, column_names
from .manifest import MISSING_IDS, REPEATS, ConfigRecord, Record, SplitRecord
from .schema import parquet_writer


def has_text(rows: pd.DataFrame) -> pd.Series:
    return rows["text"].notna() if "text" in rows else pd.Series(False, rows.index)


def export(corpus: Corpus, recipe: Recipe, root: Path) -> Record:
    """Write the corpus into the folder of its name under `root`."""
    configs = {}
    for config in make_configs(corpus.rows, recipe):
        configs[config.name], (kept, _, merged) = _write(config, recipe, root), config.corpus
    rows, with_text = corpus.rows, has_text(corpus.rows)
    files = [split["path"] for config in configs.values() for split in config["splits"].values()]
    files += filter(None, (config["topic_model"] for config in configs.values()))
    if merged is not None and len(merged):
        files.append(f"{recipe.name}/{REPEATS}")
        columns = {name: pa.array(merged[name], pa.string()) for name in merged}
        pq.write_table(pa.table(columns), root / files[-1], compression="zstd", write_statistics=False)
    if not with_text.all():
        files.append(f"{recipe.name}/{MISSING_IDS}")
        missing = rows[~with_text]
        order = stratified_order((missing["fold"] * 3 + missing["stance"]).to_numpy())
        (root / files[-1]).write_bytes("".join(missing["id"].iloc[order] + "\n").encode())
    return {
        "corpus": recipe.spec.name,
        "protocol": recipe.protocol,
        "version": __version__,
        "fingerprint": recipe.fingerprint,
        "seed": SEED,
        "model": embeddings.NAME if with_text.any() else None,
        "sources": [list(source) for source in recipe.checksums],
        "about": recipe.spec.stored() | {"sentiment_by": _sentiment_by(rows, recipe)},
        "rows": len(rows),
        "texts": int(with_text.sum()),
        "merged": 0 if merged is None else len(merged),
        "no_sentiment": int((kept["sentiment"] == NO_SENTIMENT).sum()),
        "sentiment_is_made": lacks_sentiment(rows),
        "largest_group": int(kept["group"].value_counts().max()),
        "classes": [*(recipe.spec.classes or (name for name, n in _per_class(rows["stance"]).items() if n))],
        "targets": int(rows["target"].nunique()),
        "folded": "split" not in rows,
        "dropped": corpus.dropped,
        "read": asdict(corpus.account) if corpus.account else {},
        "reading": corpus.counted,
        "missing_is_stratified": True,
        "coverage": _coverage(rows, with_text) if recipe.tweets or recipe.earlier else None,
        "configs": configs,
        "files": {path: file_digest(root / path) for path in files},
    }


def _write(config: Config, recipe: Recipe, root: Path) -> ConfigRecord:
    folder = recipe.name + config.name.removeprefix(recipe.name).replace("_", "/")
    splits: dict[str, SplitRecord] = {}
    for name, split in config.splits.items():
        path = f"{folder}/{name}.parquet"
        with parquet_writer(root / path, column_names(config)) as writer:
            for batch in batches(config, name):
                writer.write_table(batch)
        classes = _per_class(config.corpus.rows["stance"][split.positions[~split.is_copy]])
        splits[name] = {
            "path": path,
            "rows": len(split.positions),
            "copies": int(split.is_copy.sum()),
            "classes": classes,
        }
    topic_model = f"{folder if recipe.protocol == 'strict' else recipe.name}/topics.npz"
    if config.topics and not (root / topic_model).exists():  # the paper's folds share theirs
        save_topics(config.topics, root / topic_model)
    return {
        "columns": column_names(config),
        "twins_dropped": config.twins_dropped,
        "validation_twins_dropped": config.validation_twins_dropped,
        "topics": len(config.topics.words) if config.topics else 0,
        "no_topics": config.no_topics,
        "topic_model": topic_model if config.topics else None,
        "splits": splits,
    }


def _per_class(stance: pd.Series) -> dict[str, int]:
    return dict(zip(STANCE.names, np.bincount(stance, minlength=3).tolist(), strict=True))


def _coverage(rows: pd.DataFrame, with_text: pd.Series) -> list[dict[str, list[int]]]:
    """For each fold and class: how many tweets have text, and how many there are."""
    coverage = []
    for fold in range(FOLDS):
        inside = rows["fold"] == fold
        found, total = _per_class(rows["stance"][inside & with_text]), _per_class(rows["stance"][inside])
        coverage.append({name: [found[name], total[name]] for name in total if total[name]})
    return coverage


def _sentiment_by(rows: pd.DataFrame, recipe: Recipe) -> str:
    if not lacks_sentiment(rows):
        return recipe.spec.sentiment_by
    return f"No person. They are {sentiment.PROVENANCE if recipe.protocol == 'strict' else vote.PROVENANCE}"
