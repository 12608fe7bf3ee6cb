"""Build corpora into a folder that `load_dataset` reads, beside those that it already holds."""

import dataclasses
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import StanceEvalError
from .folder import commit, draft_of, locked
from .manifest import CARD, MANIFEST, Manifest, Record, changed_files, dump_manifest, read_manifest
from .progress import note
from .recipe import Recipe


@dataclass(frozen=True)
class Build:
    """What a build did."""

    folder: Path
    corpora: Manifest  # all that the folder now holds
    built: list[str]
    unchanged: list[str]
    failed: dict[str, str]  # name -> message


def build_folder(recipes: Sequence[Recipe], out: str | Path, replace: bool = False) -> Build:
    """Build each recipe. One that fails is reported and does not stop the others."""
    folder = Path(out).expanduser().resolve()
    unchanged, failed, built = [], {}, {}
    _manifest_of(folder)  # before a lock file is left beside a folder that is not ours
    with locked(folder), draft_of(folder) as draft:
        before = _manifest_of(folder)
        for recipe in recipes:
            old = before.get(recipe.name)
            try:
                if old and not replace and _adds_tweets(recipe, old):
                    recipe = dataclasses.replace(recipe, earlier=(folder, old))
                if old and old["fingerprint"] == recipe.fingerprint and not changed_files(folder, old):
                    unchanged.append(recipe.name)
                else:
                    built[recipe.name] = _build(recipe, draft, before, replace)
            except StanceEvalError as error:
                failed[recipe.name] = str(error)
                shutil.rmtree(draft / recipe.name, ignore_errors=True)
        manifest = before | built
        if built or (before and not (folder / CARD).exists()):
            from .card import dataset_card

            (draft / MANIFEST).write_bytes(dump_manifest(manifest).encode())
            (draft / CARD).write_bytes(dataset_card(manifest).encode())
            outdated = [path for name in built.keys() & before.keys() for path in before[name]["files"]]
            commit(draft, folder, {MANIFEST, CARD, *outdated})
    return Build(Path(out), manifest, list(built), unchanged, failed)


def _adds_tweets(recipe: Recipe, old: Record) -> bool:
    """Whether the folder has texts from files that are not among the recipe's."""
    if not recipe.tweets or not old["texts"]:
        return False
    return not {checksum for _, checksum in old["sources"]} <= {checksum for _, checksum in recipe.checksums}


def _manifest_of(folder: Path) -> Manifest:
    if (folder / MANIFEST).exists():
        return read_manifest(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StanceEvalError(
            f"{folder} exists and was not made by a build, so it is left alone. Choose another --out."
        )
    return {}


def _build(recipe: Recipe, draft: Path, before: Manifest, replace: bool) -> Record:
    for other in before:
        if other != recipe.name and other.lower() == recipe.name.lower():
            raise StanceEvalError(f"The folder holds {other}, and some file systems cannot tell {recipe.name} from it.")
    recipe.checksums  # noqa: B018 - a missing file is reported before the slow imports
    note(f"Building {recipe.name}")
    corpus = recipe.read()
    from .export import export

    if recipe.name in before and not replace:
        for what, size in corpus.sizes.items():
            if size < before[recipe.name][what]:
                raise StanceEvalError(
                    f"The folder's {recipe.name} has {before[recipe.name][what]:,} {what}, and the new one only "
                    f"{size:,}, so the old one was kept. --replace gives up what it has more."
                )
    return export(corpus, recipe, draft)
