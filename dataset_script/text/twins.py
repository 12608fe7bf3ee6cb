"""Group twins: texts that are the same post, give or take case, punctuation, links, retweet marks or a cut-off end."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from os.path import commonprefix

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

OPENING = 50  # letters and digits, about ten words; texts that share so many at the start are twins
SHORTEST_CUT = 25  # a text that ends in an ellipsis is a twin of all that continue it, if it has this many
SHORTEST_QUOTE = 40  # with this many, so is any text, and also of all that repeat it after a lead-in
LEAD_IN = 4  # words
FORM = 10  # texts that open alike and end differently, from which the opening is a form letter's and is passed over

_NOISE = re.compile(r"\brt @\w+|[^\w\s]+|_")
_ADDRESSEES = re.compile(r"(?:\W?@\w+:? )+")


def twin_groups(*versions: Sequence[str]) -> np.ndarray:
    """Each row's group, numbered by its first row. A version is every row's stripped text; twins in any are twins."""
    size = len(versions[0])
    pairs = np.fromiter((row for texts in versions for pair in _pairs(_without_forms(texts)) for row in pair), np.int64)
    graph = coo_array((np.ones(len(pairs) // 2, bool), (pairs[::2], pairs[1::2])), shape=(size, size))
    component = connected_components(graph, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _words(text: str) -> list[str]:
    return _NOISE.sub("", text.casefold()).split()


def _without_forms(texts: Sequence[str], depth: int = 3) -> list[str]:
    """The texts, less an opening that many share before each goes on, at length, in words of its own."""
    by_opening: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        by_opening.setdefault("".join(_words(text[: 4 * OPENING]))[:OPENING], []).append(row)
    texts = list(texts)
    for rows in (rows for rows in by_opening.values() if len(rows) >= FORM):
        words = {row: found for row in rows if len("".join(found := _words(texts[row]))) >= OPENING + SHORTEST_CUT}
        shared = len(commonprefix(list(words.values())))  # noqa: RUF071 - of lists of words
        rests = {row: found[shared:] for row, found in words.items() if 2 * len(found[shared:]) >= shared}
        if shared and len({"".join(rest[-5:]) for rest in rests.values()}) >= FORM:
            own = [" ".join(rest) + "…" * texts[row].endswith(("…", "...")) for row, rest in rests.items()]
            for row, text in zip(rests, _without_forms(own, depth - 1) if depth else own, strict=True):
                texts[row] = text
    return texts


def _pairs(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}  # the first row with each opening
    cut = set()
    for row, text in enumerate(texts):
        letters = "".join(_words(text))
        openings = [letters[:OPENING] or text.replace(" ", "")]  # a text of emoji alone has no letters
        if addressees := _ADDRESSEES.match(text):
            # Ten handles in a row are not the opening of a post, so the words after them are compared instead.
            body = "".join(_words(text[addressees.end() :]))
            openings = [letters, body[:OPENING]] if len(body) >= SHORTEST_CUT else [letters]
        for opening in filter(None, openings):
            if first.setdefault(opening, row) != row:
                yield first[opening], row
            shortest = SHORTEST_CUT if text.endswith(("…", "...")) else OPENING if addressees else SHORTEST_QUOTE
            if shortest <= len(opening) < OPENING:
                cut.add(opening)
    yield from _continued(first, cut)
    yield from _quoted(first, texts)


def _continued(first: dict[str, int], cut: set[str]) -> Iterator[tuple[int, int]]:
    stem = None
    for opening in sorted(first) if cut else ():  # sorted, all that continue a text follow it directly
        if stem and opening.startswith(stem):
            yield first[stem], first[opening]
        else:
            stem = opening if opening in cut else None


def _quoted(first: dict[str, int], texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Texts that open as another does once a lead-in such as "Study:" is passed over."""
    for row, text in enumerate(texts):
        words = _words(text)
        letters = "".join(words)
        for start in accumulate(map(len, words[:LEAD_IN])):
            if len(opening := letters[start : start + OPENING]) >= SHORTEST_QUOTE and opening in first:
                yield first[opening], row
