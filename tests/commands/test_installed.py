"""The product in fresh environments, outside the checkout."""

import json
import os
import re
import shutil
import sys

import pytest

from ..conftest import ROOT, environment, need, run

OLD_DATASETS = """
import sys, datasets, evaluate
assert datasets.__version__.startswith("3.6")
built = datasets.load_dataset(sys.argv[1], "sample_fold1")["validation"]
bare = datasets.load_dataset("parquet", data_files=sys.argv[1] + "/sample/fold1/validation.parquet")["train"]
streamed = list(datasets.load_dataset(sys.argv[1], "sample_fold1", streaming=True)["validation"])
assert built.features == bare.features and list(built) == streamed
scores = evaluate.load(sys.argv[2]).compute(predictions=built["stance"], references=built["stance"], confidence=0.9)
print(built.features["stance"].names, scores["f1"])
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A git repository of the files that a package is made from."""
    folder = tmp_path_factory.mktemp("clone")
    for name in ("dataset_script", "metric_script", "stance_eval"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"):
        run("git", *command.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(clone, tmp_path_factory):
    """The wheel, without any extra, and with nothing built from source."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, clone)
    return environment(folder / "venv", "--only-binary", ":all:", *folder.glob("*.whl"))


def test_the_demo_runs_from_a_wheel_and_from_a_git_url(installed, clone, tmp_path):
    def demo():
        return run(
            installed.with_name("stance-eval"), "demo", cwd=tmp_path, env={"HF_HOME": str(tmp_path / "hf")}
        ).stdout

    report = demo()
    assert float(re.search(r"three-class macro F1 +([\d.]+) ± [\d.]+", report)[1]) > 50
    assert "model-written" in report and "stance-eval build" in report
    run(installed, "-m", "pip", "install", "--force-reinstall", "--no-deps", f"git+{clone.as_uri()}")
    assert demo() == report


def test_no_library_of_the_core_is_under_the_gpl(installed):
    about = json.loads(run(installed, "-m", "pip", "inspect", env={"PYTHONUTF8": "1"}).stdout)["installed"]
    for own in (package["metadata"] for package in about):
        named = [line for line in own.get("classifier", ()) if line.startswith("License")]
        licence = own.get("license_expression") or " ".join(named) or own.get("license", "")[:100]
        assert not re.search("GPL|General Public", licence), own["name"]
    assert len(about) > 30


def test_an_older_python_with_datasets_3_6_loads_the_output_and_the_metric(built, tmp_path):
    need(older := os.environ.get("STANCE_EVAL_OLDER_PYTHON"), "set STANCE_EVAL_OLDER_PYTHON to a Python 3.11")
    run(older, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = shutil.which("python", path=tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin"))
    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile", "evaluate", "datasets==3.6.*")
    done = run(python, "-c", OLD_DATASETS, built, ROOT / "metric_script", cwd=tmp_path, env={"HF_HOME": str(tmp_path)})
    assert "['neutral', 'against', 'in favor'] 100.0" in done.stdout


def test_a_missing_extra_is_named(installed, built, tmp_path):
    for extra, command in {
        "torch": ["baseline", "cnn", "--dataset", built, "--corpus", "sample", "--out", "p.csv"],
        "lexicons": ["baseline", "two-step-svm", "--dataset", built, "--corpus", "sample", "--out", "p.csv"],
        "paper": ["build", "sample", "--protocol", "paper", "--out", "out"],
    }.items():
        done = run(installed, "-m", "stance_eval", *command, cwd=tmp_path, check=False)
        assert done.returncode == 1 and f'pip install ".[{extra}]"' in done.stderr


def test_the_metric_loads_alone(bare_python, tmp_path):
    shutil.copytree(ROOT / "metric_script", tmp_path / "metric_script")
    program = (
        "import evaluate; m = evaluate.load('metric_script'); "
        "print(m.compute(predictions=[0, 1, 2], references=[0, 1, 2], confidence=0.9)['f1'], m.welch([1, 2], [1, 2]))"
    )
    assert run(bare_python, "-c", program, cwd=tmp_path, env={"HF_HOME": str(tmp_path)}).stdout == "100.0 1.0\n"
