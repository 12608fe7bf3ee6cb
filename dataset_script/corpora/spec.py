"""All that is known of a corpus, and its rows as its reader returns them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metric_script.labels import INVALID, STANCE

from ..advice import listed
from ..errors import StanceEvalError
from ..files.account import Account

if TYPE_CHECKING:
    import pandas as pd

NO_SENTIMENT = -1

Files = Mapping[str, Path]  # by their names in the table of sources


@dataclass(frozen=True)
class Corpus:
    """`rows` has id, target, stance and text, or for a corpus of IDs `fold` in place of text. It may have more.

    stance, sentiment: names of classes, or with an `account` their integers. Sentiment may be blank or NO_SENTIMENT.
    split: where the source fixes a split; "train" or the name of a held-out one.
    fold: where the source fixes the folds; 0 to 4.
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
    hidden_hashtags: Sequence[str] = ()  # those from which the labels were derived
    is_ids_only: bool = False  # its users bring the tweets
    published: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)  # key, source, system
    published_protocol: str | None = None  # if those figures compare only with one


@dataclass(frozen=True, kw_only=True)
class Spec(About):
    name: str
    read: Callable[[Files], Corpus]
    sources: Path | None = None  # a table of its files and checksums, if they are not in the package's own
    test_classes: Sequence[int] = ()  # by which a gold file is known as the test set of the published figures

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", self.name):
            raise StanceEvalError(f"The name {self.name!r} must be a letter and up to 39 letters, digits, _ or -.")
        if INVALID in (classes := sorted(map(STANCE.read_word, listed(self.classes)))):
            raise StanceEvalError(f"{self.name}: the classes must be among {', '.join(STANCE.names)}.")
        tags = (tag.lower() for own in listed(self.hidden_hashtags) for tag in re.findall(r"\w+", own))
        object.__setattr__(self, "classes", [STANCE.names[own] for own in classes])
        object.__setattr__(self, "hidden_hashtags", list(tags))
        for name in ("flaws", "public_columns"):  # one string is not a sequence of letters
            object.__setattr__(self, name, listed(getattr(self, name)))

    def stored(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(About)}


OWN = Spec(
    name="own",
    read=NotImplemented,
    summary="A corpus supplied by whoever built this dataset.",
    stance_by="As in the supplied data.",
    sentiment_by="As in the supplied data.",
    terms="Those of the supplied data, which are not recorded here.",
    flaws=("The embedding model and the stop words are English ones.",),
)
