"""Where the tools that collect tweets keep the ID and the whole text: one table of names, for JSON and tables alike.

A name matches in any case and with any separators, and whether it is nested, spread over columns or JSON in a cell.
"""

import ast
import html
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from .names import ID_NAMES
from .table import as_text, squash

# The best first.
IDS = ("rest_id", "legacy.id_str", *ID_NAMES)
WHOLE_TEXTS = (
    "note_tweet.note_tweet_results.result.text",  # Zeeschuimer
    "note_post.text",  # X's API
    "note_tweet.text",  # API v2
    "extended_tweet.full_text",  # API v1.1
    "legacy.full_text",  # Zeeschuimer
    "full_text",  # API v1.1, Apify
    "raw_content",  # twscrape, snscrape
)
PLAIN_TEXTS = ("text", "tweet_text", "tweet", "content", "body")  # the last two: older snscrape, 4CAT
ORIGINALS = ("retweeted_status", "legacy.retweeted_status_result", "retweeted_tweet", "retweet")
REFERENCES = ("referenced_posts", "referenced_tweets")
INCLUDED = ("includes.posts", "includes.tweets")
WRAPPERS = ("data.tweet", "data", "result.tweet", "result", "tweet", "")  # what a tweet may be inside
LISTS = ("data", "statuses", "tweets")  # of a page
ROW_FORMATS = ("delimited", "workbook")
_BESIDE_A_LIST = {"includes", "meta", "errors", "matching_rules", "__twarc", "search_metadata"}

LONG = 270  # characters. A text that long with an ellipsis and a link is the start of a longer post
CUT = re.compile(r"…(?: https://t\.co/\w+)?$")
_ENDING = re.compile(r"(?:…|\.\.\.)? ?(?:https://t\.co/\w+)?$")
_LEADING_MENTIONS = re.compile(r"^(?:RT )?(?:@\w+:? )*")  # which a long post's text lacks
_RETWEET_MARK = re.compile(r"RT @\w+: ")

Json = Mapping[str, Any]


class Field:
    """The places where one thing may be."""

    def __init__(self, *levels: Sequence[str]) -> None:
        """A place is one name from each level. The last level counts most."""
        places = [""]
        for names in levels:
            places = [f"{outer}.{name}" for name in names for outer in places]
        self.ranks = {path: rank for rank, path in enumerate(dict.fromkeys(map(squash, places)))}
        self.ways = {way for place in places for way in [*accumulate(map(squash, place.split(".")))][:-1]} - {""}
        self._steps = lru_cache(1_000)(self._find_steps)

    def knows(self, name: str) -> bool:
        return squash(name) in self.ranks or squash(name) in self.ways

    def all_in(self, record: Json) -> list[Any]:
        """The values that are not empty, best first."""
        found = self._ranked(record, "")
        return [found[rank] for rank in sorted(found)]

    def _ranked(self, record: Json, outer: str) -> dict[int, Any]:
        found: dict[int, Any] = {}
        for key, path, rank in self._steps(outer, tuple(record)):
            value = record[key]
            if path in self.ways and isinstance(inner := _parsed(value), dict):
                found = self._ranked(inner, path) | found
            elif rank is not None and value and value == value:
                found.setdefault(rank, value)
        return found

    def _find_steps(self, outer: str, keys: tuple[object, ...]) -> list[tuple[Any, str, int | None]]:
        paths = {key: outer + squash(str(key)) for key in keys if squash(str(key))}
        return [(key, path, self.ranks.get(path)) for key, path in paths.items() if self.knows(path)]


class Wording(NamedTuple):
    """The fields of a tweet's own text, or of its original's."""

    whole: Field
    plain: Field
    is_cut: Field

    @classmethod
    def under(cls, *levels: Sequence[str]) -> Wording:
        return cls(*(Field(*levels, names) for names in (WHOLE_TEXTS, PLAIN_TEXTS, ["truncated"])))

    def read(self, record: Json) -> tuple[str, bool]:
        whole, plain = (_texts(own.all_in(record)) for own in (self.whole, self.plain))
        is_cut = any(str(own).lower() in ("true", "1", "1.0") for own in self.is_cut.all_in(record))
        text = _fullest([*whole, *plain[:1]])
        return text, (bool(whole) or not is_cut) and not (LONG <= len(text) <= 320 and "… https://t.co/" in text[-30:])

    def disagrees(self, record: Json) -> bool:
        """Whether it has two texts that are no forms of one."""
        texts = _texts([*self.whole.all_in(record), *self.plain.all_in(record)])
        openings = sorted(_stem(text)[:20] for text in texts)
        return not all(other.startswith(one) for one, other in pairwise(openings))


ID, OWN, ORIGINAL = Field(WRAPPERS, IDS), Wording.under(WRAPPERS), Wording.under(WRAPPERS, ORIGINALS, WRAPPERS)
_REFERENCES, _INCLUDED = Field(WRAPPERS, REFERENCES), Field(INCLUDED)
COLUMN_NAMES = ("data", *ID.ranks, *OWN.whole.ranks, *OWN.plain.ranks)  # by which a header is told


class PagedTweet(dict[str, Any]):
    """A tweet from a page of an API, which `included` others, such as the one that it retweets."""

    included: list[Json]


def tweets_of_page(value: Json) -> list[PagedTweet] | None:
    """None if it is no page, but a row that may have a list of its own."""
    for name in (name for name in LISTS if name in value):
        held = value[name] if isinstance(value[name], list) else [value[name]]
        if all(isinstance(own, dict) for own in held) and (
            value.keys() - _BESIDE_A_LIST == {name}
            or (held is value[name] and any(map(tweet_id, held)) and not OWN.read(value)[0])
        ):
            tweets, included = list(map(PagedTweet, held)), _objects(_INCLUDED.all_in(value))
            for tweet in tweets:
                tweet.included = included
            return tweets
    return None


def tweet_id(tweet: Json) -> str:
    key = as_text(next(iter(ID.all_in(tweet)), "")).lstrip("'")
    return key[1:] if key[:1] == "x" and key[1:].isdecimal() else key  # rtweet's guard against spreadsheets


def whole_text(tweet: Json, is_row: bool = False) -> tuple[str, bool]:
    """The text, and whether it is whole. A retweet's own is cut short, so its original's is used.

    `is_row` says that it is from a text table or a sheet, where twarc-csv escapes line breaks.
    """
    text, is_whole = OWN.read(tweet)
    mark = found[0] if (found := _RETWEET_MARK.match(text)) else ""
    original, original_is_whole = _original(tweet)
    rest = text.removeprefix(mark)
    if original and (mark or opens(rest, original)) and _fullest([original, rest]) == original:
        text, is_whole = mark + original, original_is_whole
    elif mark and text.endswith("…"):
        is_whole = False
    return _unescaped(text) if is_row else text, is_whole


def _unescaped(cell: str) -> str:
    if cell[:1] == cell[-1:] == '"' and re.search(r'\\[un"]', cell):  # the whole text as JSON, by one of its options
        with suppress(ValueError):
            return as_text(json.loads(cell))
    return cell.replace("\\n", "\n")


def is_read(column: str) -> bool:
    return any(own.knows(column) for own in (ID, *OWN, *ORIGINAL, _REFERENCES, _INCLUDED))


def is_dump(columns: Collection[str], rows: Sequence[Json]) -> bool:
    """Whether rows with a text have more of a tweet than that, so that the plain text may be cut short."""
    telling = (OWN.whole, OWN.is_cut, *ORIGINAL, _REFERENCES)
    names = {part for name in columns for part in (name, name.partition(".")[0])}
    is_named = any(own.knows(name) and not OWN.plain.knows(name) for own in telling for name in names)
    if not is_named and not any(own.all_in(row) for own in telling for row in rows):
        return False
    return any(whole_text(row)[0] for row in rows) and 5 * sum(map(OWN.disagrees, rows)) <= len(rows)


def _original(tweet: Json) -> tuple[str, bool]:
    for reference in _objects(_REFERENCES.all_in(tweet)):
        if reference.get("type") in ("retweeted", "reposted"):
            included = tweet.included if isinstance(tweet, PagedTweet) else _objects(_INCLUDED.all_in(tweet))
            return OWN.read(next((own for own in included if own.get("id") == reference.get("id")), reference))
    return ORIGINAL.read(tweet)


def _fullest(texts: Sequence[str]) -> str:
    """The first, unless another goes on where it stops: tools differ in which field they cut."""
    best = next(iter(texts), "")
    for text in texts[1:]:
        if opens(best, text) and len(_stem(text)) > len(_stem(best)):
            best = text
    return best


def opens(text: str, longer: str) -> bool:
    """Whether it could be the other, cut short."""
    return html.unescape(_LEADING_MENTIONS.sub("", longer)).startswith(_stem(text))


def _stem(text: str) -> str:
    return html.unescape(_ENDING.sub("", _LEADING_MENTIONS.sub("", text)))


def _texts(values: Iterable[object]) -> list[str]:
    return [text for own in values if not isinstance(own, dict | list | bool) and (text := as_text(own).strip())]


def _objects(values: Iterable[object]) -> list[Json]:
    lists = (own if isinstance(own, list) else [own] for own in map(_parsed, values))
    return [item for own in lists for item in own if isinstance(item, dict)]


def _parsed(cell: object) -> object:
    """A table has a tweet's objects as JSON in a cell, or in Python's own notation if pandas wrote it."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell
