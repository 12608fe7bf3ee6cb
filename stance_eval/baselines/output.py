"""Write a baseline's predictions, over nothing but earlier predictions."""

from functools import partial
from pathlib import Path

import pandas as pd

from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import cache_folder, file_digest
from dataset_script.files.formats import read_table
from dataset_script.files.ids import as_spreadsheet_text
from dataset_script.files.outputs import Output
from metric_script.labels import STANCE

from ..evaluation.score import score

WRITERS = {
    ".csv": lambda rows, path: rows.assign(id=rows["id"].map(as_spreadsheet_text)).to_csv(path, index=False),
    ".tsv": lambda rows, path: rows.assign(id=rows["id"].map(as_spreadsheet_text)).to_csv(path, sep="\t", index=False),
    ".jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    ".parquet": lambda rows, path: rows.to_parquet(path, index=False),
}


def predictions_file(path: Path, dataset: Path, corpus: str, split: str) -> Output:
    if path.suffix.lower() not in WRITERS:
        raise StanceEvalError(f"{path} must end in one of {', '.join(WRITERS)}.")
    return Output(path, "predictions that a baseline wrote", partial(_is_own, dataset, corpus, split))


def write_predictions(output: Output, predictions: pd.DataFrame) -> None:
    output.write(partial(WRITERS[output.path.suffix.lower()], predictions))
    _receipt(output.path).touch()


def _receipt(path: Path) -> Path:
    """Predictions and gold have the same columns, so the cache remembers which bytes were written here."""
    return cache_folder("written") / file_digest(path)


def _is_own(dataset: Path, corpus: str, split: str, path: Path) -> bool:
    """Without a receipt, the file must have a baseline's columns and words, for these very rows, and not be gold."""
    try:
        if _receipt(path).exists():
            return True
        columns = (table := read_table(path)).columns
        if table.notes or [column.name for column in columns] not in (["id", "stance"], ["id", "stance", "sentiment"]):
            return False
        report = score(path, dataset=dataset, corpus=corpus, split=split, resamples=2)
        return {*columns[1].text} <= {*STANCE.names} and report["accuracy"] < 95
    except ValueError:
        return False
