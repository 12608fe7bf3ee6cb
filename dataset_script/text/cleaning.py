"""Clean a text in two steps: `strip` takes away what is not the author's words, and `clean` makes those readable."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

import regex

from .segmenting import segment

# Some tools moved the bytes that cp1252 lacks to a private range, where ftfy does not look for them.
_MOVED_BYTES = {0xF100 + byte: byte for byte in range(0x80, 0xA0)}
# Lost characters, and mojibake that has lost a byte. Its first two characters are a pair that no word has.
_BEYOND_REPAIR = re.compile(
    "(?:(?:ðŸ|[ÃÂâðïÍ][\x80-\x9f€ƒ‡ˆ‰˜¢¸])[\x80-\xff€‚ƒ„†‡ˆ‰Š‹ŒŽ˜™š›œžŸ']*|[\ufffd\u200b\ufeff])+"
)
_NEEDS_REPAIR = re.compile(r"[^\t\n -~…]|&#?\w+;")
# Words may follow a link without a space: in Thai, Chinese, Japanese or Korean, or after a dash or a bracket.
_REST = r"(?:(?!\)[^\W\d]{2})[^\s—\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af\uff00-\uffef])*"
_LINK = re.compile(
    rf"(?:https?:/|(?<!\S)//\w+\.){_REST}|\b(?:www\.\w|pic\.twitter\.com/|t\.co/|bit\.ly/){_REST}|#SemST\b"
    r"|\bh(?:t(?:t(?:ps?:?)?)?)? ?…\s*$",  # a link that a retweet cut short
    re.IGNORECASE,
)
_RETWEET = re.compile(r"^(?:\W?RT:? ?@ ?\w+ ?:? ?|RT \w+: |RT:? )+", re.IGNORECASE)
_TAG = regex.compile(r"(?<!\w)([#@])(\w+)|(?<=\w)([#@])(\p{L}\w++)(?!\.\w)")  # not the @ of an e-mail address
_INITIALS = regex.compile(r"\p{Lu}+\p{Ll}{1,2}\p{Lu}+")  # AfD, PDeCAT
_PIECE = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d_]+|\d+")


def strip(text: str) -> str:
    """The text with entities and mojibake repaired, and without links, a leading retweet mark or #SemST."""
    if _NEEDS_REPAIR.search(text):
        import ftfy

        text = ftfy.fix_text(f"{text} ", unescape_html=True)  # mojibake at the end may have lost its space
        if (restored := text.translate(_MOVED_BYTES)) != text:
            text = ftfy.fix_text(restored)
        text = _BEYOND_REPAIR.sub(" ", text)
    return _RETWEET.sub("", " ".join(_LINK.sub(" ", text).split()))


def clean(
    stripped: str,
    hidden_hashtags: Collection[str] = (),
    mentions: bool = True,
    is_english: Callable[[str], bool] = lambda stripped: True,
) -> str:
    """A stripped text with its hashtags and mentions split into words, less the hashtags to hide (in lower case).

    Tags split at capitals and digits. In English, a dictionary splits them further; it would break any other's words.
    """

    def words(tag: regex.Match[str]) -> str:
        mark, name = tag[1] or tag[3], tag[2] or tag[4]
        if name.lower() in hidden_hashtags if mark == "#" else not mentions:
            return ""
        plain, english = _split(name)
        return " " * bool(tag[3]) + (plain if plain == english or not is_english(stripped) else english)

    return " ".join(_TAG.sub(words, stripped).split()) if "#" in stripped or "@" in stripped else stripped


def without_hashtags(texts: Iterable[str], hidden: Collection[str]) -> list[str]:
    """Raw texts, less those hashtags."""
    giveaway = re.compile(rf"#(?:{'|'.join(map(re.escape, sorted(hidden)))})\b", re.IGNORECASE)
    return [giveaway.sub("", text) for text in texts] if hidden else list(texts)


@lru_cache(100_000)
def _split(name: str) -> tuple[str, str]:
    """Without the dictionary and with it. It splits only what is too long to be one word or an acronym."""
    pieces = _PIECE.findall(name)
    shortest = 6 if name.islower() or name.isupper() else 11
    words: list[str] = []
    for piece in pieces:
        if shortest <= len(piece) <= 60 and piece.isascii() and piece.isalpha():
            parts = segment(piece)
            words += parts if len(piece) >= 3 * len(parts) else [piece]  # crumbs mean an unknown name
        else:
            words.append(piece)
    return name if _INITIALS.fullmatch(name) else " ".join(pieces), " ".join(words)
