"""What people write in place of `stance-eval score`. It computes no intervals."""

import json
import sys

import pandas as pd
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

predictions, gold = (pd.read_csv(path) for path in sys.argv[1:])
rows = gold.merge(predictions, on="id", suffixes=("", "_predicted"), validate="one_to_one")
truth, guess = (rows[name].map({"NONE": 0, "AGAINST": 1, "FAVOR": 2}) for name in ("stance", "stance_predicted"))
scores = {
    "f1": 100 * f1_score(truth, guess, average="macro"),
    "f1_favor_against": 100 * f1_score(truth, guess, labels=[1, 2], average="macro"),
    "accuracy": 100 * accuracy_score(truth, guess),
    "confusion": confusion_matrix(truth, guess).tolist(),
}
print(json.dumps(scores))
