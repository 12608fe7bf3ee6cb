"""What to build: a corpus, where its data is, and the protocol."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import metric_script

from .cache import digest, file_digest
from .corpora import BUILT_IN
from .errors import StanceEvalError
from .sources import Sources

if TYPE_CHECKING:
    from .corpus import Corpus

PROTOCOLS = ("strict", "paper")
# Another version of any of these can change the bytes.
LIBRARIES = (
    "afinn",
    "ftfy",
    "numpy",
    "onnxruntime",
    "pyarrow",
    "scikit-learn",
    "textblob",
    "vaderSentiment",
    "wordninja",
)


@dataclass(frozen=True)
class OwnCorpus:
    data: Any  # a path, a DataFrame or a Dataset
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> column name; "" for none
    labels: Mapping[str, str] = field(default_factory=dict)  # value -> class name, or "skip"
    sentiment_labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    corpus: str
    sources: Sources
    protocol: str = "strict"
    tweets: tuple[Path, ...] = ()
    own: OwnCorpus | None = None
    encoding: str | None = None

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
        supplied = [Path(self.own.data)] if self.own and isinstance(self.own.data, str | Path) else self.tweets
        paths = [*self.files.items(), *((path.name, path) for path in supplied)]
        try:
            return sorted((name, file_digest(path)) for name, path in paths)
        except OSError as error:
            raise StanceEvalError(f"Cannot read {error.filename}: {error.strerror}.") from error

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the code, the data or an option does."""
        here = Path(__file__).parent
        code = [path for kind in ("py", "tsv", "jinja") for path in sorted(here.rglob(f"*.{kind}"))]
        code.append(Path(metric_script.__path__[0], "labels.py"))
        own = None
        if self.own:  # data in memory has no checksum, so its rows stand in
            rows = None if self.checksums else self.read().rows.to_dict("list")
            own = [rows, *(sorted(o.items()) for o in (self.own.columns, self.own.labels, self.own.sentiment_labels))]
        versions = [metric_script.__version__, *map(metadata.version, LIBRARIES)]
        return digest(self.name, self.checksums, self.encoding, own, list(map(file_digest, code)), versions)

    def read(self) -> "Corpus":
        reader = import_module(f"{__package__}.corpora.{'own' if self.own else self.corpus}")
        if self.own:
            return reader.read(self.own, self.corpus, self.encoding)
        return reader.read(self.files, self.tweets, self.encoding) if self.tweets else reader.read(self.files)
