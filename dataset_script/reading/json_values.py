"""Stream the values of JSON Lines, of a JSON array, or of indented objects that follow one another."""

import io
import json
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

from .files import head, lines_of


class Broken(NamedTuple):
    """Stands in for a value that could not be parsed."""

    reason: str


def json_values(file: IO[bytes], name: str, errors: str = "strict") -> tuple[str, Iterator[tuple[int, Any]]]:
    """What the places are called ("line" or "item"), and each value with its place."""
    start = head(file, 4096)
    encoding = json.detect_encoding(start)
    opening = start.decode(encoding, "ignore").lstrip()
    text = io.TextIOWrapper(file, encoding, errors)
    if opening.startswith("[") or re.match(r"\{\s*[\r\n]", opening):
        return "item", _items(text, "item" if opening.startswith("[") else "")
    return "line", _lines(text, name)


def _items(text: IO[str], prefix: str) -> Iterator[tuple[int, Any]]:
    import ijson

    file = SimpleNamespace(read=lambda size: text.read(size).encode())  # ijson wants UTF-8 without a byte-order mark
    number = 0
    try:
        for number, value in enumerate(ijson.items(file, prefix, multiple_values=True, use_float=True), 1):
            yield number, value
    except ijson.JSONError:
        yield number + 1, Broken("it is malformed or cut off")


def _lines(text: IO[str], name: str) -> Iterator[tuple[int, Any]]:
    import orjson

    for number, line in enumerate(lines_of(text, name), 1):
        if not line.isspace():
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError:
                value = _parse_loosely(line)
            yield number, value


def _parse_loosely(line: str) -> Any:
    """Python writes NaN, and a shortened tweet can end in half an emoji; orjson refuses both."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return Broken(getattr(error, "msg", "nested too deeply"))
