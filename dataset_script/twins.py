"""Group twins: texts that are the same post, give or take case, punctuation, links, retweet marks or a cut-off end."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

OPENING = 50  # letters and digits, about ten words; texts that share so many at the start are twins
SHORTEST_CUT = 25  # a text that ends in an ellipsis is a twin of all that continue it, if it has this many

_NOISE = re.compile(r"\brt @\w+|[\W_]+")
_ADDRESSEES = re.compile(r"(?:\W?@\w+:? )+")


def twin_groups(*versions: Sequence[str]) -> np.ndarray:
    """Each row's group, numbered by its first row. A version is every row's stripped text; twins in any are twins."""
    size = len(versions[0])
    pairs = np.fromiter((row for texts in versions for pair in _pairs(texts) for row in pair), np.int64)
    graph = coo_array((np.ones(len(pairs) // 2, bool), (pairs[::2], pairs[1::2])), shape=(size, size))
    component = connected_components(graph, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _letters(text: str) -> str:
    return _NOISE.sub("", text.casefold())


def _pairs(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    cut = set()
    for row, text in enumerate(texts):
        letters = _letters(text)
        keys = [letters[:OPENING] or text.replace(" ", "")]  # a text of emoji alone has no letters
        if addressees := _ADDRESSEES.match(text):
            # Ten handles in a row are not the opening of a post, so the words after them are compared instead.
            body = _letters(text[addressees.end() :])
            keys = [letters, body[:OPENING]] if len(body) >= SHORTEST_CUT else [letters]
        for key in filter(None, keys):
            if first.setdefault(key, row) != row:
                yield first[key], row
            if SHORTEST_CUT <= len(key) < OPENING and text.endswith(("…", "...")):
                cut.add(key)

    stem = None
    for key in sorted(first) if cut else ():  # sorted, all that continue a text follow it directly
        if stem and key.startswith(stem):
            yield first[stem], first[key]
        else:
            stem = key if key in cut else None
