"""Build, fetch and load the dataset."""

import random
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dataset_script.build import Build, build_folder
from dataset_script.corpora import REAL
from dataset_script.errors import StanceEvalError
from dataset_script.manifest import MISSING_IDS, read_record
from dataset_script.recipe import OwnCorpus, Recipe
from dataset_script.sources import Sources

from .keywords import listed

Paths = str | Path | Sequence[str | Path]
FETCHABLE = (*REAL, "lexicons", "model")


class BuildError(StanceEvalError):
    """Some corpora failed. `build` says what became of the others."""

    def __init__(self, build: Build) -> None:
        super().__init__("\n".join(build.failed.values()))
        self.build = build


def build(
    corpora: str | Sequence[str] = (),
    *,
    out: str | Path,
    sources: str | Path | None = None,
    tweets: Paths = (),
    protocol: str = "strict",
    replace: bool = False,
    file: Any = None,
    name: str | None = None,
    encoding: str | None = None,
    **reading: Any,
) -> Build:
    """Build corpora (by default the four real ones) into the folder `out`, or else `file` as the corpus `name`.

    `file` is a path, a DataFrame or a Dataset. It is read with `labels`, `sentiment_labels`, `target`, `sheets`, and
    `text_column`, `stance_column`, `id_column`, `target_column`, `sentiment_column` and `split_column`.
    """
    own, dumps = _own_corpus(file, **reading), tuple(map(Path, listed(tweets)))
    if own and (corpora or dumps):
        raise StanceEvalError("--file is built on its own; leave out other corpora and --tweets.")
    if bool(own) != bool(name):
        raise StanceEvalError("--file and --name go together: the file to read, and the name to give its corpus.")
    names = [name] if name else listed(corpora) or (["climate"] if dumps else list(REAL))
    found = Sources.at(sources)
    recipes = [
        Recipe(corpus, found, protocol, dumps if corpus == "climate" or "climate" not in names else (), own, encoding)
        for corpus in dict.fromkeys(names)
    ]
    result = build_folder(recipes, out, replace)
    if result.failed:
        raise BuildError(result)
    return result


def _own_corpus(
    file: Any,
    labels: Mapping[Any, str] | None = None,
    sentiment_labels: Mapping[Any, str] | None = None,
    text_column: str | None = None,
    stance_column: str | None = None,
    id_column: str | None = None,
    target_column: str | None = None,
    sentiment_column: str | None = None,
    split_column: str | None = None,
    target: str | None = None,
    sheets: str | Sequence[str] = (),
) -> OwnCorpus | None:
    roles = {"text": text_column, "stance": stance_column, "id": id_column, "target": target_column}
    roles |= {"sentiment": sentiment_column, "split": split_column}
    columns = {role: column for role, column in roles.items() if column is not None}
    if file is None:
        if columns or labels or sentiment_labels or target or sheets:
            raise StanceEvalError("Column and label options describe your own corpus, so they need --file.")
        return None
    if target and target_column:
        raise StanceEvalError("Give either --target or --target-column.")
    return OwnCorpus(file, columns, labels or {}, sentiment_labels or {}, target, listed(sheets))


def load_dataset(
    config: str = "semeval",
    split: str | None = None,
    *,
    sources: str | Path | None = None,
    tweets: Paths = (),
    file: Any = None,
    encoding: str | None = None,
    streaming: bool = False,
    cache_dir: str | Path | None = None,
    **reading: Any,
) -> Any:
    """Run the loading script for one config, with no built folder. `file` and its options are as for `build`."""
    from dataset_script.dataset_script import StanceEval

    own = _own_corpus(file, **reading)
    builder = StanceEval(config, sources, tweets, own, encoding, cache_dir=cache_dir and str(cache_dir))
    if streaming:
        return builder.as_streaming_dataset(split)
    builder.download_and_prepare()
    return builder.as_dataset(split)


def fetch(names: str | Sequence[str] = (), *, out: str | Path) -> list[Path]:
    """Download corpora, the lexicons and the embedding model (by default all) into a folder for `sources`."""
    names = listed(names) or FETCHABLE
    if unknown := [name for name in names if name not in FETCHABLE]:
        raise StanceEvalError(f"Cannot fetch {unknown[0]!r}; choose from {', '.join(FETCHABLE)}.")
    sources, files, failures = Sources(Path(out), download=True), [], []
    for name in names:
        try:
            files += _fetch_model(sources.folder) if name == "model" else list(sources.files(name).values())
        except StanceEvalError as error:
            failures.append(str(error))
    if failures:
        raise StanceEvalError("\n".join(failures))
    return files


def _fetch_model(folder: Path) -> list[Path]:
    from dataset_script.embeddings import model_files

    copies = []
    for name, path in model_files(folder).items():
        copies.append(copy := folder / "model" / name)
        if path != copy:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy.with_suffix(".part")).replace(copy)
    return copies


def missing_ids(dataset: str | Path, corpus: str = "climate") -> list[str]:
    """The IDs of a built corpus whose text has not been supplied. Any first so many are a fair sample of them."""
    record, path = read_record(dataset, corpus), f"{corpus}/{MISSING_IDS}"
    ids = Path(dataset, path).read_text().split() if path in record["files"] else []
    if not record.get("missing_is_stratified"):  # 0.1.0 kept the source's order, and not these tweets' labels
        random.Random(0).shuffle(ids)
    return ids
