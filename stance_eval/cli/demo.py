"""The whole workflow in miniature, on the packaged sample, using the libraries as a user would."""

import tempfile
from pathlib import Path

from dataset_script.progress import note
from dataset_script.splits.dealing import FOLDS

from .. import METRIC
from ..building import build
from ..reports.score import value
from ..reports.text import Listing, render

KEYS = {"f1": "three-class macro F1", "f1_favor_against": "favor/against F1", "accuracy": "accuracy"}


def run_demo(out: str | Path | None = None) -> str:
    """Build into `out`, or into a folder that is then removed; train; and return the report."""
    import datasets
    import evaluate
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    from ..systems.linear.regression import logistic_regression

    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(out or Path(scratch, "demo")).expanduser().resolve()
        record = build("sample", out=folder).corpora["sample"]
        rows = record["texts"] - (record["merged"] or 0)
        metric, results = evaluate.load(METRIC), []
        note("Training a logistic regression on each fold")
        for fold in range(FOLDS):
            data = datasets.load_dataset(str(folder), f"sample_fold{fold}", cache_dir=scratch)
            train, validation = data["train"][:], data["validation"][:]
            model = make_pipeline(TfidfVectorizer(binary=True), logistic_regression(0.1))
            predictions = model.fit(train["clean_text"], train["stance"]).predict(validation["clean_text"])
            results.append(metric.compute(predictions=predictions, references=validation["stance"]))
    summary = metric.summarize(results)
    table = Listing(
        ["", f"Mean ± sd over {FOLDS} folds"], [[name, value(summary, key)] for key, name in KEYS.items()], "lr"
    )
    opening = (
        f"Scores in percent on {rows} model-written posts. They show the workflow, and say nothing about real tweets."
    )
    return render([opening, table, "To build the real corpora: stance-eval build --all --out dataset"], "terminal")
