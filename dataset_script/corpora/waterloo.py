"""The University of Waterloo's climate tweets, with text."""

from pathlib import Path

import pandas as pd

from metric_script.labels import AGAINST, FAVOR, NEUTRAL

from ..corpus import NO_SENTIMENT, About, Corpus
from ..files.account import Account

ABOUT = About(
    summary="Tweets on man-made climate change, from a part of the 43,943 collected at the University of Waterloo.",
    stance_by="People, for the University of Waterloo's collection.",
    sentiment_by="",
    terms="None were found. The copy that is read comes from a third party's repository.",
    flaws=(
        "Most rows are retweets, and one tweet occurs over 300 times. Pass `groups` when you ask for an interval.",
        "`id` is the source's row key, not a tweet ID.",
        "Many texts hold mojibake. `clean_text` repairs what can be repaired, but lost emoji stay lost.",
    ),
    citation="Chris Bauch, University of Waterloo. Twitter Climate Change Sentiment Dataset.",
)

STANCES = {1: FAVOR, 0: NEUTRAL, -1: AGAINST}  # the source calls this column "sentiment"; its 2 is news
ACCOUNT = Account(
    "train.csv",
    {"id": "'tweetid'", "text": "'message'", "stance": "'sentiment'"},
    {"stance": {"-1": "against", "0": "neutral", "1": "in favor", "2": "skip"}},
)


def read(files: dict[str, Path]) -> Corpus:
    source = pd.read_csv(files["waterloo/train.csv"], dtype={"tweetid": str}, keep_default_na=False)
    kept = source[source["sentiment"].isin(list(STANCES))].reset_index()
    rows = pd.DataFrame({"id": kept["tweetid"], "text": kept["message"], "stance": kept["sentiment"].map(STANCES)})
    rows = rows.assign(target="Climate change", sentiment=NO_SENTIMENT)
    return Corpus(rows, ABOUT, ACCOUNT, dropped={"labelled as news, which is not a stance": len(source) - len(kept)})
