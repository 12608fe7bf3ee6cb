"""No command loses a file."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from ..conftest import contents
from ..evaluation.conftest import GOLD, GUESS, WORDS


@pytest.fixture
def files(tmp_path):
    GOLD.to_csv(tmp_path / "gold.csv", index=False)
    for name, guess in {"a": GUESS, "b": GUESS[::-1], "c": GUESS * 0}.items():
        GOLD[["id"]].assign(stance=WORDS[guess]).to_csv(tmp_path / f"{name}.csv", index=False)
    return [tmp_path / "a.csv", tmp_path / "b.csv", "--gold", tmp_path / "gold.csv"]


@pytest.mark.parametrize("option", ["--html", "--answers-out"])
def test_an_output_replaces_only_its_own_kind(cli, files, tmp_path, option):
    (tmp_path / "index.html").write_text("<!doctype html><title>My page</title>")
    before = contents(tmp_path)
    for name in (*before, "."):
        assert "left alone" in cli("compare", option, tmp_path / name, *files, "--invalid", "wrong", fails=True)
    assert contents(tmp_path) == before
    for more in ([], [tmp_path / "c.csv"]):
        cli("compare", option, tmp_path / "new/out", *more, *files, "--invalid", "wrong")
        assert (b"Predictions in" if option == "--html" else b"\nc,") in (tmp_path / "new/out").read_bytes() or not more


def test_a_baseline_replaces_only_predictions(cli, built, tmp_path, monkeypatch):
    dataset = shutil.copytree(built, tmp_path / "dataset")
    test = pd.read_parquet(dataset / "fixed/test.parquet")
    test[["id"]].assign(stance=test["stance"].map(dict(enumerate(["neutral", "against", "in favor"])))).to_csv(
        tmp_path / "gold.csv", index=False
    )
    GOLD.to_csv(tmp_path / "corpus.csv")
    before, command = contents(tmp_path), ("baseline", "majority", "--dataset", dataset, "--corpus")
    for path in ("gold.csv", "corpus.csv", "dataset/fixed/test.parquet", "dataset/sample/fold0/train.parquet"):
        assert "left alone" in cli(*command, "fixed", "--out", tmp_path / path, fails=True)
    assert contents(tmp_path) == before
    for corpus in ("sample", "fixed"):
        cli(*command, corpus, "--out", tmp_path / "p.csv")
    monkeypatch.setenv("STANCE_EVAL_CACHE", str(tmp_path / "empty"))
    cli(*command, "fixed", "--out", tmp_path / "p.csv")
    assert len(pd.read_csv(tmp_path / "p.csv")) == len(test)


def test_a_closed_pipe_loses_no_file(files, built, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    for command in (
        ["compare", *files, "--html", tmp_path / "page.html"],
        ["baseline", "majority", "--dataset", built, "--corpus", "sample", "--out", tmp_path / "p.csv"],
    ):
        subprocess.run([sys.executable, "-m", "stance_eval", *command], stdout=writing, stderr=writing, check=True)
        assert command[-1].stat().st_size > 1_000


def test_answers_are_written_as_text_with_how_they_were_read(cli, tmp_path):
    answers = {"=SUM(A1) Answer: (B)": "against", "A": "in favor", "A post about trams.": "unreadable"}
    GOLD[:3].assign(response=list(answers))[["id", "response"]].to_csv(tmp_path / "p.csv", index=False)
    GOLD[:3].to_csv(tmp_path / "gold.csv")
    command = ("score", tmp_path / "p.csv", "--gold", tmp_path / "gold.csv", "--answers-out", tmp_path / "read.csv")
    cli(*command, "--invalid", "wrong", "--label", "A=favor", "--label", "B=against")
    read = pd.read_csv(tmp_path / "read.csv")
    assert read["read_as"].tolist() == list(answers.values()) and read["answer"][0].startswith("'=")
    assert read["rule"].tolist() == ["stated", "lone label", "no verdict"]
    (tmp_path / "mine.py").write_text("def read(answer):\n    return 'none' if 'trams' in answer else None\n")
    assert "own-parser" in cli(*command, "--parser", f"{tmp_path / 'mine.py'}:read")
    assert pd.read_csv(tmp_path / "read.csv")["read_as"].tolist() == ["unreadable", "unreadable", "neutral"]
    assert "--parser takes" in cli(*command, "--parser", f"{tmp_path / 'mine.py'}:other", fails=True)


def test_a_p_value_at_the_floor_is_a_bound(cli, files, tmp_path):
    assert "<0.001  " in cli("compare", *files)
    assert "<0.015  " in cli("compare", tmp_path / "c.csv", *files, "--resamples", "200")
