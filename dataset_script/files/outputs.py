"""Write a result whole or not at all, and never over a file that is not an earlier result of its kind."""

import glob
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import StanceEvalError
from .formats import identity
from .in_use import patiently


@dataclass(frozen=True)
class Output:
    """Making one checks the path, so that a mistake shows before the work and not after it."""

    path: Path
    kind: str
    is_own: Callable[[Path], bool]

    def __post_init__(self) -> None:
        self._check()
        folder = next(folder for folder in self.path.absolute().parents if folder.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise StanceEvalError(f"Cannot write {self.path}.")

    def check_apart(self, origins: Iterable[object]) -> None:
        """From the files that were read."""
        if self.path.exists() and identity(self.path) in (
            origin[:2] for origin in origins if isinstance(origin, tuple)
        ):
            raise StanceEvalError(f"{self.path} is also an input, so it is left alone. Choose another name.")

    def write(self, save: Callable[[Path], object]) -> None:
        self._check()
        path = self.path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.stance-eval.{os.getpid()}")
        try:
            save(draft)
            patiently(lambda: draft.replace(path), path)
        finally:
            draft.unlink(missing_ok=True)

    def clear_drafts(self) -> None:
        """Those that a killed run has left."""
        for draft in self.path.parent.glob(f".{glob.escape(self.path.name)}.stance-eval.*"):
            draft.unlink()

    def _check(self) -> None:
        path = self.path
        if path.exists() and not (path.is_file() and (not path.stat().st_size or self.is_own(path))):
            raise StanceEvalError(
                f"{path} exists and is not {self.kind}, so it is left alone. Choose another name, or remove it first."
            )


def opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def page_output(path: str | Path | None, command: str, title: str) -> Output | None:
    """For the HTML page of that command, whose title starts so."""

    def is_own(old: Path) -> bool:
        return opening(old).lstrip().startswith(b"<!doctype html>") and f"<title>{title} ".encode() in opening(old)

    return None if path is None else Output(Path(path), f"a page that {command} wrote", is_own)
