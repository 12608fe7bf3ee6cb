"""Group twins: texts that are mostly the same, wherever they differ, or of which one is cut short from the other.

Lengths are in letters. Case, punctuation, links, retweet marks, addressees and rows of tags do not count.
"""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from os.path import commonprefix

import numpy as np
import regex
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .cleaning import clean
from .overlaps import overlapping

MOSTLY = 0.7  # of the shorter text and of both together, shared in runs of two words or more
NEARLY_ALL = 0.85  # the same, of a short text
WITHIN = 0.8  # of the shorter text, shared in runs of four or more
SHORTEST = 25  # below this, twins are equal but for "a" and "I"
SHORTEST_QUOTE = 40  # from which a text that stands in a longer one is its twin
PASSAGE = 50  # an opening or ending of this length is not shared by chance
FORM = 10  # texts that share an opening or an ending, from which it is a form's and none of theirs

_NOISE = regex.compile(r"\brt @\w+|['’]")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")  # each says as much as two letters
_ASIDES = regex.compile(r"^(?:\W?@\w+:? )+|[#@]\w+(?:\W{0,3}[#@]\w+)+|\b[Rr][Tt] @\w+")  # addressees, rows of tags
_TAG = regex.compile(r"[#@]\w+")

Words = tuple[str, ...]
Pairs = Iterator[tuple[int, int]]


def twin_groups(stripped: Sequence[str], hidden_hashtags: Collection[str] = ()) -> np.ndarray:
    """Each row's group, numbered by its first row. A twin's twin is a twin, and an empty text is nobody's."""
    pairs = np.fromiter(chain.from_iterable(_pairs(stripped, hidden_hashtags)), np.int64)
    graph = coo_array((np.ones(len(pairs) // 2, bool), (pairs[::2], pairs[1::2])), shape=(len(stripped),) * 2)
    component = connected_components(graph, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _pairs(stripped: Sequence[str], hidden: Collection[str]) -> Pairs:
    seen: dict[str, int] = {}  # the first row with each text
    first: dict[str, int] = {}  # and with each key
    row_of: dict[Words, int] = {}
    is_cut = set()
    for row, text in enumerate(stripped):
        if text and seen.setdefault(text, row) != row:
            yield seen[text], row
            continue
        words = _words(text)
        keys = {"".join(words) or text.replace(" ", "")}  # a text of emoji alone has no letters
        if "@" in text or "#" in text:
            words = _words(clean(_ASIDES.sub(" ", text), hidden))
            keys |= {key for own in (words, _words(_TAG.sub(" ", text))) if len(key := "".join(own)) >= SHORTEST}
            if hidden:  # texts that differ only in a hidden hashtag are the same to a model
                keys.add("".join(_words(shown := clean(text, hidden))) or shown.replace(" ", ""))
        if SHORTEST / 2 <= len(key := "".join(word for word in words if word not in ("a", "i"))) < SHORTEST:
            keys.add(key)
        yield from ((first[key], row) for key in keys if key and first.setdefault(key, row) != row)
        if _length(words) >= SHORTEST:
            row_of.setdefault(words, row)
            if text.endswith(("…", "...")):
                is_cut.add(words)
    del seen, first
    rows, texts = list(row_of.values()), list(row_of)
    own = _without_forms(texts)
    alike = (pair for pair in overlapping(own) if _are_alike(own[pair[0]], own[pair[1]]))
    for one, other in chain(_cut_short(texts, own, is_cut), _same_ending(own), alike):
        yield rows[one], rows[other]


def _words(text: str) -> Words:
    text = _NOISE.sub("", text.casefold())
    words = _WORD.findall(text)
    return tuple(map(sys.intern, words if text.isascii() else (_DENSE.sub(r"\g<0>\g<0>", word) for word in words)))


def _length(words: Iterable[str]) -> int:
    return len("".join(words))


def _common(*texts: Words) -> Words:
    return tuple(commonprefix(texts))  # noqa: RUF071 - of words


def _sharing(ends: Iterable[str]) -> list[list[int]]:
    """The positions of those that are the same, and long enough to be a passage."""
    found = defaultdict(list)
    for position, letters in enumerate(ends):
        if len(letters) == PASSAGE:
            found[letters].append(position)
    return [positions for positions in found.values() if len(positions) > 1]


def _without_forms(texts: Sequence[Words], depth: int = 3) -> list[Words]:
    """The texts, less an opening that many share before each goes on, at length, in words of its own."""
    texts = list(texts)
    for rows in _sharing("".join(words)[:PASSAGE] for words in texts):
        rows = [row for row in rows if _length(texts[row]) >= PASSAGE + SHORTEST]
        shared = len(_common(*(texts[row] for row in rows)))
        rests = {row: texts[row][shared:] for row in rows if 2 * len(texts[row][shared:]) >= shared}
        if shared and len({rest[:5] + rest[-5:] for rest in rests.values()}) >= FORM:
            own = list(rests.values())
            for row, rest in zip(rests, _without_forms(own, depth - 1) if depth else own, strict=True):
                texts[row] = rest
    return texts


def _cut_short(texts: Sequence[Words], own: Sequence[Words], is_cut: Collection[Words]) -> Pairs:
    """A text and all that continue it, unless it ends within their form's opening."""
    letters = list(map("".join, texts))
    order = sorted(range(len(texts)), key=letters.__getitem__)  # all that continue a text follow it directly
    for at, row in enumerate(order):
        if len(stem := letters[row]) >= (SHORTEST if texts[row] in is_cut else SHORTEST_QUOTE):
            end = bisect_left(order, stem + chr(sys.maxunicode), at, key=letters.__getitem__)
            for other in order[at + 1 : end]:
                if len(stem) - (len(letters[other]) - _length(own[other])) >= SHORTEST / 2:
                    yield row, other


def _same_ending(texts: Sequence[Words]) -> Pairs:
    """A passage that a few texts quote, each after a lead-in of its own."""
    for rows in _sharing("".join(words)[-PASSAGE:] for words in texts):
        if len(rows) < FORM and len({"".join(texts[row])[:SHORTEST] for row in rows}) > 1:
            yield from pairwise(rows)


def _are_alike(*texts: Words) -> bool:
    short, long = sorted(texts, key=_length)
    size, ending = _length(short), _length(_common(short[::-1], long[::-1]))
    if ending >= max(PASSAGE, size / 2):
        return True
    if (shared := _shared(short, long, 2)) < _most_of(size):
        return False
    if (shared + _shared(long, short, 2)) / 2 >= _most_of((size + _length(long)) / 2):
        return True
    return shared >= SHORTEST_QUOTE and _shared(short, long, 4) >= max(SHORTEST_QUOTE, WITHIN * size)


def _most_of(length: float) -> float:
    """Short texts must share more, as one stock phrase makes up so much of them."""
    return max(MOSTLY * length, min(NEARLY_ALL * length, SHORTEST_QUOTE))


def _shared(text: Words, other: Words, run: int) -> int:
    """How much of the text is in runs of words that the other has."""
    theirs = {other[at : at + run] for at in range(len(other) - run + 1)}
    starts = (at for at in range(len(text) - run + 1) if text[at : at + run] in theirs)
    return _length(text[at] for at in {start + step for start in starts for step in range(run)})
