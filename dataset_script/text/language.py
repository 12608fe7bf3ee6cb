"""Tell which texts are English, the only language that the sentiment model and the lexicons read."""

from collections.abc import Sequence

import numpy as np
import regex

from .cleaning import clean

DOUBT = 10  # in log odds. A few words often look a little more like some other language
_TAG = regex.compile(r"[#@]\w+")


def is_english(stripped: Sequence[str]) -> np.ndarray:
    """Among texts that are mostly English, one gets the benefit of the doubt. One without letters has no language.

    Tags are often English in any language, so hashtags count only where there is nothing else, and mentions never.
    """
    import py3langid

    def odds_against(whole: str) -> float:
        text = _TAG.sub("", whole)
        text = (text if any(map(str.isalpha, text)) else clean(whole, mentions=False)).lower()
        if not any(map(str.isalpha, text)):
            return np.inf
        language, best = py3langid.classify(text)
        return 0 if language == "en" else max(best - dict(py3langid.rank(text))["en"], 1e-9)

    odds = np.array(list(map(odds_against, stripped)))
    return odds <= (DOUBT if (odds == 0).sum() > np.isfinite(odds).sum() / 2 else 0)
