"""Replace a folder whole or not at all: build beside it, then let the two change places."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import StanceEvalError
from ..files.in_use import patiently
from ..progress import note


def _beside(folder: Path, purpose: str) -> Path:
    return folder.with_name(f".{folder.name}.stance-eval.{purpose}")


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder beside it, while other builds wait. What a killed one left is cleared up first."""
    if folder == Path.cwd() or folder in Path.cwd().parents or folder.is_mount():
        raise StanceEvalError(
            f"{folder} is a mount point or holds the working directory, so it cannot be replaced whole. "
            f"Use a folder inside it, such as {folder / 'dataset'}."
        )
    if folder.exists() and not os.access(folder, os.W_OK):
        raise StanceEvalError(f"Cannot write to {folder}: it is read-only.")
    lock = FileLock(_beside(folder, "lock"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            note(f"Waiting for another build of {folder}")
            lock.acquire()
    except OSError as error:
        raise StanceEvalError(f"Cannot write to {folder.parent}: {error.strerror}.") from error
    try:
        if _beside(folder, "old").exists() and not folder.exists():
            _beside(folder, "old").rename(folder)
        for purpose in ("old", "new"):
            shutil.rmtree(_beside(folder, purpose), ignore_errors=True)
        _beside(folder, "new").mkdir()
        yield _beside(folder, "new")
    except OSError as error:
        raise StanceEvalError(f"Cannot write {folder}, which is left as it was: {error}.") from error
    finally:
        shutil.rmtree(_beside(folder, "new"), ignore_errors=True)
        lock.release()


def commit(draft: Path, folder: Path, outdated: Collection[str]) -> None:
    """Put the draft in the folder's place. Every file there that is not `outdated` is carried over, ours or not."""
    if not folder.exists():
        patiently(lambda: draft.rename(folder), folder)
        return

    def left_behind(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name).relative_to(folder).as_posix() in outdated]

    shutil.copytree(folder, draft, symlinks=True, ignore=left_behind, copy_function=_link, dirs_exist_ok=True)
    old = _beside(folder, "old")
    patiently(lambda: folder.rename(old), folder)  # `draft_of` repairs a kill between these two
    try:
        patiently(lambda: draft.rename(folder), folder)
    finally:
        if not folder.exists():
            old.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def _link(source: str, target: str) -> None:
    if os.path.lexists(target):
        raise StanceEvalError(f"{source} was not made by a build, and this one would overwrite it. Move it away.")
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy2(source, target)
