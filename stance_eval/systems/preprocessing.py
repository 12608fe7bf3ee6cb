"""Each paper's way from a text to its words. With `preprocess` off, both only fold case and split."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from textblob.en import lexicon, parser

from dataset_script.corpora.sources import Sources
from dataset_script.text.cleaning import clean, strip

from .options import SystemOptions, described
from .system import System

Tokenizer = Callable[[str], list[str]]

_TOKEN = re.compile(r"[#@]?\w+(?:'\w+)?|[!?]")
stem: Callable[[str], str] = cache(PorterStemmer().stem)


@dataclass(frozen=True)
class PreprocessOptions(SystemOptions):
    preprocess: bool = described(True, "the paper's preprocessing")


def lexicons(system: System) -> dict[str, Path]:
    return Sources.at(system.setting.sources).files("lexicons")


def split(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def ghosh(system: System) -> Tokenizer:
    """Ghosh et al.: fold case and, in tweets, split hashtags and spell out slang."""
    if not system.options.preprocess or system.setting.genre != "tweets":
        return split
    files = lexicons(system)
    slang = _slang(files["lexicons/noslang_data.json"], files["lexicons/emnlp_dict.txt"])
    return lambda text: [word for token in split(clean(strip(text))) for word in slang.get(token, [token])]


def content_stems(system: System, words: list[str]) -> list[str]:
    """Their further step for models without pretrained vectors."""
    return [stem(word) for word in words if word not in ENGLISH_STOP_WORDS] if system.options.preprocess else words


def upadhyaya(system: System) -> Tokenizer:
    """Upadhyaya et al.: no mentions, links, punctuation or stop words; hashtags split; stemmed."""
    if not system.options.preprocess:
        return split

    def words(text: str) -> list[str]:
        tokens = split(clean(strip(text), mentions=False))
        return content_stems(system, [token for token in tokens if token not in ("rt", "cc", "!", "?")])

    return words


@cache
def _slang(abbreviations: Path, misspellings: Path) -> dict[str, list[str]]:
    table = dict(line.split("\t") for line in misspellings.read_text(encoding="utf-8").splitlines() if line)
    table |= json.loads(abbreviations.read_bytes())
    # The tables also list ordinary words, which would be turned into nonsense.
    return {word: split(meaning) for word, meaning in table.items() if len(word) < 2 or word not in lexicon}


def parts_of_speech(words: list[str]) -> list[str]:
    """Penn tags from TextBlob's rule-based tagger, which needs no download."""
    return [tag for _, tag in parser.find_tags(words)]
