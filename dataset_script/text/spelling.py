"""A text as plain words, so that its copies compare equal however they were typed."""

import sys
import unicodedata
from collections.abc import Iterable

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # scripts without spaces between words
_WORD = regex.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_OPTIONAL = regex.compile(
    r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\ufe0f]"
)  # accents, vowel marks, tatweel
_INTERCHANGED = str.maketrans("ةى", "هي")
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")  # each says as much as two letters

Words = tuple[str, ...]


def plain_words(text: str) -> Words:
    """In lower case, without punctuation, accents or styled letters. In an unspaced script each character is one."""
    if text.isascii():
        return tuple(map(sys.intern, _WORD.findall(text.lower().replace("'", ""))))
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_INTERCHANGED)
    words = _WORD.findall(unicodedata.normalize("NFC", bare).replace("'", ""))
    return tuple(sys.intern(word if word.isascii() else _DENSE.sub(r"\g<0>\g<0>", word)) for word in words)


def length(words: Iterable[str]) -> int:
    return len("".join(words))
