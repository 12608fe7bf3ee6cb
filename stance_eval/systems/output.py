"""Write a baseline's predictions, over nothing but earlier predictions."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pandas as pd

from dataset_script.errors import StanceEvalError
from dataset_script.export.stored import Stored
from dataset_script.files.cache import file_digest
from dataset_script.files.formats import read_table
from dataset_script.files.ids import as_spreadsheet_text
from dataset_script.files.outputs import Output, opening
from metric_script.labels import STANCE

from ..evaluation.runs import FORMAT, Run, read_run, record_of
from ..evaluation.score import score


def _for_spreadsheets(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{name: rows[name].map(as_spreadsheet_text) for name in ("id", "answer") if name in rows})


WRITERS = {
    ".csv": lambda rows, path: _for_spreadsheets(rows).to_csv(path, index=False, lineterminator="\n"),
    ".tsv": lambda rows, path: _for_spreadsheets(rows).to_csv(path, sep="\t", index=False, lineterminator="\n"),
    ".jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    ".parquet": lambda rows, path: rows.to_parquet(path, index=False),
}


def seed_file(folder: Path, seed: int) -> Path:
    return folder / f"seed{seed}.csv"


def predictions_file(path: Path, stored: Stored, split: str) -> tuple[Output, Output]:
    """The file, and its record."""
    if path.suffix.lower() not in WRITERS:
        raise StanceEvalError(f"{path} must end in one of {', '.join(WRITERS)}.")
    record = Output(record_of(path), "the record of a run", lambda old: b'"sha256"' in opening(old))
    return Output(path, "predictions that a baseline wrote", partial(_is_own, stored, split)), record


def write_run(outputs: tuple[Output, Output], predictions: pd.DataFrame, run: Run) -> None:
    file, record = outputs
    file.write(partial(WRITERS[file.path.suffix.lower()], predictions))
    content = {"format": FORMAT, "sha256": file_digest(file.path), "run": asdict(run)}
    record.write(lambda path: path.write_bytes(json.dumps(content, indent=1).encode() + b"\n"))


def _is_own(stored: Stored, split: str, path: Path) -> bool:
    """Without a record, the file must have a baseline's columns and words, for these very rows, and not be gold."""
    try:
        if read_run(path):
            return True
        columns = (table := read_table(path)).columns
        if table.notes or [column.name for column in columns] not in (["id", "stance"], ["id", "stance", "sentiment"]):
            return False
        report = score(path, dataset=stored.folder, corpus=stored.name, split=split, resamples=2)
        return {*columns[1].text} <= {*STANCE.names} and report["accuracy"] < 95
    except ValueError:
        return False
