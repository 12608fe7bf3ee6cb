import shutil

import numpy as np
import pandas as pd
import pytest
import torch

import stance_eval
from stance_eval.baselines import MODELS, logistic, training
from stance_eval.baselines.cnn import CNN
from stance_eval.baselines.frozen import read_with_stance
from stance_eval.baselines.lstm import LSTM
from stance_eval.baselines.pretrained import Encoder, weights_digest
from stance_eval.baselines.sp_mt import SPMT
from stance_eval.baselines.tan import TAN
from stance_eval.baselines.training import padded
from stance_eval.baselines.voting import majority

from .. import made_up

QUICK = {"epochs": 6, "rate": 0.005, "runs": 1}


@pytest.fixture
def easy(easy_dataset):
    return {"dataset": easy_dataset, "corpus": "easy"}


@pytest.fixture
def train(easy, made_up_sources, tiny_encoder):
    def call(model, **options):
        quick = {name: value for name, value in (QUICK | {"encoder": tiny_encoder}).items() if name in MODELS[model]}
        return stance_eval.baseline(model, **easy, sources=made_up_sources, **quick | options)

    return call


@pytest.mark.parametrize("model", list(MODELS)[1:])
def test_every_model_learns(train, easy, tmp_path, model):
    train(model, out=tmp_path / "p.csv", **({"epochs": 20} if model == "bert" else {}))
    report = stance_eval.score(tmp_path / "p.csv", **easy)
    assert report["f1"] > max(50, report.majority["f1"] + 20)
    assert ("sentiment_f1" in report.scores) == (model == "sp-mt")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
def test_majority_in_every_format(train, easy, tmp_path, suffix):
    train("majority", out=(path := tmp_path / f"p{suffix}"))
    report = stance_eval.score(path, **easy)
    assert report["f1"] == report.majority["f1"]
    assert suffix != ".csv" or path.read_text().splitlines()[1].startswith("'=s")  # no formula


def test_a_folded_corpus_gets_out_of_fold_predictions_and_models_see_no_labels(built, tmp_path, cli, monkeypatch):
    tasks, predict = [], logistic.predict
    monkeypatch.setattr(logistic, "predict", lambda task: tasks.append(task) or predict(task))
    assert "over 5 folds" in cli(
        "baseline", "logistic", "--dataset", built, "--corpus", "climate", "--out", tmp_path / "p.csv"
    )
    assert sorted(pd.read_csv(tmp_path / "p.csv", dtype=str)["id"]) == sorted(made_up.climate()["id"][:-20])
    for task in tasks:
        assert not {"stance", "sentiment", "id"} & set(task.test)
        assert not pd.concat([task.train, task.test])["text"].str.contains("#ClimateHoax", case=False).any()


def test_an_interrupted_run_resumes_to_the_same_result(train, monkeypatch):
    steps, loss = [], training._loss

    def counted(*arguments):
        steps.append(1)
        if len(steps) == stop:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(training, "_loss", counted)
    monkeypatch.setattr(training, "SAVE_EVERY", 0)
    stop, options = 0, {"runs": 2, "epochs": 4, "rate": 0.001}
    whole, needed = train("tan", **options), len(steps)
    steps.clear()
    stop = needed - 2
    with pytest.raises(KeyboardInterrupt):
        train("tan", **options)
    assert train("tan", **options).equals(whole)
    assert len(steps) <= needed + 3
    assert not train("tan", seed=1, **options).equals(whole)


def test_a_users_vectors_and_the_preprocessing_switch(train, easy, tmp_path):
    (tmp_path / "v.txt").write_text("3 3\nplanet 1 0 0\nhoax 0 1 0\ntonight 0 0 1\n")
    assert stance_eval.score(train("cnn", vectors=tmp_path / "v.txt", preprocess=False, rate=0.02), **easy)["f1"] > 70
    (tmp_path / "v.txt").write_text("planet 1 0 0\nhoax 0 1\n")
    with pytest.raises(stance_eval.StanceEvalError, match="line 2"):
        train("cnn", vectors=tmp_path / "v.txt")


def test_each_papers_preprocessing(made_up_sources):
    from types import SimpleNamespace

    from dataset_script.sources import Sources
    from stance_eval.baselines.preprocessing import ghosh, upadhyaya

    on, off = (
        SimpleNamespace(options={"preprocess": b}, tweets=True, sources=Sources.at(made_up_sources))
        for b in (True, False)
    )
    text = "@Bob IMO so hot tmrw! #GlobalWarming"
    assert " ".join(ghosh(on)(text)) == "bob in my opinion so hot tomorrow ! global warming"
    assert " ".join(upadhyaya(on)(text)) == "imo hot tmrw global warm"
    assert " ".join(ghosh(off)(text)) == "@bob imo so hot tmrw ! #globalwarming"


def test_tans_attention_does_not_depend_on_the_target():
    torch.manual_seed(0)
    model, text = TAN(torch.randn(20, 8)), padded([[1, 2, 3, 4], [5, 6]])
    first, second = (model.attention(text, padded([target] * 2)) for target in ([7, 8], [15]))
    assert model.relevance.weight[0, 8:].abs().sum() > 0 and first[0].std() > 0.01
    assert torch.allclose(first, second, atol=1e-6)


ABLATIONS = [
    {},
    {"sharing": "single"},
    {"sharing": "shared-only"},
    {"feature_attention": False},
    {"shared_attention": False},
]


@pytest.mark.parametrize("make", [CNN, LSTM, TAN, *(lambda v, o=o: SPMT(v, MODELS["sp-mt"] | o) for o in ABLATIONS)])
def test_a_prediction_does_not_depend_on_the_batch_and_every_weight_is_used(make):
    torch.manual_seed(0)
    model = make(torch.randn(20, 8)).eval()
    together = model(padded([[1, 2, 3], [4, 5, 6, 7, 8, 9, 10]]), padded([[11, 12], [13, 14, 15]]))
    assert torch.allclose(model(padded([[1, 2, 3]]), padded([[11, 12]]))[0], together[0], atol=1e-5)
    together.sum().backward()
    assert all(weight.grad is not None for weight in model.parameters() if weight.requires_grad)


def test_the_vote():
    assert majority(np.array([[0, 2, 1], [1, 2, 0], [1, 0, 2]])).tolist() == [1, 2, 1]


def test_mistakes_are_caught_before_training(cli, built, tmp_path):
    where = ("--dataset", built, "--corpus", "sample", "--out")
    assert "choose from majority" in cli("baseline", "gpt", *where, tmp_path / "p.csv", fails=True)
    assert "no option epochs" in cli("baseline", "svm", *where, tmp_path / "p.csv", "--epochs", "2", fails=True)
    assert "must end in" in cli("baseline", "svm", *where, tmp_path / "p.doc", fails=True)
    assert "Cannot load the model" in cli(
        "baseline", "best", *where, tmp_path / "p.csv", "--encoder", tmp_path, fails=True
    )


def test_features_follow_the_weights_and_not_the_name(tiny_encoder, tmp_path):
    from transformers import AutoModelForSequenceClassification

    folder, rows = (
        shutil.copytree(tiny_encoder, tmp_path / "model"),
        pd.DataFrame({"clean_text": ["hoax"], "target": ""}),
    )

    def states():
        return read_with_stance(Encoder(str(folder), weights_digest(str(folder))), rows).states

    before, model = states(), AutoModelForSequenceClassification.from_pretrained(folder)
    assert np.array_equal(states(), before)
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    assert not np.allclose(states(), before)


def test_a_changed_split_is_not_trained_on(built, tmp_path, cli):
    dataset = shutil.copytree(built, tmp_path / "dataset")
    pd.read_parquet(dataset / "fixed/train.parquet")[:50].to_parquet(dataset / "fixed/train.parquet")
    where = ("--dataset", dataset, "--corpus", "fixed", "--out", tmp_path / "p.csv")
    assert "is not as it was built" in cli("baseline", "majority", *where, fails=True)
