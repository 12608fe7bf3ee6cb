"""MPCHI: sentences on five health claims, as Ghosh et al. split them."""

import re
from pathlib import Path

import pandas as pd

from metric_script.labels import STANCE, encode

from ..corpus import NO_SENTIMENT, About, Corpus
from ..files.account import Account

ABOUT = About(
    summary="Sentences from the web on five health claims, each worded as a question. In favor means yes.",
    stance_by="People, for Sen et al. (2018).",
    sentiment_by="",
    terms="No licence is stated.",
    flaws=(
        "Two lines of the source's skin cancer training file each fuse two records. The labelled one of each is kept.",
        "The source numbers each claim's rows separately, so `id` starts with the claim.",
    ),
    citation="Sen et al. (2018), who collected it. For the split: Ghosh, Singhania, Singh, Rudra and Ghosh. Stance "
    "Detection in Web and Social Media: A Comparative Study. CLEF 2019.",
)

CLAIMS = ("EC", "HRT", "MMR", "SC", "VC")
ACCOUNT = Account(
    "each claim's train.txt and test.txt",
    {"id": "column 1", "target": "column 2", "text": "column 3", "stance": "column 4"},
    {"stance": {"AGAINST": "against", "FAVOR": "in favor", "NONE": "neutral"}},
)


def read(files: dict[str, Path]) -> Corpus:
    records, unlabelled = [], 0
    for split in ("train", "test"):
        for claim in CLAIMS:
            lines = files[f"mpchi/{claim}/{split}.txt"].read_text(encoding="utf-8").rstrip("\n").split("\n")
            for line in lines[split == "test" :]:  # only the test files have a header
                *fused, number, target, text, stance = line.split("\t")
                if fused:  # this record's ID follows the text of one that lost its label
                    number = re.findall(r"\d+", number)[-1]
                    unlabelled += 1
                records.append((f"{claim}-{number}", text, target, stance, split))
    rows = pd.DataFrame(records, columns=["id", "text", "target", "stance", "split"])
    rows = rows.assign(stance=encode(rows["stance"], STANCE, "stance"), sentiment=NO_SENTIMENT)
    return Corpus(rows, ABOUT, ACCOUNT, dropped={"without a label in the source": unlabelled})
