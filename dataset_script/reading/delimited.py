"""CSV and its relatives: find the separator, the header and the quoting, then stream the rows."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, Any, NamedTuple

from ..errors import StanceEvalError
from .files import SAMPLE, head, lines_of
from .table import squash

SEPARATORS = "\t,;|"
TOP = 40  # rows among which the header is looked for
_WELL_QUOTED = re.compile(r'"(?:[^"]|"")*+"\s*')


class Layout(NamedTuple):
    header: list[str] | None
    above: int  # lines, the header included
    encoding: str
    rows: Any  # a csv.reader that stands at the first row below the header


def find_header(rows: Iterable[Sequence[str]], known: Collection[str]) -> tuple[tuple[int, int], int]:
    """How well the best row fits (names known, then cells filled), and its position. Titles may stand above it."""
    fits = [(len({squash(cell) for cell in row} & {*known}), sum(map(bool, row))) for row in rows] or [(0, 0)]
    return max(fits), fits.index(max(fits))


def open_delimited(
    file: IO[bytes], name: str, known: Collection[str], encoding: str | None, errors: str = "strict"
) -> Layout:
    import chardet

    sample = head(file, SAMPLE)
    encoding = encoding or chardet.detect(sample, max_bytes=SAMPLE)["encoding"] or "utf-8"
    encoding = "utf-8-sig" if squash(encoding) in ("ascii", "utf8") else encoding
    try:
        text = sample.decode(encoding, "replace")
    except LookupError:
        raise StanceEvalError(f"Unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252.") from None
    lines = list(islice(io.StringIO(text[: 2**20], newline=""), TOP))

    fits = {mark: find_header((_cells(line, mark) for line in lines), known) for mark in SEPARATORS}
    separator = max(SEPARATORS, key=lambda mark: fits[mark][0])
    (names_known, _), position = fits[separator]
    if not names_known:  # a comma in a few lines is only text
        filled = [line for line in lines if line.strip()]
        separator = next((mark for mark in SEPARATORS if 2 * sum(mark in line for line in filled) > len(filled)), "\t")
    header = [cell.strip() for cell in _cells(lines[position], separator)] if names_known else None

    body = lines_of(io.TextIOWrapper(file, encoding, errors, newline=""), name)
    whole_lines = text.rpartition("\n")[0] if len(sample) == SAMPLE else text
    above = position + 1 if header else 0
    quote = None if separator == "\t" and _is_unquoted(whole_lines, above) else '"'
    rows = csv.reader(
        _blank_first(body, above), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    return Layout(header, above, encoding, rows)


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return []


def _blank_first(lines: Iterator[str], count: int) -> Iterator[str]:
    """The lines, with the titles and the header made empty, so that the reader's line numbers stay the file's."""
    yield from ("" for _ in islice(lines, count))
    yield from lines


def _is_unquoted(text: str, above: int) -> bool:
    """Whether quotes are plain text here, as in SemEval's files: every line is a whole row, yet quotes do not pair."""
    if '"' not in text:
        return False
    lines = [line for line in re.split(r"\r\n|\r|\n", text)[above:] if line.strip()]
    if len({line.count("\t") for line in lines}) > 1:
        return False
    cells = (cell.lstrip(" ") for line in lines if '"' in line for cell in line.split("\t"))
    return any(cell.startswith('"') and not _WELL_QUOTED.fullmatch(cell) for cell in cells)
