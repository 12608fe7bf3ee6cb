"""Shared fixtures. Tests get caches of their own, and never download a corpus."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
# Under another name, since xdist's workers inherit the value that is set below.
REAL_SOURCES = os.environ.setdefault("STANCE_EVAL_REAL_SOURCES", os.environ.get("STANCE_EVAL_SOURCES", ""))

# The Hugging Face libraries read these as they are imported.
HOME = Path(tempfile.mkdtemp(prefix="stance-eval-tests-"))
atexit.register(shutil.rmtree, HOME, ignore_errors=True)
os.environ |= {
    "HF_HOME": str(HOME / "hf"),
    "HF_HUB_DISABLE_XET": "1",
    "HF_HUB_ETAG_TIMEOUT": "300",  # the client overflows on a huge one
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    "STANCE_EVAL_CACHE": str(HOME / "cache"),
    "STANCE_EVAL_SOURCES": str(HOME / "no-sources"),
}
os.environ.pop("HF_TOKEN", None)

import stance_eval  # noqa: E402
from dataset_script.text.encoders import EmbeddingModel  # noqa: E402

from . import made_up  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


SLOW_FIXTURES = {"built", "easy_dataset", "real", "suite", "tiny_encoder", "bare_python", "installed"}


def pytest_collection_modifyitems(items):
    for item in (item for item in items if SLOW_FIXTURES & {*item.fixturenames}):
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def quick_tests_need_no_network(request, monkeypatch):
    def only_loopback(host, *rest, look_up=socket.getaddrinfo, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"It would connect to {host}.")
        return look_up(host, *rest, **options)

    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
        monkeypatch.setattr(EmbeddingModel, "paths", lambda *_: pytest.fail("It needs a network: mark it slow."))
        monkeypatch.setenv("STANCE_EVAL_CACHE", str(HOME / "quick"))


def need(present, reason):
    """Skip, unless CI has said that nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("STANCE_EVAL_NO_SKIPS") else pytest.skip)(reason)


def run(*command, env=None, check=True, **options):
    done = subprocess.run(
        list(map(str, command)),
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


@pytest.fixture(scope="session")
def sources():
    need(REAL_SOURCES, "set STANCE_EVAL_SOURCES to a folder that `stance-eval fetch` filled")
    return Path(REAL_SOURCES)


@pytest.fixture(scope="session")
def real(sources, tmp_path_factory):
    """The four real corpora, built."""
    return stance_eval.build(out=tmp_path_factory.mktemp("real") / "dataset", sources=sources).folder


@pytest.fixture(scope="session")
def real_predictions():
    folder = os.environ.get("STANCE_EVAL_PREDICTIONS")
    need(folder, "set STANCE_EVAL_PREDICTIONS to the published systems' output (see docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """`sample`; `fixed`, with two targets and a test split; and a made-up `climate` with most of its text."""
    folder = tmp_path_factory.mktemp("built")
    out = folder / "dataset"
    stance_eval.build("sample", out=out)
    stance_eval.build(file=made_up.fixed_split(), name="fixed", out=out)
    with pytest.MonkeyPatch.context() as patch:
        sources = made_up.sources(folder, patch)
        dump = made_up.write_lines(folder / "tweets.json", made_up.tweets()[:-20])
        stance_eval.build("climate", tweets=dump, sources=sources, out=out)
    return out


@pytest.fixture(scope="session")
def easy_dataset(tmp_path_factory):
    """`easy` with a test split, and the same rows in folds as `folded`."""
    out = tmp_path_factory.mktemp("easy") / "dataset"
    stance_eval.build(file=made_up.easy(), name="easy", out=out)
    return stance_eval.build(file=made_up.easy(), name="folded", split_column="", target_column="", out=out).folder


@pytest.fixture
def made_up_sources(tmp_path, monkeypatch):
    return made_up.sources(tmp_path, monkeypatch)


@pytest.fixture
def metric():
    import evaluate

    return evaluate.load(stance_eval.METRIC)


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return what it printed. With `fails`, return its message."""
    from stance_eval.cli.commands import main

    def call(*arguments, fails=False):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert status == fails, out + err
        return err if fails else out

    return call


def environment(folder, *packages):
    run(sys.executable, "-m", "venv", folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", *packages)
    return python


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """What a Hub user has: evaluate, and the datasets that comes with it."""
    return environment(tmp_path_factory.mktemp("bare"), "evaluate")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """An untrained two-layer BERT whose vocabulary is the sample's."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word for text in made_up.sample()["text"] for word in text.lower().split() if word.isalpha()})
    vocabulary = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *words,
        *(f"##{c}" for c in "abcdefghijklmnopqrstuvwxyz"),
    ]
    (words_only := tmp_path_factory.mktemp("words") / "vocab.txt").write_text("\n".join(vocabulary), "utf-8")
    BertTokenizerFast.from_pretrained(words_only.parent).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertForSequenceClassification(BertConfig(vocab_size=len(vocabulary), num_labels=3, **shape)).save_pretrained(folder)
    return str(folder)
