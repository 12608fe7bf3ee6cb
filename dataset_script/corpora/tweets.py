"""Pick the wanted tweets' whole texts out of hydration tools' dumps, a record at a time."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from ..errors import StanceEvalError
from ..files.delimited import open_delimited, swallows_rows
from ..files.formats import read_table
from ..files.header import Wanted
from ..files.ids import is_rounded
from ..files.json_values import json_values
from ..files.limits import TEXT
from ..files.opening import format_of, open_bytes
from ..files.stream import whole_table
from ..files.table import Table
from ..files.tweet_fields import (
    COLUMN_NAMES,
    CUT,
    ID,
    OWN,
    ROW_FORMATS,
    Json,
    is_read,
    opens,
    tweet_id,
    tweets_of_page,
    whole_text,
)
from ..progress import bar, note
from .placeholders import is_no_tweet

MATCHED, REPEATED, UNRELATED = "tweets matched", "repeats", "tweets that are not in the corpus"
ERRORS, UNREADABLE, DAMAGED = "error or notice records", "unreadable or half-written records", "damaged IDs"
EARLIER = "texts kept from earlier builds"
SHORTENED = "matched tweets of which the files hold only a shortened text"


def read_tweets(
    paths: Sequence[Path], wanted: set[str], encoding: str | None = None, earlier: Mapping[str, str] = {}
) -> tuple[dict[str, str], dict[str, int]]:
    """The text of each wanted ID that the files hold or that was had `earlier`, and counts of all that was met."""
    best: dict[str, tuple[bool, int, str]] = {}  # whole, length, text: the greatest wins, in any order of files
    counts: Counter[str] = Counter()
    lookalikes = _Lookalikes(wanted)
    for path in paths:
        note(f"Reading {path}")
        here: Counter[str] = Counter()
        example = ""
        with open_bytes(path) as file, bar("Reading", None, " tweets") as progress:
            for tweet, is_row in _records(file, path, encoding, here):
                progress.update()
                key = tweet_id(tweet)
                text, is_whole = whole_text(tweet, is_row) if key in wanted else ("", False)
                if text and not is_no_tweet(text):
                    TEXT.check(len(text), f"{path}, tweet {key}")
                    here[REPEATED if key in best else MATCHED] += 1
                    best[key] = max(found := (is_whole, len(text), text), best.get(key, found))
                elif not key or key in wanted:
                    here[ERRORS] += 1
                elif key in lookalikes:
                    here[DAMAGED] += 1
                    example = key
                else:
                    here[UNRELATED] += 1
        if here[DAMAGED] * 100 > here[MATCHED] + here[REPEATED]:  # a stray one may be an unrelated tweet's real ID
            raise StanceEvalError(
                f"{path}: {here[DAMAGED]:,} IDs, such as {example}, have lost their last digits, as happens in a "
                "spreadsheet or when IDs are read as floats. Use the hydration tool's own file, or export IDs as text."
            )
        counts += here
    if paths and not best:
        met = ", ".join(f"{count:,} {what}" for what, count in counts.items()) or "no records"
        raise StanceEvalError(
            f"No tweet in {', '.join(map(str, paths))} has both a text and an ID of this corpus (found {met}). "
            "`stance-eval missing` lists the IDs to hydrate."
        )
    counts[EARLIER] = len(earlier.keys() - best.keys())
    for key, text in earlier.items():
        is_whole, _, new = best.get(key, (False, 0, ""))
        corrects = is_whole and not CUT.search(new) and not (opens(new, text) and len(new) < len(text))
        if not corrects and (len(text) > len(new) or not CUT.search(text)):
            best[key] = not CUT.search(text), len(text), text
    counts[SHORTENED] = sum(not whole for whole, _, _ in best.values())
    return {key: text for key, (_, _, text) in best.items()}, dict(sorted((+counts).items()))


class _Lookalikes:
    """What the wanted IDs turn into in a spreadsheet, which keeps 15 digits, or as floats."""

    def __init__(self, wanted: set[str]) -> None:
        self.floats = {float(key) for key in wanted}
        self.openings = {int(key[:15]) + rounded for key in wanted for rounded in (0, 1)}

    def __contains__(self, key: str) -> bool:
        digits = key.removesuffix(".0")
        if not digits.isdecimal():
            return is_rounded(key)
        zeroed = len(digits) > 15 and not digits[15:].strip("0")
        return float(digits) in self.floats or (zeroed and int(digits[:15]) in self.openings)


def _records(file: IO[bytes], path: Path, encoding: str | None, counts: Counter[str]) -> Iterator[tuple[Json, bool]]:
    """Each tweet, and whether it is a row of a text table or a sheet."""
    try:
        match form := format_of(file, str(path)):
            case "json":
                tweets = _from_json(file, path, encoding, counts)
            case "parquet":
                tweets = _from_parquet(file, path)
            case "delimited":
                tweets = _from_delimited(file, path, encoding, counts)
            case _:
                tweets = _from_table(read_table(path, Wanted(COLUMN_NAMES, sheet_option=None)), path)
        yield from ((tweet, form in ROW_FORMATS) for tweet in tweets)
    except EOFError:  # an interrupted gzip file
        counts[UNREADABLE] += 1
    except UnicodeError as error:
        raise StanceEvalError(f"Cannot read {path} as {encoding}: {error}.") from None


def _from_json(file: IO[bytes], path: Path, encoding: str | None, counts: Counter[str]) -> Iterator[Json]:
    if isinstance(content := whole_table(json_values(file, str(path), encoding)[1], str(path)), Table):
        yield from _from_table(content, path)
        return
    for _, value in content:
        if not isinstance(value, dict):
            counts[UNREADABLE] += 1
        elif (tweets := tweets_of_page(value)) is not None:
            counts[ERRORS] += len(errors) if isinstance(errors := value.get("errors"), list) else 0
            yield from tweets
        else:
            yield value


def _from_parquet(file: IO[bytes], path: Path) -> Iterator[Json]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        for batch in parquet.iter_batches(
            2_000, columns=[*_columns(parquet.schema_arrow.names, path)], use_threads=False
        ):
            yield from batch.to_pylist()
    except (pa.ArrowException, UnicodeError) as error:
        raise StanceEvalError(f"Cannot read {path} as Parquet: {error}") from None


def _from_table(table: Table, path: Path) -> Iterator[Json]:
    columns = table.columns
    read = _columns([own.name or "" for own in columns], path)
    for row in zip(*(columns[at].text for at in read.values()), strict=True):
        yield dict(zip(read, row, strict=True))


def _from_delimited(file: IO[bytes], path: Path, encoding: str | None, counts: Counter[str]) -> Iterator[Json]:
    header, _, _, rows = open_delimited(file, str(path), Wanted(COLUMN_NAMES, encoding, exact_text=True))
    read, width = _columns(header or (), path).items(), len(header or ())
    while True:
        try:
            for row in rows:
                if swallows_rows(row, rows.dialect.delimiter):
                    raise StanceEvalError(f"{path}: a stray quote joins the rows up to line {rows.line_num} into one.")
                if len(row) >= width and not any(row[width:]):
                    yield {name: row[at] for name, at in read}
                elif any(row):
                    counts[UNREADABLE] += 1
            return
        except csv.Error:
            counts[UNREADABLE] += 1


def _columns(header: Sequence[str], path: Path) -> dict[str, int]:
    """The positions of those that are read."""
    if not any(map(ID.knows, header)) or not any(OWN.whole.knows(name) or OWN.plain.knows(name) for name in header):
        found = ", ".join(repr(name[:30]) for name in header[:20]) or "no such header"
        raise StanceEvalError(f"{path} needs an `id` column and a `text` column; found {found}.")
    return {name: header.index(name) for name in header if is_read(name)}
