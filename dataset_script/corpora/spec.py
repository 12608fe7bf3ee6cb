"""All that is known of a corpus, and its rows as its reader returns them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files.account import Account

if TYPE_CHECKING:
    import pandas as pd

NO_SENTIMENT = -1

Files = Mapping[str, Path]  # by their names in the table of sources


@dataclass(frozen=True)
class Corpus:
    """`rows` has id, target and stance (in any spelling that the metric reads), and may have more.

    text: None for a tweet whose text was not supplied.
    sentiment: NO_SENTIMENT where the source has none.
    split: where the source fixes a split; "train" or the name of a held-out one.
    fold: where the source fixes the folds.
    """

    rows: "pd.DataFrame"
    account: Account | None = None  # how it was read, for the build's summary
    dropped: dict[str, int] = field(default_factory=dict)  # source rows left out, by reason
    counted: dict[str, int] = field(default_factory=dict)  # what else the reader met


@dataclass(frozen=True, kw_only=True)
class About:
    """What a built folder stores of a corpus's spec. The prose is Markdown, for the card."""

    summary: str
    stance_by: str
    sentiment_by: str = ""
    terms: str
    flaws: Sequence[str] = ()
    citation: str = ""
    classes: Sequence[str] = ()  # by default, those that the rows have
    language: str = "en"
    genre: str = "tweets"
    main_score: str = "f1"  # the metric's key by which systems are tuned and ranked
    public_columns: Sequence[str] = ()  # all that may be published
    hidden_hashtags: Sequence[str] = ()  # in lower case; those from which the labels were derived
    is_ids_only: bool = False  # its users bring the tweets
    published: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)  # key, source, system
    published_protocol: str | None = None  # if those figures compare only with one


@dataclass(frozen=True, kw_only=True)
class Spec(About):
    name: str
    read: Callable[[Files], Corpus]
    sources: Path | None = None  # a table of its files and checksums, if they are not in the package's own
    test_classes: Sequence[int] = ()  # by which a gold file is known as the test set of the published figures

    def stored(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(About)}


OWN = Spec(
    name="",
    read=NotImplemented,
    summary="A corpus supplied by whoever built this dataset.",
    stance_by="As in the supplied data.",
    sentiment_by="As in the supplied data.",
    terms="Those of the supplied data, which are not recorded here.",
    flaws=("The embedding model, the stop words and the sentiment lexicons are English ones.",),
)
