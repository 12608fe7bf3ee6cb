"""SemEval-2016 Task 6, with the sentiment labels that its organisers added later."""

import csv
from pathlib import Path

import pandas as pd

from metric_script.labels import SENTIMENT, STANCE, encode

from ..corpus import About, Corpus
from ..files.account import Account

ABOUT = About(
    summary="SemEval-2016 Task 6: tweets on five targets (`train`, `test`) and on Donald Trump (`test_trump`).",
    stance_by="Crowd workers, for the task's organisers.",
    sentiment_by="Crowd workers, for the task's organisers.",
    terms="Released for research. The owner asks that the annotations be cited and not redistributed; point others to "
    "<https://saifmohammad.com/WebPages/StanceDataset.htm>.",
    flaws=(
        "`train` is the task's trial and training files together. Ghosh et al. (2019) leave out the 100 trial rows.",
        "Some classes are very rare within a target: climate change has 11 test tweets against.",
        "Papers report favor/against F1 either pooled or as a mean over targets. The two differ by up to 25 points.",
    ),
    citation="Saif Mohammad, Svetlana Kiritchenko, Parinaz Sobhani, Xiaodan Zhu and Colin Cherry. SemEval-2016 Task 6: "
    "Detecting Stance in Tweets. SemEval 2016. For sentiment: Saif Mohammad, Parinaz Sobhani and Svetlana "
    "Kiritchenko. Stance and Sentiment in Tweets. ACM Transactions on Internet Technology, 2017.",
)

SPLITS = {"trialdata": "train", "trainingdata": "train", "testdata-taskA": "test", "testdata-taskB": "test_trump"}
ACCOUNT = Account(
    "the four all-annotations files",
    {"id": "'ID'", "target": "'Target'", "text": "'Tweet'", "stance": "'Stance'", "sentiment": "'Sentiment'"},
    {
        "stance": {"AGAINST": "against", "FAVOR": "in favor", "NONE": "neutral"},
        "sentiment": {"NEGATIVE": "negative", "NEITHER": "neutral", "POSITIVE": "positive"},
    },
    ["'Opinion towards'"],
)


def read(files: dict[str, Path]) -> Corpus:
    parts = [_read(files[f"semeval/{name}-all-annotations.txt"]).assign(split=split) for name, split in SPLITS.items()]
    return Corpus(pd.concat(parts, ignore_index=True), ABOUT, ACCOUNT)


def _read(path: Path) -> pd.DataFrame:
    source = pd.read_csv(path, sep="\t", encoding="latin-1", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)
    return pd.DataFrame({"id": source["ID"], "text": source["Tweet"], "target": source["Target"]}).assign(
        stance=encode(source["Stance"], STANCE, "Stance"), sentiment=encode(source["Sentiment"], SENTIMENT, "Sentiment")
    )
