"""Where downloads, embeddings and unfinished training runs are kept, and the checksums that key them."""

import hashlib
import os
import platform
from collections.abc import Iterable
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


def code_digest(*folders: Path) -> str:
    kinds = ("py", "tsv", "jinja", "npz", "xz")
    paths = (path for own in folders for kind in kinds for path in sorted(own.rglob(f"*.{kind}")))
    return digest(list(map(file_digest, paths)))
