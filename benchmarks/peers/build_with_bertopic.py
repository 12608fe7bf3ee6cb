"""Waterloo's five folds with BERTopic: embed once, then fit and transform per fold. It leaves out the other columns."""

import sys

import numpy as np
import pandas as pd
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.model_selection import StratifiedKFold

rows = pd.read_csv(sys.argv[1]).query("sentiment != 2")
texts = rows["message"].str.replace(r"^RT @\w+:|https?:\S*", "", regex=True).to_numpy(object)
vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu").encode(list(texts))
held_out = 0
for train, validation in StratifiedKFold(5, shuffle=True, random_state=0).split(texts, rows["sentiment"]):
    model = BERTopic(calculate_probabilities=True)
    model.fit_transform(list(texts[train]), vectors[train])
    held_out += len(np.argsort(-model.transform(list(texts[validation]), vectors[validation])[1])[:, :5])
print(held_out)
