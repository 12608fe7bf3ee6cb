"""`stance-eval.json`: what a built folder holds. The card, the commands and `push` all work from it."""

import json
from pathlib import Path
from typing import Any

from .errors import StanceEvalError
from .files.cache import digest, file_digest

MANIFEST = "stance-eval.json"
CARD = "README.md"
MISSING_IDS = "missing_ids.txt"
FORMAT = 1

Record = dict[str, Any]  # one corpus, as `export.export` describes it
Manifest = dict[str, Record]  # by the built corpus's name


def dump_manifest(manifest: Manifest, **more: Any) -> str:
    return json.dumps({"format": FORMAT, "corpora": dict(sorted(manifest.items())), **more}, indent=1) + "\n"


def read_manifest(folder: str | Path) -> Manifest:
    path = Path(folder) / MANIFEST
    if not path.is_file():
        raise StanceEvalError(f"{folder} is not a built dataset: it has no {MANIFEST}. `stance-eval build` makes one.")
    try:
        content = json.loads(path.read_bytes())
        version, manifest = int(content["format"]), dict(content["corpora"])
    except (ValueError, KeyError, TypeError) as error:
        raise StanceEvalError(f"{path} is damaged ({error!r}). Build into a new folder.") from None
    if version > FORMAT:
        raise StanceEvalError(
            f"{path} has format {version}, and this version reads up to {FORMAT}. Upgrade stance-eval."
        )
    return manifest


def read_record(folder: str | Path, corpus: str) -> Record:
    manifest = read_manifest(folder)
    if corpus not in manifest:
        raise StanceEvalError(f"{folder} has no corpus {corpus!r}; it holds {', '.join(manifest)}.")
    return manifest[corpus]


def changed_files(folder: Path, record: Record) -> list[str]:
    """The corpus's files that are missing, or not as they were built."""
    files = record["files"].items()
    return [path for path, checksum in files if not (folder / path).is_file() or file_digest(folder / path) != checksum]


def content_hash(record: Record, config: str) -> str:
    return digest([record["files"][split["path"]] for split in record["configs"][config]["splits"].values()])


def stored_texts(folder: Path, record: Record) -> dict[str, str]:
    """By ID, the texts of a folded corpus. Each is in one fold's validation split."""
    import pyarrow.parquet as pq

    texts: dict[str, str] = {}
    for path in (config["splits"]["validation"]["path"] for config in record["configs"].values()):
        if path in changed_files(folder, record | {"files": {path: record["files"][path]}}):
            raise StanceEvalError(
                f"{folder / path} is not as it was built, so its texts cannot be kept. Pass all the files of tweets "
                "again, or --replace to start afresh."
            )
        texts |= zip(*pq.read_table(folder / path, columns=["id", "text"]).to_pydict().values(), strict=True)
    return texts
