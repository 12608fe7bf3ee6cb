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
from .corpora.spec import OWN, Corpus, Files, Spec, language_codes
from .errors import StanceEvalError
from .export.stored import Stored
from .files.cache import code_digest, digest, file_digest, versions

Said = Mapping[Any, str]  # from a value to the name of its class, or to "skip"

PROTOCOLS = ("strict", "paper")
# Another version of any of these, or of Python, can change the bytes.
LIBRARIES = """chardet ftfy ijson jinja2 numpy onnx onnxruntime orjson pandas py3langid pyarrow python-calamine pyyaml
regex safetensors scikit-learn scipy stopwordsiso tokenizers""".split()  # noqa: SIM905
LEXICON_LIBRARIES = ["nltk", "textblob", "vaderSentiment"]
PAPER_LIBRARIES = [*LEXICON_LIBRARIES, "afinn", "bertopic", "hdbscan", "llvmlite", "numba", "pynndescent", "umap-learn"]


@dataclass(frozen=True)
class OwnCorpus:
    data: object  # a path, or a table in memory
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> column name; "" for none
    labels: Said | None = None
    sentiment_labels: Said | None = None
    target: str | None = None  # of all rows
    sheets: Sequence[str] = ()
    encoding: str | None = None
    vote_columns: Sequence[str] = ()
    ignore_columns: Sequence[str] = ()
    language: Sequence[str] = ()

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> OwnCorpus | None:
        """From the keywords of `build` or `load_dataset`."""
        columns = {
            name.removesuffix("_column"): own
            for name, own in given.items()
            if name.endswith("_column") and own is not None
        }
        how = {name: given[name] for name in ("labels", "sentiment_labels", "target")}
        how |= {name: listed(given[name]) for name in ("sheets", "vote_columns", "ignore_columns", "language")}
        if given["file"] is None and (columns or any(how.values())):
            raise StanceEvalError(
                f"Column, label and language options describe your own corpus, so they need {keyword.file}."
            )
        if given["target"] and given["target_column"]:
            raise StanceEvalError(f"Give either {keyword.target} or {keyword.target_column}.")
        return None if given["file"] is None else cls(given["file"], columns, encoding=given["encoding"], **how)

    @property
    def path(self) -> Path | None:
        return Path(self.data).expanduser() if isinstance(self.data, str | Path) else None

    def spec(self, name: str) -> Spec:
        if re.fullmatch(r"default|.*_paper|.*_fold\d+", name.lower()):
            raise StanceEvalError(f"The name {name!r} is reserved, as configs are named so; choose another.")

        if long := [code for code in language_codes(self.language) if len(code) > 2]:
            raise StanceEvalError(
                f"Give the language {long[0]!r} by its code of two letters, or leave it to be detected."
            )

        def read(files: Files) -> Corpus:
            return import_module(".corpora.own.reading", __package__).read(self)

        return replace(OWN, name=name, language=self.language, read=read)


@dataclass(frozen=True)
class Recipe:
    spec: Spec
    sources: Sources
    protocol: str = "strict"
    own: OwnCorpus | None = None
    tweets: Sequence[Path] = ()
    encoding: str | None = None  # of the tweets
    folds_by: str | None = None
    earlier: Sequence[Stored] = ()  # to whose texts the tweets add

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise StanceEvalError(f"Unknown protocol {self.protocol!r}; choose from {', '.join(PROTOCOLS)}.")
        if self.tweets and not self.spec.is_ids_only:
            raise StanceEvalError(f"{keyword.tweets} is for a corpus of tweet IDs, and {self.spec.name} has its text.")
        if self.folds_by is not None and self.protocol != "strict":
            raise StanceEvalError(f"{keyword.folds_by} needs the strict protocol: the paper's fits topics on all rows.")

    @property
    def name(self) -> str:
        """The built corpus's name, which differs by protocol and by folds, so that all can share a folder."""
        if self.folds_by is not None:
            return f"{self.spec.name}_by_" + re.sub(r"\W+", "_", self.folds_by.lower()).strip("_")[:40]
        return self.spec.name if self.protocol == "strict" else f"{self.spec.name}_{self.protocol}"

    @cached_property
    def files(self) -> Files:
        return {} if self.own else self.sources.files(self.spec.name, self.spec.sources, self.spec.files)

    @cached_property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of every file that is read, or was for the earlier texts."""
        supplied = [self.own.path] if self.own and self.own.path else self.tweets
        paths = [*self.files.items(), *((path.name, path) for path in supplied)]
        earlier = {(name, checksum) for own in self.earlier for name, checksum in own.record["sources"]}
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
        return digest(self.name, self.folds_by, self.spec.stored(), self.checksums, self.encoding, own, code, libraries)

    def read(self) -> Corpus:
        from .corpora.rows import checked_rows

        corpus = self.spec.read(self.files)
        corpus = replace(corpus, rows=checked_rows(corpus, self.spec))
        if self.folds_by is not None or self.spec.folds_by:  # of all IDs, so that they do not depend on the tweets
            from .splits.by_column import by_column

            corpus = by_column(corpus, self.spec.folds_by if self.folds_by is None else self.folds_by, self.spec.name)
        return self._with_tweets(corpus) if self.tweets or self.earlier else corpus

    def _with_tweets(self, corpus: Corpus) -> Corpus:
        from .corpora.tweets import read_tweets

        rows, had = corpus.rows, dict[str, str]()
        for earlier in self.earlier:
            earlier.check(f"So its texts cannot be kept: pass all the tweets again, or {keyword.replace(True)}.")
            had |= earlier.texts()
        texts, counted = read_tweets(self.tweets, set(rows["id"].tolist()), self.encoding, had)
        account = corpus.account and replace(corpus.account, notes=["texts are matched by tweet ID"])
        return replace(corpus, rows=rows.assign(text=rows["id"].map(texts)), account=account, counted=counted)
