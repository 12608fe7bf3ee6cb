"""What to build: a corpus, where its data is, and the protocol."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import metric_script

from .advice import keyword, listed
from .corpora import CORPORA
from .corpora.sources import Sources
from .corpora.spec import OWN, Corpus, Files, Spec
from .errors import StanceEvalError
from .export.stored import Stored
from .files.cache import code_digest, digest, file_digest, versions

Said = Mapping[Any, str]  # from a value to the name of its class, or to "skip"

PROTOCOLS = ("strict", "paper")
# Another version of any of these, or of Python, can change the bytes.
LIBRARIES = """afinn chardet ftfy ijson jinja2 nltk numpy onnxruntime orjson pandas py3langid pyarrow python-calamine
pyyaml regex scikit-learn scipy textblob tokenizers vaderSentiment wordninja""".split()  # noqa: SIM905
PAPER_LIBRARIES = ["bertopic", "hdbscan", "llvmlite", "numba", "pynndescent", "umap-learn"]


@dataclass(frozen=True)
class OwnCorpus:
    data: object  # a path, or a table in memory
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> column name; "" for none
    labels: Said | None = None
    sentiment_labels: Said | None = None
    target: str | None = None  # of all rows
    sheets: Sequence[str] = ()
    encoding: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "OwnCorpus | None":
        """From the keywords of `build` or `load_dataset`."""
        columns = {
            name.removesuffix("_column"): own
            for name, own in given.items()
            if name.endswith("_column") and own is not None
        }
        how = given["labels"], given["sentiment_labels"], given["target"], listed(given["sheets"])
        if given["file"] is None and (columns or any(how)):
            raise StanceEvalError(f"Column and label options describe your own corpus, so they need {keyword.file}.")
        if given["target"] and given["target_column"]:
            raise StanceEvalError(f"Give either {keyword.target} or {keyword.target_column}.")
        return None if given["file"] is None else cls(given["file"], columns, *how, given["encoding"])

    @property
    def path(self) -> Path | None:
        return Path(self.data).expanduser() if isinstance(self.data, str | Path) else None

    def spec(self, name: str) -> Spec:
        if re.fullmatch(rf"{'|'.join(CORPORA.built_in)}|default|.*_paper|.*_fold\d+", name.lower()):
            raise StanceEvalError(f"The name {name!r} is reserved for the built-in corpora; choose another.")
        return replace(OWN, name=name, read=lambda files: import_module(".corpora.own", __package__).read(self))


@dataclass(frozen=True)
class Recipe:
    spec: Spec
    sources: Sources
    protocol: str = "strict"
    own: OwnCorpus | None = None
    tweets: Sequence[Path] = ()
    encoding: str | None = None  # of the tweets
    earlier: Stored | None = None  # to whose texts the tweets add

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise StanceEvalError(f"Unknown protocol {self.protocol!r}; choose from {', '.join(PROTOCOLS)}.")
        if self.tweets and not self.spec.is_ids_only:
            raise StanceEvalError(f"{keyword.tweets} is for a corpus of tweet IDs, and {self.spec.name} has its text.")

    @property
    def name(self) -> str:
        """The built corpus's name, which differs by protocol so that both can share a folder."""
        return self.spec.name if self.protocol == "strict" else f"{self.spec.name}_{self.protocol}"

    @cached_property
    def files(self) -> Files:
        return {} if self.own else self.sources.files(self.spec.name, self.spec.sources)

    @cached_property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of every file that is read, or was for the earlier texts."""
        supplied = [self.own.path] if self.own and self.own.path else self.tweets
        paths = [*self.files.items(), *((path.name, path) for path in supplied)]
        earlier = {(name, checksum) for name, checksum in self.earlier.record["sources"]} if self.earlier else set()
        try:
            return sorted(earlier | {(name, file_digest(path)) for name, path in paths})
        except OSError as error:
            raise StanceEvalError(f"Cannot read {error.filename}: {error.strerror}.") from error

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the code, a library, the data or an option does."""
        own: object = self.own and repr(replace(self.own, data=None))
        # Data in no listed file, and another package's reader, have no checksum. What is read stands in.
        if not self.checksums or not (self.own or self.spec.name in CORPORA.built_in):
            own = (corpus := self.read()).rows.to_dict("list"), corpus.account, corpus.dropped
        libraries = versions(LIBRARIES + (PAPER_LIBRARIES if self.protocol == "paper" else []))
        code = code_digest(Path(__file__).parent, Path(metric_script.__path__[0]))
        return digest(self.name, self.spec.stored(), self.checksums, self.encoding, own, code, libraries)

    def read(self) -> Corpus:
        from .corpora.rows import checked_rows

        corpus = self.spec.read(self.files)
        rows = checked_rows(corpus, self.spec)
        if not self.tweets and not self.earlier:
            return replace(corpus, rows=rows)
        from .corpora.tweets import read_tweets

        if self.earlier:
            self.earlier.check(f"So its texts cannot be kept: pass all the tweets again, or {keyword.replace(True)}.")
        had = self.earlier.texts() if self.earlier else {}
        texts, counted = read_tweets(self.tweets, set(rows["id"].tolist()), self.encoding, had)
        account = corpus.account and replace(corpus.account, notes=["texts are matched by tweet ID"])
        return replace(corpus, rows=rows.assign(text=rows["id"].map(texts)), account=account, counted=counted)
