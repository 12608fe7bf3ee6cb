"""Open a file whatever its name says: see through gzip, and tell the format from the first bytes."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

from ..errors import StanceEvalError
from .limits import LINE

SAMPLE = 16 * 2**20  # bytes from which a file's encoding and layout are judged

Format = Literal["parquet", "workbook", "json", "delimited"]


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The file's bytes. A fault while it is open becomes an error that names it."""
    try:
        with path.open("rb") as raw:
            if not raw.seekable():
                raise StanceEvalError(f"Cannot read {path}: it is a pipe. Save it to a file first.")
            with gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw as file:
                yield file
    except (OSError, EOFError, zlib.error) as error:
        raise StanceEvalError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def head(file: IO[bytes], size: int) -> bytes:
    """The first bytes, or as many as an interrupted gzip file has."""
    chunks = io.BytesIO()
    try:
        while chunks.tell() < size and (chunk := file.read1(size - chunks.tell())):  # type: ignore[attr-defined]
            chunks.write(chunk)
    except EOFError:
        pass  # whoever reads on will meet it again
    file.seek(0)
    return chunks.getvalue()


def format_of(file: IO[bytes]) -> Format:
    start = head(file, 4096)
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    text = start.decode(json.detect_encoding(start), "ignore")
    return "json" if re.match(r'\s*(\{\s*["}]|\[\s*[-\d"{\[\]])', text) else "delimited"


def count_lines(file: IO[bytes]) -> int:
    """By whichever line end the file uses."""
    feeds = returns = 0
    while chunk := file.read(2**20):
        feeds += chunk.count(b"\n")
        returns += 0 if feeds else chunk.count(b"\r")
    file.seek(0)
    return feeds or returns


def lines_of(text: IO[str], name: str) -> Iterator[str]:
    longest = LINE.most
    for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
        if len(line) > longest:
            raise LINE.refusal(f"{name}, line {number}")
        yield line
