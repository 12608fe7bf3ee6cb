import json
import re
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chisquare

import stance_eval
from benchmarks.shares import coverage
from stance_eval import StanceEvalError
from stance_eval.labelling.checking import Draw
from stance_eval.labelling.inference import by_sample_alone, powered, slope

from .. import made_up
from ..conftest import ROOT

WORDS = np.array(["neutral", "against", "favor"])


def simulated(rows, seed=0):
    """True classes, and the probabilities of a model that says against far too often."""
    random = np.random.default_rng(seed)
    stance = random.choice(3, rows, p=[0.22, 0.1, 0.68])
    odds = np.exp(2 * np.eye(3)[stance] + random.normal(size=(rows, 3)) + [0, 1, 0])
    return stance, odds / odds.sum(axis=1, keepdims=True)


@pytest.fixture
def files(tmp_path):
    """The labelled file, and its rows with their true stance."""
    stance, found = simulated(3_000)
    rows = pd.DataFrame({"id": range(5_000, 8_000), "text": [f"post {n} of many" for n in range(3_000)]})
    rows = rows.assign(
        date=pd.date_range("2020-01-01", "2020-12-31", 3_000).strftime("%d/%m/%Y"), site=["<b>", "x"] * 1_500
    )
    rows.assign(p_neutral=found[:, 0], p_against=found[:, 1], p_favor=found[:, 2]).to_csv(
        tmp_path / "l.csv", index=False
    )
    return tmp_path / "l.csv", rows.assign(stance=WORDS[stance])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_arithmetic_is_ppi_pythons(seed):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    stance, found = simulated(2_000, seed)
    data = np.eye(3)[stance[:300]], found[:300], found[300:]
    plain, ours = (powered(*data, slope(*data), 0.95, **own) for own in ({"doubts": 0}, {}))
    assert np.allclose(ours.share, ppi_mean_pointestimate(*data)) and ours.share.sum() == pytest.approx(1)
    assert np.allclose(plain[1:], ppi_mean_ci(*data, alpha=0.05))
    assert (abs((ours.high - ours.low) / (plain.high - plain.low) - 1.025) < 0.025).all()
    alone = by_sample_alone(data[0], 0.95)
    assert (alone.low[1], alone.high[1]) == pytest.approx(
        binomtest(sum(stance[:300] == 1), 300).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("checked", [20, 50, 300])
def test_intervals_cover(checked):
    found = coverage(*simulated(10_000), checked, trials=600)
    assert found.covered.min() >= 0.93 and (checked < 300 or (found.width < found.width_alone).all())


def test_every_row_has_the_same_chance():
    counts = Counter()
    for seed in range(2_000):
        draw = Draw(5, seed)
        for row in range(40):
            draw.offer(row, "", "")
        counts.update(own[0] for own in draw.rows)
    assert len(counts) == 40 and chisquare(list(counts.values())).pvalue > 0.01


def test_a_sample_of_your_own_by_id(cli, files, tmp_path):
    labelled, rows = files
    rows.sample(400, random_state=0)[["id", "stance"]].to_excel(tmp_path / "c.xlsx", index=False)
    command = "shares", labelled, "--checked", tmp_path / "c.xlsx"
    result = json.loads(cli(*command, "--by", "date", "--json"))
    against = result["overall"]["shares"][1]
    assert (
        against["low"]
        < 100 * (rows["stance"] == "against").mean()
        < against["high"]
        < 100 * pd.read_csv(labelled)["p_against"].mean()
    )
    assert [own["value"] for own in result["groups"]] == [f"2020-{month:02}" for month in range(1, 13)]
    assert sum(own["checked"] for own in result["groups"]) == 400
    assert "no estimate" in cli(*command, "--by", "date", "--period", "week")
    cli(*command, "--by", "site", "--html", tmp_path / "s.html")
    assert "&lt;b&gt;" in (page := (tmp_path / "s.html").read_text("utf-8")) and "<b>" not in page


def test_what_would_bias_a_share_is_refused(cli, files):
    labelled, rows = files
    assert not re.search(r"\d\.\d", cli("shares", labelled, fails=True))
    drawn = rows.assign(row=rows.index + 1, target="").sample(300, random_state=0)
    drawn = drawn.assign(draw=[f"{at} of 3000" for at in range(1, 301)])[["draw", "row", "target", "text", "stance"]]
    is_late, said = np.arange(300) >= 200, pd.read_csv(labelled).filter(like="p_").to_numpy().argmax(axis=1)
    begun = drawn.assign(stance=drawn["stance"].mask(is_late)).sort_values("text")
    assert stance_eval.shares(labelled, checked=begun).overall.checked == 200
    for checked, message in [
        (drawn.assign(stance=drawn["stance"].mask(~is_late)), "draw 1 has no class"),
        (drawn[drawn["stance"] != "neutral"], "or is gone"),
        (drawn.sort_values("row")[:200], "or is gone"),
        (drawn.assign(draw=drawn["draw"].str.replace("3000", "2900")), "drawn from 2,900 rows"),
        (rows[:300][["id", "stance"]], "By their places"),
        (rows.assign(stance=WORDS[said])[::10][["id", "stance"]], "the model's own labels"),
        (drawn.assign(row=drawn["row"] % 3_000 + 1), "is not the post in row"),
        (pd.concat([drawn, drawn[:1]]), "twice"),
        (rows[pd.read_csv(labelled)["p_against"] > 0.5][["id", "stance"]], "not a random sample"),
        (drawn[:19], "20 are the fewest"),
    ]:
        with pytest.raises(StanceEvalError, match=message):
            stance_eval.shares(labelled, checked=checked)


def test_targets_are_not_added_up(files):
    labelled, rows = files
    pd.read_csv(labelled).rename(columns={"site": "target"}).to_csv(labelled, index=False)
    checked = rows.sample(300, random_state=0)[["id", "stance"]]
    with pytest.raises(StanceEvalError, match="on 2 targets"):
        stance_eval.shares(labelled, checked=checked)
    each, one = (stance_eval.shares(labelled, checked=checked, **own) for own in ({"by": "target"}, {"target": "X"}))
    assert each.overall is None and each.groups[1].checked == one.overall.checked and one.overall.rows == 1_500


def test_a_drawn_sample_says_what_the_stances_are_on(fast, tmp_path):
    posts, out = made_up.easy()[["text", "target"]], tmp_path / "l.csv"

    def estimate(posts, **options):
        posts.to_csv(tmp_path / "in.csv", index=False)
        sample = pd.read_csv(stance_eval.label(tmp_path / "in.csv", model=fast, out=out, sample=99, **options).sample)
        return stance_eval.shares(out, checked=sample.assign(stance="favor"))

    with pytest.raises(StanceEvalError, match="by='topic'"):
        estimate(posts.rename(columns={"target": "topic"}))
    overruled = estimate(posts, target="warming")
    assert overruled.overall.rows == 333 and "The stances are on Warming." in overruled.notes


def test_the_manuals_walk_from_a_file_to_the_chart(cli, easy_dataset, tiny_encoder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(easy_dataset, tmp_path / "dataset")
    page, posts = (
        (ROOT / "docs/labelling.md").read_text("utf-8"),
        made_up.easy().sample(1_500, replace=True, random_state=0),
    )
    posts = posts.assign(id=range(1_500), date=pd.date_range("2020-01-01", "2021-12-31", 1_500))
    posts[["id", "date", "text"]].to_csv("posts.csv", index=False)
    train, label, shares = (
        own.split() for own in re.findall(r"(?m)^stance-eval (.*)", page.replace("waterloo", "folded"))
    )
    cli(*train, "--encoder", tiny_encoder, "--teacher", tiny_encoder, "--epochs", 20, "--rate", 0.005)
    cli(*label)
    sample = pd.read_csv("labelled.sample.csv")
    sample.assign(stance=posts["stance"].to_numpy()[sample["row"] - 1]).to_csv(
        "labelled.sample.csv", sep=";", index=False
    )
    low, high = map(float, re.search(r"against +[\d.]+ +([\d.]+) to ([\d.]+)", cli(*shares)).groups())
    assert low < 100 * (posts["stance"] == "against").mean() < high < low + 7
    assert (tmp_path / "shares.html").read_text("utf-8").count('class="dot"') == 3 + 3 * 8
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "p_against" in capsys.readouterr().out
