"""What people write in place of `stance-eval score`, at its quickest. It computes no intervals."""

import json
import sys

import pandas as pd
from sklearn.metrics import confusion_matrix

predictions, gold = (pd.read_csv(path, engine="pyarrow", dtype={"stance": "category"}) for path in sys.argv[1:])
rows = gold.merge(predictions, on="id", suffixes=("", "_predicted"), validate="one_to_one")
order = ["NONE", "AGAINST", "FAVOR"]
table = confusion_matrix(*(rows[name].cat.set_categories(order).cat.codes for name in ("stance", "stance_predicted")))
f1 = 200 * table.diagonal() / (table.sum(0) + table.sum(1))
scores = {"f1": f1.mean(), "f1_favor_against": f1[1:].mean(), "accuracy": 100 * table.trace() / table.sum()}
print(json.dumps(scores | {"confusion": table.tolist()}))
