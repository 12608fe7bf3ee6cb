"""Stream the values of JSON Lines, of a JSON array, or of indented objects that follow one another."""

import json
import re
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

from ..errors import StanceEvalError
from .encoding import STRAY
from .limits import LINE, NESTING
from .opening import ASSIGNMENT, Text, head, lines_of

_STEP = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class Broken(NamedTuple):
    """Stands in for a value that could not be parsed."""

    reason: str


def json_values(file: IO[bytes], name: str, encoding: str | None) -> tuple[str, Iterator[tuple[int, Any]]]:
    """What the places are called ("line" or "item"), and each value with its place."""
    start = head(file, 4096)
    found = json.detect_encoding(start)
    opening = start.decode(found, "ignore").lstrip()
    text = Text(file, encoding if encoding and found == "utf-8" else found, STRAY)
    if assignment := ASSIGNMENT.match(opening):
        opening = opening.removeprefix(text.read(assignment.end()))
    is_array = opening.startswith("[") and not re.match(r'\[[-\d"][^\n]*\]\s*\n\s*\[', opening)  # or a list a line
    if is_array or re.match(r"\{\s*[\r\n]", opening):
        return "item", _items(text, name, "item" if is_array else "")
    return "line", _lines(text, name)


def _items(text: IO[str], name: str, prefix: str) -> Iterator[tuple[int, Any]]:
    import ijson

    number, unfinished = 1, 0  # the item that is being read, and how much of it has been
    at_end = False

    def read(size: int) -> bytes:
        nonlocal unfinished, at_end
        LINE.check(unfinished, f"{name}, item {number}")
        chunk = text.read(size + unfinished // 8)  # ijson goes over an unfinished string again at each read
        unfinished, at_end = unfinished + len(chunk), not chunk
        return chunk.encode()  # ijson wants UTF-8 without a byte-order mark

    def shallow(events: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
        """ijson has no limit of its own, and its memory grows with the square of the depth."""
        depth = 0
        for event in events:
            if event[0] in _STEP and (depth := depth + _STEP[event[0]]) > NESTING.most:
                raise NESTING.refusal(f"{name}, item {number}")
            yield event

    events = ijson.basic_parse(SimpleNamespace(read=read), multiple_values=True, use_float=True)
    try:
        for value in ijson.items(ijson.parse(shallow(events)), prefix):
            yield number, value
            number, unfinished = number + 1, 0
    except ijson.JSONError:
        if not at_end:  # unlike a bad line, this would hide all that follows
            raise StanceEvalError(f"{name}, item {number}: not valid JSON, so the rest cannot be read.") from None
        yield number, Broken("it is cut off")


def _lines(text: IO[str], name: str) -> Iterator[tuple[int, Any]]:
    import orjson

    for number, line in enumerate(lines_of(text, name), 1):
        if not line.isspace():
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                if "depth" in error.msg:
                    raise NESTING.refusal(f"{name}, line {number}") from None
                value = _parse_loosely(line)
            yield number, value


def _parse_loosely(line: str) -> Any:
    """Python writes NaN, and a shortened tweet can end in half an emoji; orjson refuses both."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return Broken(getattr(error, "msg", "too deep, or too long a number"))
