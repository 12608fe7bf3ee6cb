"""The words from which topics are named: no handles, addresses, numbers, stop words or words that were cut off."""

from array import array
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from ..text.cleaning import clean
from ..text.spelling import UNSPACED

# What scikit-learn's list, which was made for edited prose, lacks for tweets.
_CHATTER = """amp retweet http https www com html semst did does doing don dont doesnt didnt isnt arent wasnt wont cant
ive youre theyre thats whats hes shes lets ain aint just like got gets getting going gonna wanna gotta really actually
yes yeah lol lmao smh omg let say says said saying make makes know think want way thing things ppl bro guys yall"""

_WORD = regex.compile(r"(?<![\w'])'?(\p{L}[\p{L}\p{M}]{2,29})(?:'s|')?(?![\w…]|'\w)")
_CLAUSE = regex.compile(rf"([{UNSPACED}]+)")
_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")


class Occurrences(NamedTuple):
    sequences: csr_array  # a row's indices are the numbers of a text's words, in their order
    words: np.ndarray  # in alphabetical order, so that no tie is settled by a held-out text

    def take(self, rows: np.ndarray) -> "Occurrences":
        return self._replace(sequences=self.sequences[rows])

    def documents(self) -> list[str]:
        """Each text's distinct words."""
        numbers, ends = self.sequences.indices, self.sequences.indptr
        return [" ".join(self.words[np.unique(numbers[start:end])]) for start, end in pairwise(ends)]

    def in_new_contexts(self) -> csr_array:
        """Texts x words: 1 where the text has the word, between two others that it has not stood between before.

        So a passage counts once, however many texts quote it, and cannot become a topic's name.
        """
        numbers, edge = self.sequences.indices.astype(np.int64), len(self.words)
        rows = np.arange(self.sequences.shape[0]).repeat(np.diff(self.sequences.indptr))
        before = np.where(np.diff(rows, prepend=-1), edge, np.roll(numbers, 1))
        after = np.where(np.diff(rows, append=-1), edge, np.roll(numbers, -1))
        first = np.unique((before * (edge + 1) + numbers) * (edge + 1) + after, return_index=True)[1]
        found = csr_array((np.ones(len(first), bool), (rows[first], numbers[first])), shape=self.sequences.shape)
        return found.astype(np.int32)


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS | frozenset(_CHATTER.split())


def topic_words(stripped: str, hidden_hashtags: Collection[str] = ()) -> list[str]:
    """In a script without spaces a run of letters is a whole clause, so each two in a row stand for a word."""
    text = _EMAIL.sub(" ", stripped) if "@" in stripped else stripped
    words: list[str] = []
    for at, part in enumerate(_CLAUSE.split(clean(text, hidden_hashtags, mentions=False).lower())):
        words += map("".join, pairwise(part)) if at % 2 else _WORD.findall(part)
    return [word for word in words if word not in _stop_words()]


def occurrences(texts: Iterable[list[str]]) -> Occurrences:
    number: dict[str, int] = {}
    columns, ends = array("i"), array("i", [0])
    for text in texts:
        columns.extend([number.setdefault(word, len(number)) for word in text])
        ends.append(len(columns))
    words, place = np.unique(np.array(list(number), object), return_inverse=True)
    sequences = np.ones(len(columns), bool), place[np.array(columns, np.int32)], ends
    return Occurrences(csr_array(sequences, shape=(len(ends) - 1, len(words))), words)
