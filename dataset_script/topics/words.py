"""The words from which topics are named: no handles, numbers, stop words or words that were cut off."""

from array import array
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from ..text.cleaning import clean

# What scikit-learn's list, which was made for edited prose, lacks for tweets.
_CHATTER = """amp retweet http https www com html semst did does doing don dont doesnt didnt isnt arent wasnt wont cant
ive youre theyre thats whats hes shes lets ain aint just like got gets getting going gonna wanna gotta really actually
yes yeah lol lmao smh omg let say says said saying make makes know think want way thing things ppl bro guys yall"""

_WORD = regex.compile(r"(?<![\w'])'?(\p{L}[\p{L}\p{M}]{2,29})(?:'s|')?(?![\w…]|'\w)")


class Occurrences(NamedTuple):
    matrix: csr_array  # texts x words: 1 where the text has the word
    words: np.ndarray  # in alphabetical order, so that no tie is settled by a held-out text


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS | frozenset(_CHATTER.split())


def topic_words(stripped: str, hidden_hashtags: Collection[str] = ()) -> list[str]:
    text = clean(stripped, hidden_hashtags, mentions=False).lower()
    return [word for word in _WORD.findall(text) if word not in _stop_words()]


def occurrences(texts: Iterable[list[str]]) -> Occurrences:
    number: dict[str, int] = {}
    columns, ends = array("i"), array("i", [0])
    for words in texts:
        columns.extend({number.setdefault(word, len(number)) for word in words})
        ends.append(len(columns))
    matrix = csr_array((np.ones(len(columns), np.int32), columns, ends), shape=(len(ends) - 1, len(number)))
    alphabetical = sorted(number)
    return Occurrences(matrix[:, [number[word] for word in alphabetical]], np.array(alphabetical, object))
