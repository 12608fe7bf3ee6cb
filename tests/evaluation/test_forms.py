"""Every form of the same content gives the same result or the same refusal."""

import re

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

import stance_eval

from .conftest import GOLD, GUESS, RIGHT, SCORES, TRUTH


def saved(folder, name, write):
    write(folder / name)
    return folder / name


def tables(frame, folder):
    yield frame
    yield frame.convert_dtypes()
    yield pl.from_pandas(frame)
    yield pa.Table.from_pandas(frame)
    yield datasets.Dataset.from_pandas(frame)
    yield frame.to_dict("list")
    yield frame.to_dict("records")
    yield saved(folder, "a.csv", lambda path: frame.to_csv(path, index=False))
    yield saved(folder, "a.tsv.xz", lambda path: frame.to_csv(path, index=False, sep="\t"))
    yield saved(folder, "a.jsonl", lambda path: frame.to_json(path, orient="records", lines=True))
    yield saved(folder, "a.json", frame.to_json)
    yield saved(folder, "a.parquet", frame.to_parquet)
    if "id" in frame:
        yield frame.set_index("id")
        yield frame.astype({"id": float})
        yield saved(folder, "b.csv", lambda path: frame.astype({"id": float}).to_csv(path, sep=";"))
        yield saved(folder, "b.parquet", frame.set_index("id").to_parquet)


def columns(values, folder):
    yield from (values, tuple(values), np.array(values), pd.Series(values), pl.Series(values), pa.array(values))
    yield datasets.Dataset.from_dict({"x": values})["x"]
    yield saved(folder, "a.txt", lambda path: path.write_text("".join(f"{value}\n" for value in values)))
    yield saved(folder, "a.npy", lambda path: np.save(path, values))
    yield saved(folder, "c.csv", pd.Series(values).to_csv)
    if isinstance(values[0], int):
        yield torch.tensor(values)
        yield saved(folder, "b.txt", lambda path: np.savetxt(path, values))


def outcome(predictions, gold, **options):
    """The confusion matrix, or the refusal's advice, which does not depend on what the data is called."""
    try:
        return stance_eval.score(predictions, gold=gold, resamples=2, **options).confusion
    except stance_eval.StanceEvalError as error:
        return re.findall(r"\b[a-z_]+=(?:\{.*?\})?", str(error))


CODINGS = [["none", "against", "favor"], [0, 1, 2], [2, 0, 1], [0, -1, 1], [0, 0, 1], ["C", "B", "A"]]
rows = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), min_size=4, max_size=30)


@settings(max_examples=40)
@given(rows, st.sampled_from(CODINGS), st.booleans(), st.booleans(), st.randoms(use_true_random=False))
def test_every_form_of_the_same_content(tmp_path_factory, rows, coding, two_class, is_stated, random):
    folder = tmp_path_factory.getbasetemp()
    truth = [max(label, two_class) for label, _ in rows]
    guess = [said if said < 3 else label for label, (_, said) in zip(truth, rows, strict=True)]
    gold = pd.DataFrame({"id": 10_001 + np.arange(len(rows)), "stance": [CODINGS[0][label] for label in truth]})
    values = [coding[label] for label in guess]
    options = {"labels": dict(zip(coding, CODINGS[0], strict=True))} if is_stated else {}
    shuffled = pd.DataFrame({"id": gold["id"], "prediction": values}).sample(frac=1, random_state=random.randrange(99))

    expected = outcome(values, gold, **options)
    for form in (columns(values, folder), tables(shuffled.reset_index(drop=True), folder)):
        for predictions in form:
            assert outcome(predictions, gold, **options) == expected, predictions
    for gold_form in (tables(gold, folder), columns(gold["stance"].tolist(), folder)):
        for truth_form in gold_form:
            assert outcome(values, truth_form, **options) == expected, truth_form
    if len(set(coding)) == 3 and (is_stated or coding is CODINGS[0]):
        assert expected == confusion_matrix(truth, guess, labels=[0, 1, 2]).tolist()


def test_every_form_of_scores(tmp_path):
    named = pd.DataFrame(SCORES[:, ::-1], columns=["p_favor", "P Against", "pNone"])
    named = named.rename(columns={"P Against": "p_against"}).assign(id=GOLD["id"])[::-1].reset_index(drop=True)
    forms = [SCORES, SCORES.tolist(), torch.tensor(SCORES), (SCORES, np.ones((120, 7, 4))), pd.DataFrame(SCORES)]
    forms += [
        pd.DataFrame({"logits": list(SCORES)}),
        pd.DataFrame(SCORES).add_prefix("LABEL_"),
        np.eye(3, dtype=int)[GUESS],
    ]
    writers = [
        lambda path: np.savetxt(path, SCORES),
        lambda path: np.savez_compressed(path.open("wb"), np.log(SCORES)),
        pd.DataFrame(SCORES).to_csv,
        lambda path: pd.DataFrame(SCORES).to_csv(path, index=False),
        lambda path: pd.DataFrame(SCORES).to_csv(path, header=False, index=False, sep=";", decimal=","),
        pd.DataFrame({"logits": list(SCORES)}).to_csv,
        lambda path: path.write_text("".join(f"{row}\n" for row in SCORES.tolist())),
        lambda path: path.write_text(str(SCORES.tolist())),
    ]
    for predictions in (*forms, *(saved(tmp_path, str(at), write) for at, write in enumerate(writers))):
        assert outcome(predictions, GOLD) == RIGHT, predictions
    for predictions in tables(named, tmp_path):
        assert outcome(predictions, GOLD) == RIGHT, predictions


def test_two_scores_are_against_and_favor():
    sided = TRUTH > 0
    assert outcome(np.eye(2)[TRUTH[sided] - 1] + 0.5, TRUTH[sided])[1:] == [
        [0, (TRUTH == 1).sum(), 0],
        [0, 0, (TRUTH == 2).sum()],
    ]
    assert outcome(SCORES[:, 1:], GOLD) == ["stance_column="]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (SCORES[:, 0], "one score a row"),
        (np.where(SCORES > 0.5, np.nan, SCORES), "row 1.*NaN"),
        (np.ones((120, 3, 2)), "has shape"),
        (pd.DataFrame(np.c_[SCORES[:, 1:], SCORES[:, :1]], columns=["against", "favor", "unrelated"]), "'unrelated'"),
        (datasets.DatasetDict(test=datasets.Dataset.from_pandas(GOLD)), "holds the splits test"),
    ],
)
def test_what_is_no_prediction_is_named(predictions, message):
    with pytest.raises(stance_eval.StanceEvalError, match=message):
        stance_eval.score(predictions, gold=GOLD)


def test_what_pipelines_pandas_and_r_write(tmp_path):
    ranked = [sorted(zip(row, ("neutral", "against", "favor"), strict=True), reverse=True) for row in SCORES.tolist()]
    zero_shot = [{"labels": [label for _, label in row], "scores": [score for score, _ in row]} for row in ranked]
    top_k = [[{"label": label, "score": score} for score, label in row] for row in ranked]
    files = [
        lambda path: pd.DataFrame(zero_shot).to_csv(path),
        lambda path: pd.Series(GUESS).to_csv(path, index=False),
        lambda path: path.write_text('"x"\n' + "".join(f'"{at}" {n}\n' for at, n in enumerate(GUESS, 1))),
        lambda path: path.write_text(
            "".join(f"{key}: {n}\n" for key, n in [*zip(GOLD["id"], GUESS, strict=True)][::-1])
        ),
    ]
    for predictions in (zero_shot, top_k, *(saved(tmp_path, str(at), write) for at, write in enumerate(files))):
        assert outcome(predictions, GOLD) == RIGHT, predictions
