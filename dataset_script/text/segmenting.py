"""Put the spaces back into English words that a hashtag ran together.

`english_words.txt.xz` lists words by their frequency in Wikipedia. It is wordninja's list; see `english_words.LICENSE`.
"""

import lzma
from functools import cache
from math import inf, log
from pathlib import Path

WORDS = Path(__file__).with_name("english_words.txt.xz")


@cache
def _costs() -> dict[str, float]:
    """Each word's negative log probability, by Zipf's law."""
    words = lzma.decompress(WORDS.read_bytes()).decode().split()
    return {word: log(rank * log(len(words))) for rank, word in enumerate(words, 1)}


def segment(letters: str) -> list[str]:
    """The likeliest words that spell these ASCII letters, in their own case."""
    costs, lower = _costs(), letters.lower()
    best: list[tuple[float, list[str]]] = [(0, [])]  # for each prefix
    for end in range(1, len(letters) + 1):
        ways = {start: best[start][0] + costs.get(lower[start:end], inf) for start in reversed(range(end))}
        start = min(ways, key=ways.__getitem__)
        best.append((ways[start], [*best[start][1], letters[start:end]]))
    return best[-1][1]
