"""The packaged sample, for the demo and the tests."""

import csv
from pathlib import Path

import pandas as pd

from metric_script.labels import STANCE, encode

from ..corpus import NO_SENTIMENT, About, Corpus
from ..files.account import Account

ABOUT = About(
    summary="Model-written posts on climate change, for trying the tools. No person posted them.",
    stance_by="The language model that wrote them.",
    sentiment_by="",
    terms="MIT licence, as the code.",
    flaws=("A score on it says nothing about real tweets. Its figures and events are invented.",),
)
ACCOUNT = Account("the package's sample.tsv", {"text": "'text'", "stance": "'stance'"})


def read(files: dict[str, Path]) -> Corpus:
    source = pd.read_csv(Path(__file__).with_name("sample.tsv"), sep="\t", skiprows=1, quoting=csv.QUOTE_NONE)
    rows = pd.DataFrame({"id": source.index.map("s{:03}".format), "text": source["text"], "target": "Climate change"})
    return Corpus(
        rows.assign(stance=encode(source["stance"], STANCE, "stance"), sentiment=NO_SENTIMENT), ABOUT, ACCOUNT
    )
