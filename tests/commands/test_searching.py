"""The splitter and the scorer, in scikit-learn's own searches."""

import datasets
import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import stance_eval
from stance_eval import StanceEvalError
from stance_eval.systems.linear.regression import logistic_regression

from ..conftest import ROOT
from .test_examples import example

TRAIN = pd.read_parquet(ROOT / "tests/format1/dataset/sample/fold0/train.parquet")
MODEL = make_pipeline(TfidfVectorizer(), logistic_regression(0.01))


@pytest.mark.parametrize("rows", [TRAIN, TRAIN[TRAIN["fold"] == 1], TRAIN.sample(frac=1, random_state=0)])
def test_each_row_is_scored_once_and_never_beside_its_twin(rows):
    splits = list(stance_eval.splitter(rows).split(rows, rows["stance"]))
    assert sorted(np.concatenate([scored for _, scored in splits])) == np.flatnonzero(~rows["is_copy"]).tolist()
    for trained, scored in splits:
        assert (
            not {*rows["group"].iloc[trained]} & {*rows["group"].iloc[scored]} and rows["is_copy"].iloc[trained].any()
        )


@pytest.mark.parametrize("two_class", [False, True])
def test_scores_are_scikit_learns(two_class):
    rows = TRAIN[TRAIN["stance"] >= two_class]
    data, folds = datasets.Dataset.from_pandas(rows), stance_eval.splitter(rows)
    theirs = cross_val_score(MODEL, rows["clean_text"], rows["stance"], cv=folds, scoring="f1_macro")
    search = GridSearchCV(MODEL, {}, cv=stance_eval.splitter(data), scoring=stance_eval.scorer(data), n_jobs=2)
    assert search.fit(data["clean_text"][:], data["stance"][:]).best_score_ == pytest.approx(100 * theirs.mean())
    assert theirs.mean() + 0.1 < cross_val_score(MODEL, rows["clean_text"], rows["stance"], scoring="f1_macro").mean()


def test_a_mean_over_targets():
    rows = TRAIN.assign(target=np.where(TRAIN["group"] % 2, "a", "b"))
    trained, scored = (rows.iloc[own] for own in next(stance_eval.splitter(rows).split(rows)))
    model, score = MODEL.fit(trained["clean_text"], trained["stance"]), stance_eval.scorer(rows, "f1_target_mean")
    each = [
        f1_score(own["stance"], model.predict(own["clean_text"]), average="macro")
        for _, own in scored.groupby("target")
    ]
    assert score(model, scored["clean_text"], scored["stance"]) == pytest.approx(100 * np.mean(each))
    assert score(model, scored["clean_text"], scored["stance"].to_numpy()) == pytest.approx(100 * np.mean(each))
    for other in (scored["stance"].to_numpy(), scored["stance"].reset_index(drop=True)):
        with pytest.raises(StanceEvalError, match="needs each row's target"):
            score(model, scored["clean_text"].tolist(), other)


def test_other_rows_are_refused():
    folds, shuffled = stance_eval.splitter(TRAIN), TRAIN.sample(frac=1, random_state=0)
    for call, message in (
        (lambda: folds.split(TRAIN[1:]), "is for"),
        (lambda: folds.split(shuffled, shuffled["stance"]), "in their order"),
        (lambda: folds.split(TRAIN, (TRAIN["stance"] + 2) % 3), "with their numbers"),
        (lambda: stance_eval.scorer(TRAIN.assign(stance=TRAIN["stance"] // 2)), "No row is in favor"),
        (lambda: stance_eval.splitter(TRAIN.assign(fold=-1)), "must not see"),
        (lambda: stance_eval.splitter({"train": TRAIN}), "Pass one built split"),
        (lambda: stance_eval.scorer(TRAIN, "f1_macro"), "Unknown score"),
    ):
        with pytest.raises(StanceEvalError, match=message):
            call()


def test_the_example(built):
    mean = example("grid_search")["search_folds"](str(built), "sample").mean()
    assert abs(mean["splitter"] - mean["validation"]) < 10 < mean["cv=3"] - mean["validation"]
