"""Stand-ins for other people's data, made from the model-written sample."""

import hashlib
import json

import dataset_script.corpora.sources
from dataset_script.corpora import sample as sample_corpus
from metric_script.labels import STANCE

LEXICONS = {
    "lexicons/emnlp_dict.txt": "tmrw\ttomorrow\n",
    "lexicons/noslang_data.json": '{"imo": "in my opinion", "so": "significant other"}',
    "lexicons/subjclueslen1-HLTEMNLP05.tff": "".join(
        f"type=strongsubj len=1 word1={word} pos1=noun\n" for word in ("hoax", "scam", "crisis", "must", "need", "real")
    ),
}


def sample():
    rows = sample_corpus.read({}).rows[["id", "text", "stance"]]
    return rows.assign(stance=[STANCE.names[code] for code in rows["stance"]])


def fixed_split():
    rows = sample()
    return rows.assign(target=["Warming" if n % 2 else "Is it real?" for n in rows.index]).assign(
        split=["test" if n % 5 == 0 else "train" for n in rows.index]
    )


def easy():
    """Each text ends in a word that gives its class away, so that a few steps are enough to learn."""
    rows = fixed_split()
    sign = rows["stance"].map({"in favor": " planet", "against": " hoax", "neutral": " tonight"})
    return rows.assign(id="=" + rows["id"], text=rows["text"].str[:45] + sign + sign)


def climate():
    rows = sample().query("stance != 'neutral'").reset_index(drop=True)
    return rows.assign(id=[str(921191642844954624 + 7_777_777_777_771 * n) for n in rows.index])


def tweets():
    return [{"id": int(row.id), "id_str": row.id, "full_text": row.text} for row in climate().itertuples()]


def write_lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")
    return path


def sources(folder, monkeypatch, address="http://127.0.0.1:9"):
    """A sources folder with a small climate file and lexicons, and a table of checksums that accepts them."""
    lines = [
        f"{n};{row.id};{'deny' if row.stance == 'against' else 'believer'};neutral\n" for n, row in climate().iterrows()
    ]
    files = LEXICONS | {"climate/final_data_share.csv": ";tweetid;stance;sent\n" + "".join(lines)}
    table = "file\tsha256\turl\n"
    for name, text in files.items():
        (folder / "sources" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "sources" / name).write_bytes(text.encode())
        table += f"{name}\t{hashlib.sha256(text.encode()).hexdigest()}\t{address}/{name}\n"
    (folder / "sources.tsv").write_text(table)
    monkeypatch.setattr(dataset_script.corpora.sources, "TABLE", folder / "sources.tsv")
    return folder / "sources"
