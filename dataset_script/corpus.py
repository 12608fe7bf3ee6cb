"""A corpus as its reader returns it."""

from dataclasses import dataclass, field

import pandas as pd

from .files.account import Account

NO_SENTIMENT = -1


@dataclass(frozen=True)
class About:
    """What the card says of a corpus, in Markdown."""

    summary: str
    stance_by: str
    sentiment_by: str  # empty where the lexicon vote gives all of it
    terms: str
    flaws: tuple[str, ...] = ()
    citation: str = ""


@dataclass(frozen=True)
class Corpus:
    """`rows` has id, target, stance and sentiment (or NO_SENTIMENT), and may have more.

    text: None for a tweet whose text was not supplied.
    split: where the source fixes a split; "train" or the name of a held-out one.
    fold: where the source fixes the folds.
    """

    rows: pd.DataFrame
    about: About
    account: Account
    dropped: dict[str, int] = field(default_factory=dict)  # source rows left out, by reason
    reading: dict[str, int] = field(default_factory=dict)  # what else the reader counted
    label_hashtags: frozenset[str] = frozenset()  # lower case; those from which the labels were derived

    @property
    def has_text(self) -> pd.Series:
        return self.rows["text"].notna() if "text" in self.rows else pd.Series(False, self.rows.index)

    @property
    def sizes(self) -> dict[str, int]:
        return {"rows": len(self.rows), "texts": int(self.has_text.sum())}
