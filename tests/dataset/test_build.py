import json
import re
import shutil
import subprocess
import sys
from importlib import metadata

import datasets
import pytest

import stance_eval
from dataset_script import recipe
from dataset_script.export.manifest import read_manifest

from .. import made_up
from ..conftest import ROOT, contents, run

pytestmark = pytest.mark.slow

KILLED_AT = """
import os, pathlib, sys
import stance_eval
from dataset_script.export import card
step, out = sys.argv[1:]
if step == "writing":
    card.dataset_card = lambda *_: os._exit(9)
else:  # between the two renames
    rename = pathlib.Path.rename
    pathlib.Path.rename = lambda *paths: (rename(*paths), os._exit(9))
stance_eval.build("sample", out=out)
"""


def build_own(out, size=100, **options):
    return stance_eval.build(file=made_up.fixed_split()[:size], name="own", out=out, **options)


def test_same_inputs_same_bytes_whatever_the_cache_and_threads(built, tmp_path):
    stance_eval.fetch("model", out=tmp_path / "sources")
    stance_eval.build("sample", out=tmp_path / "one")
    env = {"STANCE_EVAL_CACHE": str(tmp_path / "cold"), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    run(
        sys.executable,
        "-m",
        "stance_eval",
        "build",
        "sample",
        "--out",
        tmp_path / "two",
        "--sources",
        tmp_path / "sources",
        env=env,
    )
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert contents(tmp_path / "one/sample") == contents(built / "sample")


def test_other_corpora_and_the_users_files_are_kept(tmp_path):
    out = stance_eval.build("sample", out=tmp_path / "out").folder
    build_own(out)
    for path in ("notes.txt", "own/notes.txt"):
        (out / path).write_text("mine")
    before = contents(out / "sample")
    stance_eval.build(file=made_up.sample(), name="own", out=out)
    assert contents(out / "sample") == before
    assert (out / "notes.txt").read_text() == (out / "own/notes.txt").read_text() == "mine"
    assert not (out / "own/test.parquet").exists()
    assert list(read_manifest(out)) == ["own", "sample"]


def test_a_rebuild_is_never_served_stale(tmp_path):
    for size in (100, 150):
        build_own(tmp_path / "out", size)
        assert len(datasets.load_dataset(str(tmp_path / "out"), "own")["test"]) == size // 5


def test_unchanged_inputs_are_not_built_again_unless_a_file_is_damaged(tmp_path):
    before = contents(build_own(tmp_path / "out").folder)
    assert build_own(tmp_path / "out").unchanged == ["own"]
    (tmp_path / "out/own/test.parquet").write_text("damaged")
    assert build_own(tmp_path / "out").built == ["own"]
    assert contents(tmp_path / "out") == before


def test_fewer_rows_or_less_text_needs_replace(built, made_up_sources, tmp_path, cli):
    out = shutil.copytree(built, tmp_path / "out")
    build_own(out)
    before = contents(out)
    with pytest.raises(stance_eval.StanceEvalError, match=r"100 rows.*only 80.*replace=True"):
        build_own(out, 80)
    command = ("build", "climate", "--sources", made_up_sources, "--out", out)
    assert "unchanged" in cli(*command)
    assert contents(out) == before
    cli(*command, "--replace")
    assert read_manifest(out)["climate"]["texts"] == 0
    cli(*command, "--tweets", made_up.write_lines(tmp_path / "t.json", made_up.tweets()[:-20]))  # more text is no loss
    assert contents(out / "climate") == contents(built / "climate")


@pytest.mark.parametrize("step", ["writing", "renaming"])
def test_a_killed_build_changes_nothing(tmp_path, step):
    before = contents(out := build_own(tmp_path / "out").folder)
    assert run(sys.executable, "-c", KILLED_AT, step, out, check=False).returncode == 9
    assert step == "renaming" or contents(out) == before
    assert build_own(out).unchanged == ["own"]
    assert contents(out) == before
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["out"]


def test_two_builds_at_once_both_land(tmp_path):
    made_up.sample().to_csv(tmp_path / "x.csv")
    command = [sys.executable, "-m", "stance_eval", "build", "--out", tmp_path / "out", "--file", tmp_path / "x.csv"]
    assert [p.wait() for p in [subprocess.Popen([*command, "--name", name]) for name in "ab"]] == [0, 0]
    assert [len(datasets.load_dataset(str(tmp_path / "out"), f"{name}_fold0")) for name in "ab"] == [2, 2]


def test_bad_requests_lose_nothing(tmp_path, cli, monkeypatch):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/README.md").write_text("mine")
    assert "not made by a build" in cli("build", "sample", "--out", tmp_path / "theirs", fails=True)
    assert "Cannot write" in cli("build", "sample", "--out", tmp_path / "theirs/README.md/out", fails=True)
    assert "choose from climate" in cli("build", "semevil", "--out", tmp_path / "out", fails=True)
    assert "for a corpus of tweet IDs" in cli("build", "sample", "--tweets", "x", "--out", tmp_path / "out", fails=True)
    assert contents(tmp_path) == {"theirs/README.md": b"mine"}
    monkeypatch.chdir(build_own(tmp_path / "out").folder)
    assert "working directory" in cli("build", "sample", "--out", ".", fails=True)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "stance-eval.json").write_text(json.dumps({"format": 3, "corpora": {}}))
    with pytest.raises(stance_eval.StanceEvalError, match="Upgrade"):
        stance_eval.build("sample", out=tmp_path)


def test_the_card_is_true_and_its_example_runs(built, monkeypatch, capsys):
    card = (built / "README.md").read_text("utf-8")
    test = made_up.fixed_split().query("split == 'test'")["stance"].value_counts()
    assert f"| `fixed` | `test` | {test.sum()} | {test['neutral']} | {test['against']} | {test['in favor']} |" in card
    assert "Model-written" in card and "left out (20 of them)" in card
    monkeypatch.chdir(built)
    exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], {})
    assert "'f1_favor_against'" in capsys.readouterr().out


def test_a_file_name_stays_text_on_the_card(tmp_path):
    from markdown_it import MarkdownIt

    made_up.fixed_split().to_csv(path := tmp_path / "[a](b) _c_ `d`.csv")
    card = (stance_eval.build(file=path, name="x", out=tmp_path / "out").folder / "README.md").read_text("utf-8")
    assert f"<td>{path.name}</td>" in MarkdownIt().enable("table").render(card)


def test_the_fingerprint_covers_every_library_that_a_build_imports(tmp_path, monkeypatch):
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "dataset_script").rglob("*.py"))
    modules = set(re.findall(r"(?m)^ *(?:from (\w+)[\w.]* import|import (\w+))", sources))
    homes = metadata.packages_distributions()
    imported = {home.lower().replace("_", "-") for names in modules for home in homes.get("".join(names), ())}
    # These fetch, lock, unpack or show progress, and `datasets` only receives what was built.
    harmless = "stance-eval datasets filelock huggingface-hub joblib platformdirs pooch requests tqdm"
    assert "scipy" in imported
    assert imported - {name.lower() for name in recipe.LIBRARIES + recipe.PAPER_LIBRARIES} <= set(harmless.split())
    build_own(tmp_path / "out")
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "0.1" if name == "regex" else version(name))
    assert build_own(tmp_path / "out").built == ["own"]
