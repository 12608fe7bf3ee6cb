import csv
import gzip
import json
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stance_eval
from dataset_script.files import stream
from stance_eval import StanceEvalError

from .. import made_up
from ..conftest import run

pytestmark = pytest.mark.slow
TEXTS = [
    "It is all a hoax hoax",
    "",
    '=cmd, "our" planet\nplanet',
    "https://t.co/x",
    "Ça va 😂 tonight tonight",
    "@al hoax hoax",
]
STANCES = ["against", "", "in favor", "", "neutral", "against"]
POSTS = pd.DataFrame({"id": [str(921191642844954624 + n) for n in range(12)], "Post": TEXTS * 2, "stance": "007"})
SAVERS = {
    "a.csv": lambda path: POSTS.to_csv(path, index=False),
    "b.csv": lambda path: path.write_bytes(
        ("My posts\n\n" + POSTS.to_csv(index=False, sep=";") + ";;\n").encode("utf-16")
    ),
    "a.tsv.gz": lambda path: POSTS.to_csv(path, index=False, sep="\t"),
    "a.jsonl": lambda path: POSTS.to_json(path, orient="records", lines=True),
    "a.json": lambda path: POSTS.to_json(path, orient="records", indent=1),
    "columns.json": POSTS.to_json,
    "a.parquet": POSTS.to_parquet,
    "a.xlsx": lambda path: POSTS.assign(Post=POSTS["Post"].str.lstrip("=")).to_excel(path, index=False),
}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK", 5)


@pytest.mark.parametrize("name", SAVERS)
def test_any_file_keeps_its_rows_and_columns(model, tmp_path, name):
    SAVERS[name](tmp_path / name)
    result = stance_eval.label(tmp_path / name, model=model, out=tmp_path / "out.parquet")
    found = pd.read_parquet(tmp_path / "out.parquet").fillna({"stance": "", "Post": ""})
    assert found["stance"].tolist() == STANCES * 2 and (result.rows, result.blank, result.read) == (12, 4, 5)
    assert found["id"].equals(POSTS["id"]) and {*found["source_stance"]} == {"007"}
    assert name == "a.xlsx" or found["Post"].equals(POSTS["Post"])


def test_a_spreadsheet_gets_text(model, tmp_path):
    POSTS.assign(**{"=name": -1.5}).to_parquet(tmp_path / "in.parquet")
    stance_eval.label(tmp_path / "in.parquet", model=model, out=tmp_path / "out.csv")
    header, *rows = csv.reader((tmp_path / "out.csv").open(encoding="utf-8-sig", newline=""))
    assert header[3] == "'=name" and rows[0][3] == "-1.5"
    assert [row[1] for row in rows[:6]] == [f"'{own}" if own[:1] in ("=", "@") else own for own in TEXTS]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_post_a_line(model, tmp_path, header):
    (tmp_path / "in.txt").write_text(header + "Well, it is a hoax hoax\n\nYes, our planet, planet\n" * 3)
    stance_eval.label(tmp_path / "in.txt", model=model, out=tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["stance"].fillna("").tolist() == ["against", "", "in favor"] * 3


def test_a_dumps_whole_texts(model, tmp_path):
    cut, whole = "RT @a: what a lovely tonight…", "what a hoax hoax"
    retweet = {"id": "3", "text": cut, "referenced_tweets": [{"type": "retweeted", "id": "9"}]}
    records = [
        {"id": 1, "text": cut, "retweeted_status": {"full_text": whole}, "user": {"name": "é"}},
        {"limit": {"track": 5}},
        {"data": [{"id": "2", "text": "planet planet"}, retweet], "includes": {"tweets": [{"id": "9", "text": whole}]}},
    ]
    (dump := tmp_path / "dump.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    stance_eval.label(dump, model=model, out=tmp_path / "out.jsonl")
    found = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    assert [own["stance"] for own in found] == ["against", None, "in favor", "against"]
    assert records[0].items() <= found[0].items()

    pd.json_normalize(records[:1]).to_csv(tmp_path / "flat.csv")
    pd.DataFrame(records[:1]).to_csv(tmp_path / "cells.csv")
    (tmp_path / "search.json").write_text(json.dumps({"statuses": records[:1], "search_metadata": {}}))
    for name in ("flat.csv", "cells.csv", "search.json"):
        stance_eval.label(tmp_path / name, model=model, out=tmp_path / "out.csv")
        assert pd.read_csv(tmp_path / "out.csv")["stance"].tolist() == ["against"]


@settings(max_examples=25)
@given(st.lists(st.text(st.sampled_from('ab ,;\t"\n😂'), max_size=8), min_size=1, max_size=14))
def test_no_row_is_lost_or_moved(model, tmp_path_factory, noises):
    folder, words = tmp_path_factory.mktemp("rows"), np.resize(["hoax", "planet", "hoax"], len(noises))
    rows = pd.DataFrame(
        {"id": range(len(noises)), "text": [f"x{a} {b} {b}" for a, b in zip(noises, words, strict=True)]}
    )
    rows.to_csv(folder / "in.csv", index=False)
    stance_eval.label(folder / "in.csv", model=model, out=folder / "out.csv")
    found = pd.read_csv(folder / "out.csv")
    assert found[["id", "text"]].equals(rows) and ((found["stance"] == "against") == (words == "hoax")).all()


KILLED = """
import os, signal, sys, stance_eval
from dataset_script.files import stream
from stance_eval.labelling.model import Model
stream.CHUNK, real, calls = 100, Model.answers, []
def answers(*given):
    calls.append(1)
    return real(*given) if len(calls) < 3 else os._exit(9)
Model.answers = answers
stance_eval.label(sys.argv[1], model=sys.argv[2], out=sys.argv[3])
"""


def test_a_kill_loses_one_chunk(model, tmp_path):
    pd.DataFrame({"id": range(333), "text": made_up.easy()["text"] + [f" {n}" for n in range(333)]}).to_csv(
        tmp_path / "in.csv"
    )
    done = run(sys.executable, "-c", KILLED, tmp_path / "in.csv", model, tmp_path / "out.csv", check=False)
    assert done.returncode == 9 and not (tmp_path / "out.csv").exists()
    assert stance_eval.label(tmp_path / "in.csv", model=model, out=tmp_path / "out.csv").read == 133
    assert stance_eval.label(tmp_path / "in.csv", model=model, out=tmp_path / "anew.csv").read == 333
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "anew.csv").read_bytes()
    assert len(list(tmp_path.iterdir())) == 3


def test_mistakes_show_before_the_work(cli, model, fast, tmp_path):
    file, out = tmp_path / "in.csv", tmp_path / "out.csv"
    file.write_text("id,text\n" + "1,a hoax\n" * 20 + "2,a, b\n")
    assert "line 22: found 3 cells" in cli("label", file, "--model", model, "--out", out, fails=True)
    file.write_text("target,text\n" + "Warming,a hoax\n" * 20 + ",b\n")
    assert "row 21: The model needs a target" in cli("label", file, "--model", fast, "--out", out, fails=True)
    assert "left alone" in cli("label", file, "--model", model, "--out", file, fails=True) and not out.exists()
    stance_eval.label(file, model=fast, out=out, target="Warming", sample=20)
    (sample := tmp_path / "out.sample.csv").write_text(sample.read_text("utf-8").replace(",\n", ",favor\n", 1), "utf-8")
    with pytest.raises(StanceEvalError, match="begun to check"):
        stance_eval.label(file, model=fast, out=out, target="Warming", sample=20)
    out.write_bytes(out.read_bytes().replace(b"a hoax", b"my correction", 1))
    assert "is not as label wrote it" in cli("label", file, "--model", model, "--out", out, fails=True)


def test_a_dump_is_read_as_build_reads_it_and_cut_texts_are_counted(model, tmp_path):
    texts = ["It is a\\nhoax", "RT @a: We must…", "word " * 55 + "… https://t.co/abc"]
    pd.DataFrame({"id": [1, 2, 3], "text": texts, "referenced_tweets.quoted.id": 5}).to_csv(tmp_path / "a.csv")
    done = stance_eval.label(tmp_path / "a.csv", model=model, out=tmp_path / "out.csv")
    expected = stance_eval.load_model(model).predict(["It is a\nhoax"])["p_favor"][0]
    assert pd.read_csv(done.out)["p_favor"][0] == pytest.approx(expected, abs=1e-4)
    assert "Of 2 tweets the file holds only a shortened text" in str(done)


ONE, OTHER = "Warming is a hoax and we all know it", "Wir müssen jetzt endlich handeln, sagt er"


@pytest.mark.parametrize(
    "rows",
    [
        [{"text": ONE, "full_text": OTHER}],
        [{"text": ONE, "body": OTHER, "truncated": False}],
        [{"text": ONE, "body": ""}, {"text": "", "body": OTHER}, {"text": "", "body": ONE}],
        [{"selftext": ONE, "body": "", "post_id": "t3_a"}, {"selftext": "", "body": OTHER, "post_id": "t3_b"}],
    ],
)
def test_two_columns_of_texts_are_not_chosen_between(model, tmp_path, rows):
    pd.DataFrame(rows * 2).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(stance_eval.StanceEvalError, match="text_column"):
        stance_eval.label(tmp_path / "a.csv", model=model, out=tmp_path / "out.csv")
