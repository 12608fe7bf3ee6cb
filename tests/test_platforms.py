"""What Windows and Apple's GPU are documented to do, acted out so that any system can test it."""

import errno
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import stance_eval
from dataset_script import progress
from dataset_script.export.folder import commit, draft_of
from dataset_script.files import in_use
from dataset_script.files.outputs import Output
from stance_eval.cli.patterns import expand_patterns
from stance_eval.systems.neural import training

from .conftest import contents, run


@pytest.fixture
def open_elsewhere(monkeypatch):
    """Refuse so many moves from or to a path."""
    monkeypatch.setattr(in_use, "PAUSES", (0, 0))

    def hold(held, times):
        refusals = iter(range(times))
        for name in ("rename", "replace"):

            def move(path, target, real=getattr(Path, name)):  # noqa: B008
                if held in (path, target) and next(refusals, None) is not None:
                    (error := PermissionError()).winerror = 32
                    raise error
                return real(path, target)

            monkeypatch.setattr(Path, name, move)

    return hold


def test_a_file_in_use_is_waited_for_and_else_kept(tmp_path, open_elsewhere):
    output = Output(tmp_path / "p.csv", "predictions", lambda old: True)
    open_elsewhere(output.path, 2)
    output.write(lambda draft: draft.write_bytes(b"first"))
    open_elsewhere(output.path, 3)
    with pytest.raises(stance_eval.StanceEvalError, match=r"p\.csv is open in another program"):
        output.write(lambda draft: draft.write_bytes(b"second"))
    assert contents(tmp_path) == {"p.csv": b"first"}


@pytest.mark.parametrize("held", ["dataset", ".dataset.stance-eval.new"])
def test_a_folder_in_use_is_left_whole(tmp_path, open_elsewhere, held):
    (folder := tmp_path / "dataset").mkdir()
    (folder / "rows").write_bytes(b"old")
    open_elsewhere(tmp_path / held, 3)
    with pytest.raises(stance_eval.StanceEvalError, match="open in another program"), draft_of(folder) as draft:
        (draft / "rows").write_bytes(b"new")
        commit(draft, folder, {"rows"})
    assert contents(folder) == {"rows": b"old"}


def test_patterns_are_expanded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("[1]b.csv", "[1]a.csv", "c.txt"):
        Path(name).touch()
    expand_patterns(options := {"systems": ["[1]*.csv", "*.none", "org/model"], "html": "*.txt"})
    assert options == {"systems": ["[1]a.csv", "[1]b.csv", "*.none", "org/model"], "html": "*.txt"}


def test_a_closed_pipe_is_einval(tmp_path, monkeypatch):
    def refuse(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "log").open("wb", 0) as log:
        monkeypatch.setattr(sys, "stderr", SimpleNamespace(write=refuse, fileno=log.fileno, isatty=bool))
        progress.note("Nobody reads this")
        log.write(b"nor this")
    assert contents(tmp_path) == {"log": b""}


def test_a_report_keeps_its_letters_in_any_locale(tmp_path):
    rows = pd.DataFrame({"id": [1, 2], "target": ["لقاح", "Über"], "stance": ["favor", "against"]})
    rows.to_csv(tmp_path / "gold.csv", index=False)
    rows.to_csv(tmp_path / "mine.csv", index=False)
    command = (sys.executable, "-X", "warn_default_encoding", "-W", "error", "-m", "stance_eval", "score", "mine.csv")
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "لقاح" in run(*command, "--gold", "gold.csv", cwd=tmp_path, env=narrow).stdout


class OnApplesGpu(torch.Tensor):
    def double(self):
        raise TypeError("Cannot convert a MPS Tensor to float64")

    def cpu(self):
        return self.as_subclass(torch.Tensor)


def test_the_metric_reads_logits_from_a_device_without_doubles(metric):
    logits = torch.eye(3, dtype=torch.bfloat16).as_subclass(OnApplesGpu)
    assert metric.compute(predictions=logits, references=[0, 1, 2])["f1"] == 100


class NoDoubles(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        assert getattr(result, "dtype", None) != torch.float64, operation
        return result


@pytest.mark.parametrize("model", ["cnn", "lstm", "tan", "bert", "sp-mt", "sp-mt-context", "fast"])
def test_training_needs_neither_doubles_nor_foreach(easy_dataset, made_up_sources, tiny_encoder, monkeypatch, model):
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, name, lambda *_: False)

    def without_doubles(*given, logits=training._logits):
        with NoDoubles():
            return logits(*given)

    monkeypatch.setattr(training, "_logits", without_doubles)
    takes = stance_eval.systems.SYSTEMS.get(model).Options.__dataclass_fields__
    given = {"epochs": 1, "runs": 1, "encoder": tiny_encoder, "teacher": tiny_encoder}
    options = {name: own for name, own in given.items() if name in takes}
    assert (
        len(stance_eval.baseline(model, dataset=easy_dataset, corpus="easy", sources=made_up_sources, options=options))
        == 67
    )
