"""A pickled TF-IDF logistic regression on a file of posts. It does not clean the texts, stream or resume."""

import sys

import joblib
import pandas as pd

model, file, out = sys.argv[1:]
rows = pd.read_csv(file)
found = pd.DataFrame(joblib.load(model).predict_proba(rows["text"]), columns=["neutral", "against", "in favor"])
rows.assign(stance=found.idxmax(axis=1)).join(found.round(4)).to_csv(out, index=False)
