"""Tune a scikit-learn model within each official fold, and score it on rows that the search never saw.

python examples/grid_search.py dataset waterloo
"""

import sys

import pandas as pd
from datasets import get_dataset_config_names, load_dataset
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import stance_eval


def search_folds(dataset: str, corpus: str) -> pd.DataFrame:
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), RidgeClassifier())
    grid, scores = {"ridgeclassifier__alpha": [10, 3, 1]}, {}
    for config in (name for name in get_dataset_config_names(dataset) if name.startswith(f"{corpus}_fold")):
        train, validation = (split.to_pandas() for split in load_dataset(dataset, config).values())
        search = GridSearchCV(model, grid, cv=stance_eval.splitter(train), scoring=stance_eval.scorer(train))
        search.fit(train["clean_text"], train["stance"])
        usual = GridSearchCV(
            model, grid, cv=3, scoring="f1_macro", refit=False
        )  # it scores copies of its training rows
        scores[config] = {
            "cv=3": 100 * usual.fit(train["clean_text"], train["stance"]).best_score_,
            "splitter": search.best_score_,
            "validation": search.score(validation["clean_text"], validation["stance"]),
        }
    return pd.DataFrame(scores).T


if __name__ == "__main__":
    table = search_folds(*sys.argv[1:])
    print(pd.concat([table, table.agg(["mean"])]).round(1))
