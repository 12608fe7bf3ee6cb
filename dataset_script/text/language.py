"""Tell which texts are English, the only language that the sentiment model and the lexicons read."""

from collections.abc import Sequence

import numpy as np

DOUBT = 10  # in log odds. A few words often look a little more like some other language


def is_english(texts: Sequence[str]) -> np.ndarray:
    """Among texts that are mostly English, one gets the benefit of the doubt. One without letters has no language."""
    import py3langid

    def odds_against(text: str) -> float:
        if not any(map(str.isalpha, text)):
            return np.inf
        language, best = py3langid.classify(text)
        return 0 if language == "en" else max(best - dict(py3langid.rank(text))["en"], 1e-9)

    odds = np.array([odds_against(text.lower()) for text in texts])
    return odds <= (DOUBT if (odds == 0).sum() > np.isfinite(odds).sum() / 2 else 0)
