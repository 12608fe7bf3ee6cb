"""A system with a known confusion matrix, and a user who does what a refusal says."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

WORDS = np.array(["NONE", "AGAINST", "FAVOR"])
_random = np.random.default_rng(0)
TRUTH = _random.choice(3, 120, p=[0.2, 0.5, 0.3])
GUESS = np.where(_random.random(120) < 0.65, TRUTH, _random.integers(0, 3, 120))
RIGHT = confusion_matrix(TRUTH, GUESS).tolist()
ORDER = _random.permutation(120)
SCORES = np.eye(3)[GUESS] * 0.7 + 0.1
_words = ["".join(_random.choice(list("abcdefghijklm"), 6)) for _ in range(400)]
GOLD = pd.DataFrame(
    {
        "id": 10_001 + np.arange(120),
        "target": np.repeat(["trams", "ferries", "buses"], [30, 50, 40]),
        "text": [f"@anna {' '.join(_random.choice(_words, 6))}!" for _ in range(120)],
        "stance": WORDS[TRUTH],
    }
)


@pytest.fixture
def score(cli, tmp_path):
    """The command on two frames, as its confusion matrix. With `fails`, its message."""

    def call(predictions, *options, gold=GOLD, fails=False, **saving):
        predictions.to_csv(tmp_path / "p.csv", **{"index": False} | saving)
        gold.to_csv(tmp_path / "gold.csv", index=False)
        out = cli("score", tmp_path / "p.csv", "--gold", tmp_path / "gold.csv", "--json", *options, fails=fails)
        return out if fails else json.loads(out)["confusion"]["gold_by_predicted"]

    return call


def advice(message):
    """Each run of options in a message, as arguments."""
    option = r"--(?:by-position|subset)\b|--[a-z-]+ (?:'[^']*'|\"\"|[^\s;]*[^\s.,;])"
    return [shlex.split(run) for run in re.findall(rf"(?:{option})(?: (?:{option}))*", message)]
