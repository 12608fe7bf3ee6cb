"""The paper protocol's sentiment for corpora that have none: a vote of VADER, TextBlob and AFINN."""

from collections.abc import Sequence

import numpy as np

from ..progress import bar

VADER_THRESHOLD = 0.05  # the one its authors recommend
# The share of SemEval's 4,870 tweets on which the vote equals the crowd workers' label; a test measures it again.
AGREEMENT = 53.6
PROVENANCE = (
    "a vote of the VADER, TextBlob and AFINN lexicons (neutral on a three-way tie). It is weak: on SemEval's tweets "
    f"it agrees with the crowd workers' label {AGREEMENT}% of the time."
)


def vote(texts: Sequence[str]) -> np.ndarray:
    """0 negative, 1 neutral or 2 positive for each text; neutral where all three tools differ."""
    from afinn import Afinn
    from textblob.en import polarity
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader, afinn = SentimentIntensityAnalyzer(), Afinn()
    labels = {}
    with bar("Sentiment", len(set(texts)), " texts") as progress:
        for text in dict.fromkeys(texts):
            compound = vader.polarity_scores(text)["compound"]
            first = _sign(compound) if abs(compound) >= VADER_THRESHOLD else 0
            second = _sign(afinn.score_with_wordlist(text))
            # The middle of three votes is the majority's, or neutral on a three-way tie.
            labels[text] = 1 + (first if first == second else sorted((first, second, _sign(polarity(text))))[1])
            progress.update()
    return np.array([labels[text] for text in texts], np.int8)


def _sign(score: float) -> int:
    return (score > 0) - (score < 0)
