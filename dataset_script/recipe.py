"""What to build: a corpus, where its data is, and the protocol."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import metric_script

from .corpora import BUILT_IN
from .errors import StanceEvalError
from .files.cache import digest, file_digest, versions
from .manifest import Record, stored_texts
from .sources import Sources

if TYPE_CHECKING:
    from .corpus import Corpus

PROTOCOLS = ("strict", "paper")
# Another version of any of these, or of Python, can change the bytes.
LIBRARIES = """afinn chardet ftfy ijson jinja2 nltk numpy onnxruntime orjson pandas pyarrow python-calamine pyyaml regex
scikit-learn scipy textblob tokenizers vaderSentiment wordninja""".split()  # noqa: SIM905
PAPER_LIBRARIES = ["bertopic", "hdbscan", "llvmlite", "numba", "pynndescent", "umap-learn"]


@dataclass(frozen=True)
class OwnCorpus:
    data: Any  # a path, or a table in memory
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> column name; "" for none
    labels: Mapping[Any, str] = field(default_factory=dict)  # value -> class name, or "skip"
    sentiment_labels: Mapping[Any, str] = field(default_factory=dict)
    target: str | None = None  # of all rows
    sheets: Sequence[str] = ()

    @property
    def path(self) -> Path | None:
        return Path(self.data).expanduser() if isinstance(self.data, str | Path) else None


@dataclass(frozen=True)
class Recipe:
    corpus: str
    sources: Sources
    protocol: str = "strict"
    tweets: tuple[Path, ...] = ()
    own: OwnCorpus | None = None
    encoding: str | None = None
    earlier: tuple[Path, Record] | None = None  # a built folder and its record, to whose texts `tweets` add

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise StanceEvalError(f"Unknown protocol {self.protocol!r}; choose from {', '.join(PROTOCOLS)}.")
        if self.tweets and self.corpus != "climate":
            raise StanceEvalError(f"--tweets supplies the text of climate, not of {self.corpus}.")
        if self.own is None:
            if self.corpus not in BUILT_IN:
                raise StanceEvalError(
                    f"Unknown corpus {self.corpus!r}; choose from {', '.join(BUILT_IN)}, or pass --file and --name."
                )
        elif not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", self.corpus):
            raise StanceEvalError(f"The name {self.corpus!r} must be a letter and up to 39 letters, digits, _ or -.")
        elif re.fullmatch(rf"{'|'.join(BUILT_IN)}|default|.*_paper|.*_fold\d+", self.corpus.lower()):
            raise StanceEvalError(f"The name {self.corpus!r} is reserved for the built-in corpora; choose another.")

    @property
    def name(self) -> str:
        """The built corpus's name, which differs by protocol so that both can share a folder."""
        return self.corpus if self.protocol == "strict" else f"{self.corpus}_{self.protocol}"

    @cached_property
    def files(self) -> dict[str, Path]:
        return {} if self.own else self.sources.files(self.corpus)

    @cached_property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of every file that is read."""
        supplied = [self.own.path] if self.own and self.own.path else self.tweets
        paths = [*self.files.items(), *((path.name, path) for path in supplied)]
        try:
            given = {(name, file_digest(path)) for name, path in paths}
        except OSError as error:
            raise StanceEvalError(f"Cannot read {error.filename}: {error.strerror}.") from error
        return sorted(
            given | {(name, checksum) for name, checksum in (self.earlier[1]["sources"] if self.earlier else ())}
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the code, a library, the data or an option does."""
        code = [path for kind in ("py", "tsv", "jinja") for path in sorted(Path(__file__).parent.rglob(f"*.{kind}"))]
        code += sorted(Path(metric_script.__path__[0]).glob("*.py"))
        own: object = None
        if self.own and self.own.path:
            own = repr(replace(self.own, data=None))
        elif self.own:  # data in memory has no checksum, so what is read from it stands in
            own = (corpus := self.read()).rows.to_dict("list"), corpus.account, corpus.dropped
        libraries = versions(LIBRARIES + (PAPER_LIBRARIES if self.protocol == "paper" else []))
        return digest(self.name, self.checksums, self.encoding, own, list(map(file_digest, code)), libraries)

    def read(self) -> "Corpus":
        reader = import_module(f"{__package__}.corpora.{'own' if self.own else self.corpus}")
        if self.own:
            return reader.read(self.own, self.encoding)
        if self.tweets:
            return reader.read(
                self.files, self.tweets, self.encoding, stored_texts(*self.earlier) if self.earlier else {}
            )
        return reader.read(self.files)
