"""Where downloads, embeddings and unfinished training runs are kept, and the checksums that key them."""

import hashlib
import os
import platform
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import StanceEvalError


def cache_folder(name: str) -> Path:
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("STANCE_EVAL_CACHE") or user_cache_dir("stance-eval")).expanduser() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StanceEvalError(
            f"Cannot make the cache folder {folder}: {error.strerror}. Set STANCE_EVAL_CACHE to one that you can write."
        ) from error
    return folder


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*parts: object) -> str:
    """A short checksum of plain values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def versions(libraries: Iterable[str]) -> list[str | None]:
    """Python's, and each library's if it is installed."""
    from importlib import metadata

    found: list[str | None] = [platform.python_version()]
    for library in libraries:
        try:
            found.append(metadata.version(library))
        except metadata.PackageNotFoundError:
            found.append(None)
    return found


def code_digest(definition: Callable[..., object], *folders: Path) -> str:
    """Of the files in the folders, and of a function's or class's own, which may be someone else's."""
    paths = [
        path for folder in folders for kind in ("py", "tsv", "jinja") for path in sorted(folder.rglob(f"*.{kind}"))
    ]
    home = getattr(sys.modules.get(definition.__module__), "__file__", None)
    # Code in a notebook has no file, so nothing made by it is taken for unchanged.
    return digest(list(map(file_digest, paths)), file_digest(Path(home)) if home else os.urandom(8))
