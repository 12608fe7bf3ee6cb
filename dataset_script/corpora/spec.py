"""All that is known of a corpus, and its rows as its reader returns them."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metric_script.labels import INVALID, STANCE

from ..advice import listed
from ..errors import StanceEvalError
from ..files.account import Account
from .agreement import Agreement

if TYPE_CHECKING:
    import pandas as pd

NO_SENTIMENT = -1
THREE_CLASSES = STANCE.names
# Those that let anyone republish, by the Hub's names. export/licences has their texts.
LICENCES = ("mit", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-sa-4.0")

Files = Mapping[str, Path]  # by their names in the table of sources


@dataclass(frozen=True)
class Corpus:
    """`rows` has id, target, stance and text, or for a corpus of IDs `fold` in place of text. Any more are kept.

    stance, sentiment: names of classes, or with an `account` their integers. Sentiment may be blank or NO_SENTIMENT.
    split: where the source fixes a split; "train" or the name of a held-out one.
    fold: where the source fixes the folds; numbered from 0.
    """

    rows: "pd.DataFrame"
    account: Account | None = None  # how it was read, for the build's summary
    dropped: dict[str, int] = field(default_factory=dict)  # source rows left out, by reason
    counted: dict[str, int] = field(default_factory=dict)  # what else the reader met
    agreement: Agreement | None = None  # between its annotators
    held_out: Sequence[str] = ()  # what each fold holds, where that is whole values of a column
    split_by: str = "target"  # that column; or else the one of which a fixed split may hold out whole values


@dataclass(frozen=True, kw_only=True)
class About:
    """What a built folder stores of a corpus's spec. The prose is Markdown, for the card."""

    summary: str
    stance_by: str
    sentiment_by: str = ""
    terms: str
    licence: str = ""  # one of LICENCES, if all of the corpus may be public
    homepage: str = ""
    copy: str = ""  # whose it is
    flaws: Sequence[str] = ()
    citation: str = ""
    classes: Sequence[str] = ()  # by default, those that the rows have
    language: str | Sequence[str] = ()  # ISO 639 codes; by default, those that the texts read as
    genre: str = "tweets"
    main_score: str = "f1"  # the metric's key by which systems are tuned and ranked
    public_columns: Sequence[str] = ()  # all that may be published without a licence
    hidden_hashtags: Sequence[str] = ()  # those from which the labels were derived
    is_ids_only: bool = False  # its users bring the tweets
    published: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)  # key, source, system
    published_protocol: str | None = None  # if those figures compare only with one


@dataclass(frozen=True, kw_only=True)
class Spec(About):
    name: str
    read: Callable[[Files], Corpus]
    sources: str | Path | None = None  # a table of its files and checksums, if they are not in the package's own
    files: str = ""  # how their names in the table begin, if not with the corpus's name and a slash
    sizes: Mapping[str, int] = field(default_factory=dict)  # the source's rows in each split, or in all "folds"
    folds_by: str = ""  # a column whose values must each stay in one fold
    test_classes: Sequence[int] = ()  # by which a gold file is known as the test set of the published figures

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", self.name):
            raise StanceEvalError(f"The name {self.name!r} must be a letter and up to 39 letters, digits, _ or -.")
        if sys.platform == "win32" and os.path.isreserved(self.name):
            raise StanceEvalError(f"Windows allows no folder named {self.name!r}; choose another name.")
        if INVALID in (classes := sorted(map(STANCE.read_word, listed(self.classes)))):
            raise StanceEvalError(f"{self.name}: the classes must be among {', '.join(STANCE.names)}.")
        if self.licence not in ("", *LICENCES):
            raise StanceEvalError(f"{self.name}: the licence must be one of {', '.join(LICENCES)}; others go in terms.")
        object.__setattr__(self, "language", language_codes(self.language))
        tags = (tag.lower() for own in listed(self.hidden_hashtags) for tag in re.findall(r"\w+", own))
        object.__setattr__(self, "classes", [STANCE.names[own] for own in classes])
        object.__setattr__(self, "hidden_hashtags", list(tags))
        for name in ("flaws", "public_columns"):  # one string is not a sequence of letters
            object.__setattr__(self, name, listed(getattr(self, name)))

    def stored(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(About)}


def language_codes(given: str | Sequence[str]) -> list[str]:
    """From de, DE, de-AT or "de,fr"."""
    named = [code for own in listed(given) for code in own.lower().replace(",", " ").split()]
    codes = [re.split("[-_]", code)[0] for code in named]
    if wrong := [code for code in codes if not re.fullmatch("[a-z]{2,3}", code)]:
        raise StanceEvalError(f"{wrong[0]!r} is not a language's ISO 639 code, such as en, de or ar.")
    return list(dict.fromkeys(codes))


OWN = Spec(
    name="own",
    read=NotImplemented,
    summary="A corpus supplied by whoever built this dataset.",
    stance_by="As in the supplied data.",
    sentiment_by="As in the supplied data.",
    terms="Those of the supplied data, which are not recorded here.",
)
