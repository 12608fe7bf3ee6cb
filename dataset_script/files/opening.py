"""Open a file whatever its name says: see through compression, and tell the format from the first bytes."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO

from ..errors import StanceEvalError
from .limits import LINE

SAMPLE = 16 * 2**20  # bytes from which a file's encoding and layout are judged

ASSIGNMENT = re.compile(r"window\.YTD\.[\w.]+ *= *")  # before the JSON in an archive from X

_PACKED: dict[bytes, ModuleType] = {
    rb"\x1f\x8b": gzip,
    rb"BZh\d1AY": bz2,
    rb"\xfd7zXZ": lzma,
    rb"\x28\xb5\x2f\xfd": zstd,
}
_FORMATS = {rb"PAR1": "parquet", rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook", rb"\x93NUMPY": "npy"}
_NOT_READ = {
    rb"\x80[\x02-\x05]": "a pickle, which could run code as it loads",
    rb"(?s).{257}ustar": "a tar archive",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow or Feather file",
    rb"version https://git-lfs": "a Git LFS pointer, not the file that it points to",
    rb"(?i)\s*<!doctype html": "a web page",
}


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked. A fault while it is open becomes an error that names it."""
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                raise StanceEvalError(f"Cannot read {path}: it is a pipe. Save it to a file first.")
            start = head(file, 16)
            if library := next((library for mark, library in _PACKED.items() if re.match(mark, start)), None):
                file = stack.enter_context(library.open(file))
            elif start.startswith(b"PK\x03\x04") and (member := _only_member(file, path)):
                file = stack.enter_context(member)
            file.seek(0)
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile) as error:
        raise StanceEvalError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _only_member(file: IO[bytes], path: Path) -> IO[bytes] | None:
    """The one file in a zip archive, or None for a workbook, which is one too."""
    try:
        archive = zipfile.ZipFile(file)
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
        if any(name.startswith(("xl/", "META-INF/")) for name in names):
            return None
        if len(names) == 1:
            return archive.open(names[0])
    except (RuntimeError, ValueError, zipfile.BadZipFile) as error:
        raise StanceEvalError(f"Cannot read {path} as a workbook or a zip archive: {error}.") from None
    if any(name.endswith("/data.pkl") for name in names):
        raise StanceEvalError(f"{path} was saved by PyTorch, as a pickle. Save the tensor with numpy.save.")
    raise StanceEvalError(f"{path} is an archive of {len(names)} files, such as {names[:3]}. Unpack the one to read.")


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


def format_of(file: IO[bytes], name: str) -> str:
    """parquet, workbook, npy, json or delimited."""
    start = head(file, 4096)
    for mark, found in (_FORMATS | _NOT_READ).items():
        if re.match(mark, start):
            if mark in _NOT_READ:
                raise StanceEvalError(f"{name} is {found}. Pass a CSV, JSON, Parquet, xlsx or .npy file.")
            return found
    text = start.decode(json.detect_encoding(start), "ignore")
    return "json" if re.match(r'\s*(\{\s*["}]|\[\s*[-\d"{\[\]])', text) or ASSIGNMENT.match(text) else "delimited"


def count_lines(file: IO[bytes]) -> int:
    """By whichever line end the file uses."""
    feeds = returns = 0
    while chunk := file.read(2**20):
        feeds += chunk.count(b"\n")
        returns += 0 if feeds else chunk.count(b"\r")
    file.seek(0)
    return feeds or returns


class Text(io.TextIOWrapper):
    """Leaves the closing of the file to `open_bytes`."""

    def __del__(self) -> None:
        pass


def lines_of(text: IO[str], name: str) -> Iterator[str]:
    longest = LINE.most
    for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
        if len(line) > longest:
            raise LINE.refusal(f"{name}, line {number}")
        yield line
