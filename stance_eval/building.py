"""Build, fetch and load the dataset."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dataset_script.advice import keyword, listed
from dataset_script.build import build_folder
from dataset_script.corpora import CORPORA, DEFAULT, SHOWN_FIRST, SUITE
from dataset_script.corpora.sources import Sources
from dataset_script.errors import StanceEvalError
from dataset_script.export.manifest import Manifest, read_manifest
from dataset_script.export.stored import Stored
from dataset_script.recipe import OwnCorpus, Recipe, Said

from .results import Result

if TYPE_CHECKING:
    import datasets

Paths = str | Path | Sequence[str | Path]


@dataclass(frozen=True, repr=False)
class Build(Result):
    folder: Path
    corpora: Manifest  # all that the folder now holds
    built: list[str]
    unchanged: list[str]
    failed: dict[str, str]  # name -> message

    def __repr__(self) -> str:
        return f"<Build of {self.folder}: {', '.join(self.corpora)}>"

    def records(self) -> list[dict[str, object]]:
        configs = ((name, *config) for name, record in self.corpora.items() for config in record["configs"].items())
        return [
            {
                "corpus": name,
                "config": config,
                "split": split,
                "rows": own["rows"],
                "copies": own["copies"],
                **own["classes"],
            }
            for name, config, record in configs
            for split, own in record["splits"].items()
        ]


class BuildError(StanceEvalError):
    """Some corpora failed. `build` says what became of the others."""

    def __init__(self, build: Build, message: str) -> None:
        super().__init__(message)
        self.build = build


def build(
    corpora: str | Sequence[str] = (),
    *,
    out: str | Path,
    all: bool = False,
    folds_by: str | None = None,
    sources: str | Path | None = None,
    tweets: Paths = (),
    protocol: Literal["strict", "paper"] = "strict",
    replace: bool = False,
    name: str | None = None,
    file: object = None,
    text_column: str | None = None,
    stance_column: str | None = None,
    id_column: str | None = None,
    target_column: str | None = None,
    sentiment_column: str | None = None,
    split_column: str | None = None,
    fold_column: str | None = None,
    annotator_column: str | None = None,
    vote_columns: str | Sequence[str] = (),
    ignore_columns: str | Sequence[str] = (),
    language: str | Sequence[str] = (),
    labels: Said | None = None,
    sentiment_labels: Said | None = None,
    target: str | None = None,
    sheets: str | Sequence[str] = (),
    encoding: str | None = None,
) -> Build:
    """Build corpora (by default four, or `all` the suite) into the folder `out`, or else `file` as the corpus `name`.

    `folds_by` is a column of which each fold holds whole values, or consecutive dates.
    `file` is a path or a table in memory. The keywords after it say how to read it.
    """
    own, dumps, found = OwnCorpus.of(locals()), list(map(Path, listed(tweets))), Sources.at(sources)
    if folds_by is not None and not (own or corpora):
        raise StanceEvalError(f"{keyword.folds_by} needs a corpus: name one, or pass {keyword.file}.")
    corpora = [*SUITE * all, *listed(corpora)]
    if own and (corpora or dumps):
        raise StanceEvalError(f"{keyword.file} is built on its own; leave out other corpora and {keyword.tweets}.")
    if bool(own) != bool(name):
        raise StanceEvalError(f"{keyword.file} and {keyword.name} go together: the file, and what to call its corpus.")
    specs = [own.spec(name)] if own and name else list(map(CORPORA.get, dict.fromkeys(corpora or DEFAULT)))
    hydrated = [spec for spec in specs if spec.is_ids_only] or specs
    recipes = [
        Recipe(spec, found, protocol, own, dumps if spec in hydrated else (), encoding, folds_by)
        for spec in (hydrated if dumps and not corpora else specs)
    ]
    manifest, built, failed = build_folder(recipes, out, replace)
    unchanged = [recipe.name for recipe in recipes if recipe.name not in (*built, *failed)]
    result = Build(Path(out), manifest, built, unchanged, failed)
    if failed:
        raise BuildError(result, found.merged(failed.values()))
    return result


def load_dataset(
    config: str = SHOWN_FIRST,
    split: str | None = None,
    *,
    sources: str | Path | None = None,
    tweets: Paths = (),
    folds_by: str | None = None,
    streaming: bool = False,
    cache_dir: str | Path | None = None,
    file: object = None,
    text_column: str | None = None,
    stance_column: str | None = None,
    id_column: str | None = None,
    target_column: str | None = None,
    sentiment_column: str | None = None,
    split_column: str | None = None,
    fold_column: str | None = None,
    annotator_column: str | None = None,
    vote_columns: str | Sequence[str] = (),
    ignore_columns: str | Sequence[str] = (),
    language: str | Sequence[str] = (),
    labels: Said | None = None,
    sentiment_labels: Said | None = None,
    target: str | None = None,
    sheets: str | Sequence[str] = (),
    encoding: str | None = None,
) -> "datasets.DatasetDict | datasets.Dataset":
    """Run the loading script for one config, with no built folder. `file` and what follows are as for `build`."""
    own = OwnCorpus.of(locals())
    from dataset_script.dataset_script import StanceEval

    builder = StanceEval(config, sources, tweets, own, encoding, folds_by, cache_dir=cache_dir and str(cache_dir))
    if streaming:
        return builder.as_streaming_dataset(split)
    builder.download_and_prepare()
    return builder.as_dataset(split)


def fetch(names: str | Sequence[str] = (), *, out: str | Path, all: bool = False) -> list[Path]:
    """Download corpora, "lexicons", the "model" and the "multilingual-model" into a folder for `sources`.

    By default, what `build` needs by default; with `all`, what the whole suite needs.
    """
    from dataset_script.text.encoders import ENCODERS

    encoders, sources = {own.folder: own for own in ENCODERS}, Sources(Path(out), download=True)
    names = [*[*SUITE, "lexicons", *encoders] * all, *listed(names)] or [*DEFAULT, "lexicons", "model"]
    specs = {name: CORPORA.get(name) for name in names if name not in ("lexicons", *encoders)}
    files, failures = [], []
    for name in dict.fromkeys(names):
        try:
            if name in encoders:
                files += _copied(encoders[name].paths(sources.folder), sources.folder / name)
            elif spec := specs.get(name):
                files += sources.files(name, spec.sources, spec.files).values()
            else:
                files += sources.files(name).values()
        except StanceEvalError as error:
            failures.append(str(error))
    if failures:
        raise StanceEvalError(sources.merged(failures))
    return files


def _copied(files: dict[str, Path], folder: Path) -> list[Path]:
    for name, path in files.items():
        if path != (copy := folder / name):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy.with_suffix(".part")).replace(copy)
    return [folder / name for name in files]


def missing_ids(dataset: str | Path, corpus: str | None = None) -> list[str]:
    """The IDs whose text has not been supplied. Any first so many are a fair sample of them."""
    of_ids = [name for name, record in read_manifest(dataset).items() if record["about"]["is_ids_only"]]
    if not corpus and not of_ids:
        raise StanceEvalError(f"{dataset} holds no corpus of tweet IDs.")
    return Stored.open(dataset, corpus or of_ids[0]).missing_ids()
