"""Group twins: texts that are mostly the same, wherever they differ, or of which one is cut short from the other.

Lengths are in letters. Case, punctuation, links, retweet marks, addressees and rows of tags do not count.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, chain, islice
from os.path import commonprefix

import numpy as np
import regex
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .cleaning import clean
from .overlaps import overlapping
from .spelling import Words, length, plain_words

MOSTLY = 0.7  # of the shorter text and of both together, shared in runs of two words or more
NEARLY_ALL = 0.85  # the same, of a short text
WITHIN = 0.8  # of the shorter text, shared in runs of four or more
SHORTEST = 25  # below this, twins are equal but for "a" and "I"
SHORTEST_QUOTE = 40  # from which a text that stands in a longer one is its twin
PASSAGE = 50  # a part of two texts that is not the same by chance
FORM = 10  # texts that share an opening or an ending, from which it is a form's and none of theirs

_ASIDES = regex.compile(r"^(?:\W?@\w+:? )+|[#@]\w+(?:\W{0,3}[#@]\w+)+")  # addressees, and rows of tags
_TAG = regex.compile(r"[#@]\w+")
_QUOTING = regex.compile(r"\bRT @\w+:? ", regex.IGNORECASE)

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
        words, keys = _read(text, hidden)
        yield from ((first[key], row) for key in keys if key and first.setdefault(key, row) != row)
        if length(words) >= SHORTEST:
            row_of.setdefault(words, row)
            if text.endswith(("…", "...")):
                is_cut.add(words)
    del seen, first
    rows, texts = list(row_of.values()), list(row_of)
    opened = _without_forms(texts)
    own = [words[::-1] for words in _without_forms([words[::-1] for words in opened])]  # footers
    alike = (pair for pair in overlapping(own) if _are_alike(own[pair[0]], own[pair[1]]))
    for one, other in chain(_continued(texts, opened, is_cut), _same_ending(own), alike):
        yield rows[one], rows[other]


def _read(text: str, hidden: Collection[str]) -> tuple[Words, set[str]]:
    """The words by which it is compared, and keys that make twins of all that have one of them."""
    words = plain_words(text)
    keys = {"".join(words) or text.replace(" ", "")}  # a text of emoji alone has no letters
    if "@" in text or "#" in text:
        quoted, text = _QUOTING.split(text)[-1], _QUOTING.sub("", text)
        words = plain_words(clean(_ASIDES.sub(" ", text), hidden))
        if length(words) < SHORTEST / 2:  # its hashtags are most of what it says
            words = plain_words(clean(text, hidden, mentions=False))
        others = words, plain_words(_TAG.sub(" ", text)), plain_words(quoted) if quoted != text else ()
        keys |= {key for key in map("".join, others) if len(key) >= SHORTEST}
        if hidden:  # texts that differ only in a hidden hashtag are the same to a model
            keys.add("".join(plain_words(shown := clean(text, hidden))) or shown.replace(" ", ""))
    if SHORTEST / 2 <= len(key := "".join(word for word in words if word not in ("a", "i"))) < SHORTEST:
        keys.add(key)
    return words, keys


def _common(*texts: Words) -> Words:
    return tuple(commonprefix(texts))  # noqa: RUF071 - of words


def _opening_alike(texts: Sequence[Words], letters: int) -> list[list[int]]:
    found = defaultdict(list)
    for position, words in enumerate(texts):
        if len(opening := "".join(words[:letters])[:letters]) == letters:
            found[opening].append(position)
    return [positions for positions in found.values() if len(positions) > 1]


def _without_forms(texts: Sequence[Words], depth: int = 3) -> list[Words]:
    """The texts, less an opening that many share before each goes on, at length, in words of its own."""
    texts = list(texts)
    for rows in _opening_alike(texts, SHORTEST_QUOTE):
        rows = [row for row in rows if length(texts[row]) >= SHORTEST_QUOTE + SHORTEST]
        if len(rows) < FORM:
            continue
        usual = sorted(texts[row] for row in rows)[len(rows) // 10 : -(len(rows) // 10)]  # a few may leave it early
        form = _common(*usual)
        rests = {row: texts[row][len(form) :] for row in rows if texts[row][: len(form)] == form}
        rests = {row: rest for row, rest in rests.items() if 2 * len(rest) >= len(form)}
        if form and len({rest[:5] + rest[-5:] for rest in rests.values()}) >= FORM:
            own = list(rests.values())
            for row, rest in zip(rests, _without_forms(own, depth - 1) if depth else own, strict=True):
                texts[row] = rest
    return texts


def _continued(texts: Sequence[Words], without_forms: Sequence[Words], is_cut: Collection[Words]) -> Pairs:
    """A text and those that open with it, or with what follows its lead-in; unless that is their form's opening."""
    letters = list(map("".join, texts))
    order = sorted(range(len(texts)), key=letters.__getitem__)
    ordered, openings = [letters[row] for row in order], {own[:SHORTEST_QUOTE] for own in letters}

    def opening_with(stem: str) -> Iterator[int]:
        at = bisect_left(ordered, stem)
        while at < len(order) and ordered[at].startswith(stem):
            yield order[at]
            at += 1

    def leaves_form(stem: str, row: int) -> bool:
        return len(stem) - (len(letters[row]) - length(without_forms[row])) >= SHORTEST / 2

    for row, (words, whole) in enumerate(zip(texts, letters, strict=True)):
        if len(whole) >= (SHORTEST if words in is_cut else SHORTEST_QUOTE):
            yield from ((row, other) for other in opening_with(whole) if leaves_form(whole, other))
        for start in accumulate(map(len, words)):
            if len(whole) - start >= SHORTEST_QUOTE and whole[start : start + SHORTEST_QUOTE] in openings:
                for other in islice(opening_with(quote := whole[start:]), 1):
                    if letters[other] == quote or (len(quote) >= PASSAGE and leaves_form(quote, other)):
                        yield row, other


def _same_ending(texts: Sequence[Words]) -> Pairs:
    """A passage that some texts quote, each after a lead-in of its own, of up to twice its length."""
    backwards = [words[::-1] for words in texts]
    for rows in _opening_alike(backwards, PASSAGE):
        shortest = min(rows, key=lambda row: length(texts[row]))
        for row in rows:
            if 3 * length(_common(backwards[shortest], backwards[row])) >= length(texts[shortest]):
                yield shortest, row


def _are_alike(*texts: Words) -> bool:
    short, long = sorted(texts, key=length)
    if (shared := _shared(short, long, 2)) < _most_of(size := length(short)):
        return False
    if (shared + _shared(long, short, 2)) / 2 >= _most_of((size + length(long)) / 2):
        return True
    return shared >= SHORTEST_QUOTE and _shared(short, long, 4) >= max(SHORTEST_QUOTE, WITHIN * size)


def _most_of(letters: float) -> float:
    """Short texts must share more, as one stock phrase makes up so much of them."""
    return max(MOSTLY * letters, min(NEARLY_ALL * letters, SHORTEST_QUOTE))


def _shared(text: Words, other: Words, run: int) -> int:
    """How much of the text is in runs of words that the other has."""
    theirs = {other[at : at + run] for at in range(len(other) - run + 1)}
    starts = (at for at in range(len(text) - run + 1) if text[at : at + run] in theirs)
    return length(text[at] for at in {start + step for start in starts for step in range(run)})
