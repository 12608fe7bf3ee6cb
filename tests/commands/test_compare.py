import html
import json
import os

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from scipy import stats

import stance_eval

from ..dataset.leaks import configs

NASTY = "<img src=x onerror=alert(1)> \\input{x} 100% | [a](b) \x1b[31m$"
NAMES = ["good", "<b>" * (os.name != "nt") + "so&so_so", "poor"]  # Windows allows no < in a file's name


@pytest.fixture
def files(tmp_path):
    """Three systems' files, then the gold option. All three miss the first row."""
    random = np.random.default_rng(0)
    gold = pd.DataFrame({"id": range(300), "text": NASTY, "target": ["<i>x", "y"] * 150, "stance": [0, 1, 2] * 100})
    gold.to_csv(tmp_path / "gold.csv", index=False)
    for name, skill in zip(NAMES, (0.8, 0.62, 0.2), strict=True):
        guess = np.where(random.random(300) < skill, gold["stance"], random.integers(0, 3, 300))
        gold[["id"]].assign(stance=[2, *guess[1:]]).to_csv(tmp_path / f"{name}.csv", index=False)
    return [*(tmp_path / f"{name}.csv" for name in reversed(NAMES)), "--gold", tmp_path / "gold.csv"]


def test_ranking_tests_and_hard_rows(cli, files, metric):
    result = json.loads(cli("compare", *files, "--json"))
    assert [system["name"] for system in result["systems"]] == NAMES
    gold, guesses = pd.read_csv(files[-1]), {path.stem: pd.read_csv(path)["stance"] for path in files[:3]}
    raw = [
        metric.compare(
            guesses[pair["first"]], guesses[pair["second"]], references=gold["stance"], targets=gold["target"]
        )
        for pair in result["pairs"]
    ]
    corrected = sorted(pair["p_randomization"] for pair in result["pairs"])
    uncorrected = sorted(tests["f1_p_randomization"] for tests in raw)
    assert (corrected[0], corrected[-1]) == pytest.approx(
        (3 * uncorrected[0], uncorrected[-1]), rel=0.25
    )  # other draws
    missed = gold["id"][np.all([guess != gold["stance"] for guess in guesses.values()], axis=0)]
    assert [row["id"] for row in result["hard_rows"]] == missed.astype(str).tolist()
    assert result["hard_rows"][0]["text"] == NASTY


def test_text_stays_text(cli, files):
    assert "\x1b" not in cli("compare", *files)
    page = MarkdownIt().enable("table").render(cli("compare", *files, "--markdown"))
    assert f"<td>{html.escape(NAMES[1])}</td>" in page and "100% | [a](b)" in page and "<img" not in page
    latex = cli("compare", *files, "--latex")
    assert (
        r"\textless{}b\textgreater{}" * (os.name != "nt") + r"so\&so\_so" in latex
        and r"\textbackslash{}input\{x\} 100\%" in latex
    )


def test_identical_systems_and_welch(built):
    rows = pd.concat(fold["validation"] for fold in configs(built, "sample"))
    one, other = (rows[["id"]].assign(stance=guess) for guess in (rows["group"] // 3 % 3, rows["group"] % 3))
    (same,) = stance_eval.compare({"a": one, "b": one}, dataset=built, corpus="sample", welch=True).pairs
    assert same.p_randomization == same.p_bootstrap == same.p_welch == 1
    result = stance_eval.compare({"a": one, "b": other}, dataset=built, corpus="sample", welch=True)
    folds = [[fold["f1"] for fold in report.folds.values()] for report in result.systems.values()]
    assert result.pairs[0].p_welch == pytest.approx(stats.ttest_ind(*folds, equal_var=False).pvalue, rel=1e-4)
    assert "ignores the pairing" in str(result)


def test_published_figures_are_of_the_same_aggregate(built):
    gold = [0] * 230 + [1] * 715 + [2] * 304  # SemEval's test set, by its class counts
    systems = {"a": gold, "b": [1] * len(gold)}
    pooled = stance_eval.compare(systems, gold=gold)
    assert (pooled.key, pooled.published[0].score, pooled.published[0].not_comparable) == ("f1_favor_against", 75.1, "")
    assert stance_eval.compare(systems, gold=gold, key="f1").published == []
    rows = pd.concat(fold["validation"] for fold in configs(built, "climate"))
    climate = stance_eval.compare({"a": rows, "b": rows}, dataset=built, corpus="climate")
    assert climate.published[0].score == 90.24 and "not comparable: strict protocol, text for" in str(climate)


def test_mistakes(cli, files):
    assert "2 to 20" in cli("compare", *files[2:], fails=True)
    assert "Cannot rank by 'f2'" in cli("compare", *files, "--key", "f2", fails=True)
    assert "has no folds" in cli("compare", *files, "--welch", fails=True)
