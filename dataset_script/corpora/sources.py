"""Find a corpus's files in a folder, or download them. `sources.tsv` lists each file's mirrors and checksums."""

import csv
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..advice import keyword
from ..errors import StanceEvalError
from ..files.cache import cache_folder, digest, file_digest
from ..progress import note

if TYPE_CHECKING:
    from ..files.download import Downloader

TABLE = Path(__file__).with_name("sources.tsv")
SHOWN = 3  # files in a message. A longer list goes into a file

Mirrors = dict[str, str]  # address -> SHA-256 of the bytes there, in the order to try


class Lack(NamedTuple):
    corpus: str
    path: Path
    address: str
    problem: str


def mirrors_of(prefix: str, sources: Path) -> dict[str, Mirrors]:
    files: dict[str, Mirrors] = {}
    with sources.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["file"].startswith(prefix):
                files.setdefault(row["file"], {})[row["url"]] = row["sha256"].lower()
    return files


@dataclass
class Sources:
    """A folder of source files, and whether what it lacks is downloaded into it."""

    folder: Path
    download: bool
    _lacks: dict[str, list[Lack]] = field(default_factory=dict)  # by the message that told of them

    @classmethod
    def at(cls, folder: str | Path | None = None) -> Sources:
        """The given folder, else STANCE_EVAL_SOURCES, else downloads into the cache."""
        folder = folder or os.environ.get("STANCE_EVAL_SOURCES")
        return cls(Path(folder).expanduser(), False) if folder else cls(cache_folder("sources"), True)

    def files(self, corpus: str, table: str | Path | None = None, prefix: str = "") -> dict[str, Path]:
        """The corpus's files by name, each checked against its checksum now. The error lists all that are not there."""
        files = mirrors_of(prefix or f"{corpus}/", Path(table or TABLE))
        if table and not files:
            raise StanceEvalError(f"{table} lists no file whose name begins with {prefix or f'{corpus}/'}.")
        lacks = [
            Lack(corpus, self.folder / name, next(iter(mirrors)), problem)
            for name, mirrors in files.items()
            if (problem := self._obtain(self.folder / name, mirrors))
        ]
        if lacks:
            self._lacks[message := _told(lacks)] = lacks
            raise StanceEvalError(message)
        return {name: self.folder / name for name in files}

    def merged(self, messages: Iterable[str]) -> str:
        """Several corpora's failures, with one message for all the files that they lack."""
        distinct = dict.fromkeys(messages)
        lacks = [lack for own in distinct for lack in self._lacks.get(own, ())]
        return "\n".join([*([_told(lacks)] if lacks else []), *(own for own in distinct if own not in self._lacks)])

    @cached_property
    def _downloader(self) -> "Downloader":
        from ..files.download import Downloader

        return Downloader()

    def _obtain(self, path: Path, mirrors: Mirrors) -> str | None:
        """Make sure that `path` holds the right bytes, or say why it does not."""
        found = file_digest(path) if path.is_file() else None
        if found in mirrors.values():
            return None
        if not self.download:
            expected = next(iter(mirrors.values()))
            return f"wrong checksum (SHA-256 {found[:12]}..., expected {expected[:12]}...)" if found else "missing"
        if not all(map(self._downloader.has_given_up, mirrors)):
            note(f"Downloading {path.relative_to(self.folder).as_posix()}")
        failures = []
        for address, checksum in mirrors.items():
            if not (failure := self._downloader.get(address, checksum, path)):
                return None
            failures.append(failure)
        return "; ".join(dict.fromkeys(failures))


def _told(lacks: Collection[Lack]) -> str:
    if len(lacks) <= SHOWN:
        lines = [f"{own.path}: {own.problem}\n    get it from {own.address}" for own in lacks]
    else:
        causes = Counter(own.problem.partition(" (SHA")[0] for own in lacks)
        listing = cache_folder("lists") / f"missing-{digest(lacks)[:8]}.tsv"
        rows = "".join(f"{own.path}\t{own.address}\t{own.problem}\n" for own in lacks)
        listing.write_text(f"save as\taddress\tproblem\n{rows}", encoding="utf-8")
        lines = [f"{count} file{'s' * (count > 1)}: {cause}" for cause, count in causes.items()]
        lines.append(f"Each one's path and address are in {listing}")
    return (
        f"Cannot get the files of {', '.join(dict.fromkeys(own.corpus for own in lacks))}.\n  "
        + "\n  ".join(lines)
        + "\nSave each at its path, or run `stance-eval fetch` where they can be had and pass that folder as "
        f"{keyword.sources}."
    )
