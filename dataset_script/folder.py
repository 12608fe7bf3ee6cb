"""Replace a folder whole or not at all: build beside it, then let the two change places."""

import ctypes
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import StanceEvalError
from .progress import note


def _beside(folder: Path, purpose: str) -> Path:
    return folder.with_name(f".{folder.name}.stance-eval.{purpose}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other builds away from the folder, and clear up after one that was killed."""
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
        yield
    finally:
        lock.release()


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder on the same file system, which is removed afterwards."""
    draft = _beside(folder, "new")
    try:
        draft.mkdir()
        yield draft
    except OSError as error:
        raise StanceEvalError(f"Cannot write {folder}, which is left as it was: {error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def commit(draft: Path, folder: Path, outdated: Collection[str]) -> None:
    """Put the draft in the folder's place. Every file there that is not `outdated` is carried over, ours or not."""
    if not folder.exists():
        draft.rename(folder)
        return

    def left_behind(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name).relative_to(folder).as_posix() in outdated]

    shutil.copytree(folder, draft, symlinks=True, ignore=left_behind, copy_function=_link, dirs_exist_ok=True)
    if not _exchange(draft, folder):  # `locked` repairs a kill between these two
        folder.rename(_beside(folder, "old"))
        draft.rename(folder)
        shutil.rmtree(_beside(folder, "old"), ignore_errors=True)


def _link(source: str, target: str) -> None:
    if os.path.lexists(target):
        raise StanceEvalError(f"{source} was not made by a build, and this one would overwrite it. Move it away.")
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy2(source, target)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, if the system can. Python has no call for it."""
    if sys.platform == "win32":
        return False
    system, paths = ctypes.CDLL(None), (os.fsencode(one), os.fsencode(other))
    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    if hasattr(system, "renameat2"):
        return system.renameat2(here, paths[0], here, paths[1], swap) == 0
    return hasattr(system, "renamex_np") and system.renamex_np(*paths, swap) == 0
