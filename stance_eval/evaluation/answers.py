"""How each free-text answer was read, as a table that a person can check."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dataset_script.files.ids import as_spreadsheet_text
from dataset_script.files.outputs import Output, opening


class ReadAnswer(NamedTuple):
    id: str
    gold: str
    read_as: str  # a class, or "unreadable"
    rule: str
    answer: str


HEADER = ("system", *ReadAnswer._fields)


def answers_file(path: str | Path) -> Output:
    return Output(Path(path), "a table of read answers", lambda old: ",".join(HEADER).encode() in opening(old)[:60])


def write_answers(output: Output, systems: Mapping[str, list[ReadAnswer]]) -> None:
    def save(path: Path) -> None:
        with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the byte-order mark
            rows = ((system, *answer) for system, answers in systems.items() for answer in answers)
            csv.writer(file).writerows([HEADER, *(map(as_spreadsheet_text, row) for row in rows)])

    output.write(save)
