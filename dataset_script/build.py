"""Build corpora into a folder that `load_dataset` reads, beside those that it already holds."""

import dataclasses
import shutil
from collections.abc import Sequence
from pathlib import Path

from .advice import keyword
from .errors import StanceEvalError
from .export.folder import commit, draft_of
from .export.manifest import CARD, MANIFEST, Manifest, Record, dump_manifest, read_manifest
from .export.stored import Stored
from .progress import note
from .recipe import Recipe


def build_folder(
    recipes: Sequence[Recipe], out: str | Path, replace: bool
) -> tuple[Manifest, list[str], dict[str, str]]:
    """All that the folder then holds, what was built anew, and why each of the rest failed, if it did."""
    folder = Path(out).expanduser().resolve()
    failed, built = {}, {}
    _manifest_of(folder)  # before a lock file is left beside a folder that is not ours
    with draft_of(folder) as draft:
        before = _manifest_of(folder)
        for recipe in recipes:
            old = Stored(folder, recipe.name, before[recipe.name]) if recipe.name in before else None
            try:
                if old and not replace and _adds_tweets(recipe, old.record):
                    recipe = dataclasses.replace(recipe, earlier=old)
                if not old or old.record["fingerprint"] != recipe.fingerprint or old.changed_files():
                    built[recipe.name] = _build(recipe, draft, before, old, replace)
            except StanceEvalError as error:
                failed[recipe.name] = str(error)
                shutil.rmtree(draft / recipe.name, ignore_errors=True)
        manifest = before | built
        if built or (before and not (folder / CARD).exists()):
            from .export.card import dataset_card

            (draft / MANIFEST).write_bytes(dump_manifest(manifest).encode())
            (draft / CARD).write_bytes(dataset_card(manifest).encode())
            outdated = [path for name in built.keys() & before.keys() for path in before[name]["files"]]
            commit(draft, folder, {MANIFEST, CARD, *outdated})
    return manifest, list(built), failed


def _adds_tweets(recipe: Recipe, old: Record) -> bool:
    """Whether the folder has texts from files that are not among the recipe's."""
    if not recipe.spec.is_ids_only or not old["texts"]:
        return False
    return not {checksum for _, checksum in old["sources"]} <= {checksum for _, checksum in recipe.checksums}


def _manifest_of(folder: Path) -> Manifest:
    if (folder / MANIFEST).exists():
        return read_manifest(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StanceEvalError(f"{folder} exists and was not made by a build, so it is left alone. Choose another.")
    return {}


def _build(recipe: Recipe, draft: Path, before: Manifest, old: Stored | None, replace: bool) -> Record:
    for other in before:
        if other != recipe.name and other.lower() == recipe.name.lower():
            raise StanceEvalError(f"The folder holds {other}, and some file systems cannot tell {recipe.name} from it.")
    recipe.checksums  # noqa: B018 - a missing file is reported before the slow imports
    note(f"Building {recipe.name}")
    corpus = recipe.read()
    from .export.parquet import export, has_text

    if old and not replace:
        sizes = (
            ("rows", old.record["rows"], len(corpus.rows)),
            ("texts", old.record["texts"], has_text(corpus.rows).sum()),
        )
        for what, had, size in (own for own in sizes if own[2] < own[1]):
            raise StanceEvalError(
                f"The folder's {recipe.name} has {had:,} {what}, and the new one only {size:,}, so the old one was "
                f"kept. {keyword.replace(True)} gives up what it has more."
            )
    record = export(corpus, recipe, draft)
    if old and not replace and _moves_folds(old, Stored(draft, recipe.name, record)):
        raise StanceEvalError(
            f"The folder's {recipe.name} was built by stance-eval 0.1, whose folds differ, so it was kept: predictions "
            f"for it can be scored against nothing else. Build into another folder, or pass {keyword.replace(True)}."
        )
    return record


def _moves_folds(old: Stored, new: Stored) -> bool:
    """Whether the same data was dealt otherwise, by a release that this one cannot reproduce."""
    if old.record["merged"] is not None or old.record["sources"] != new.record["sources"] or old.about.is_ids_only:
        return False
    if not (old.record["folded"] and new.record["folded"]) or old.changed_files():
        return False
    was, now = ([own.read(name, "validation", ["id"])["id"] for name in own.configs] for own in (old, new))
    return was != now
