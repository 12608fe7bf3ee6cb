"""Models from a folder, each beside transformers' own pipeline."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

import stance_eval
from stance_eval import StanceEvalError
from stance_eval.systems.choosing import Choice
from stance_eval.systems.neural import batched
from stance_eval.systems.neural.deberta import speed_up
from stance_eval.systems.neural.int8 import in_eight_bits
from stance_eval.systems.system import Setting

pytestmark = pytest.mark.slow
NAMES = {"favor": "in favor", "FAVOR": "in favor", "AGAINST": "against", "NONE": "neutral"}


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setattr(batched, "fast_dtype", lambda: torch.float32)


def tiny_deberta(vocabulary, names):
    torch.manual_seed(1)
    config = transformers.DebertaV2Config(
        vocab_size=vocabulary,
        id2label=dict(enumerate(names)),
        label2id={name: at for at, name in enumerate(names)},
        initializer_range=0.5,
        **{"hidden_size": 32, "pooler_hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2},
        **{"relative_attention": True, "share_att_key": True, "pos_att_type": "c2p|p2c", "position_buckets": 16},
        intermediate_size=32,
    )
    return transformers.DebertaV2ForSequenceClassification(config).eval()


@pytest.fixture
def with_classes(tiny_encoder, tmp_path):
    def save(*names):
        tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
        for part in (tokenizer, tiny_deberta(len(tokenizer), names)):
            part.save_pretrained(tmp_path / "model")
        return str(tmp_path / "model")

    return save


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (2, 40), (1, 600)])
def test_the_faster_attention_gives_the_same(shape):
    model, tokens = tiny_deberta(50, "ab").double(), torch.randint(1, 50, shape)
    model.deberta.embeddings.position_embeddings, model.deberta.embeddings.position_biased_input = None, False
    expected, before = model.deberta(tokens)[0], type(model.deberta.encoder.layer[0].attention.self)
    speed_up(model)
    assert not isinstance(model.deberta.encoder.layer[0].attention.self, before)
    assert torch.allclose(model.deberta(tokens)[0], expected, atol=1e-4)


def test_a_classifier(with_classes, easy, held_out):
    model = with_classes("FAVOR", "NONE", "AGAINST")
    pipeline, texts = transformers.pipeline("text-classification", model), held_out["clean_text"].tolist()
    pairs = [{"text": target, "text_pair": text} for text, target in zip(texts, held_out["target"], strict=True)]
    for prompt, inputs in ((None, texts), ("{target} [SEP] {text}", pairs)):
        said = stance_eval.baseline(model, **easy, prompt=prompt)["stance"]
        assert said.tolist() == [NAMES[own["label"]] for own in pipeline(inputs)] and said.nunique() > 1


def test_a_long_text_is_read_as_far_as_the_model_reads(with_classes, capsys):
    model = with_classes("NONE", "AGAINST", "FAVOR")
    rows = pd.DataFrame({"clean_text": ["the " * 300 + "planet hoax " * 50, "the planet " * 400], "target": "x"})
    found = Choice.of(model).make({}, Setting()).answer({}, rows).probabilities
    assert "1 of the texts" in capsys.readouterr().err
    pipeline = transformers.pipeline("text-classification", model, top_k=None, truncation=True, max_length=512)
    scores = [{own["label"]: own["score"] for own in row} for row in pipeline(rows["clean_text"].tolist())]
    assert np.allclose(found, pd.DataFrame(scores)[["NONE", "AGAINST", "FAVOR"]], atol=1e-4)


def test_unnamed_classes_are_refused_until_told(cli, tiny_encoder, easy_dataset, tmp_path):
    command = "baseline", tiny_encoder, "--dataset", easy_dataset, "--corpus", "easy", "--out", tmp_path / "p.csv"
    assert "--label LABEL_0=CLASS" in cli(*command, fails=True)
    assert "one for against" in cli(*command, *(f"--label=LABEL_{at}=favor" for at in range(3)), fails=True)
    assert "f1" in cli(*command, "--label", "LABEL_0=favor", "--label", "LABEL_1=none", "--label", "LABEL_2=against")


@pytest.mark.parametrize("names", [("entailment", "not_entailment"), ("contradiction", "neutral", "ENTAILMENT")])
def test_an_entailment_model(with_classes, easy, held_out, names):
    model, stances = with_classes(*names), {"supports": "in favor", "opposes": "against", "does not mention": "neutral"}
    pipeline = transformers.pipeline("zero-shot-classification", model)
    expected = [
        stances[pipeline(row.clean_text, list(stances), hypothesis_template=f"One {{}} {row.target}")["labels"][0]]
        for row in held_out.itertuples()
    ]
    said = stance_eval.baseline(model, **easy, prompt="One {stance} {target}")
    assert said["stance"].tolist() == expected and len({*expected}) > 1
    assert said.attrs["run"]["options"]["prompt"] == "One {stance} {target}"
    with pytest.raises(StanceEvalError, match="takes no shots"):
        stance_eval.baseline(model, **easy, shots=2)
    with pytest.raises(StanceEvalError, match="this corpus has none"):
        stance_eval.baseline(model, dataset=easy["dataset"], corpus="folded")


def test_a_sentence_encoder(easy, tiny_encoder, tmp_path):
    for part in (transformers.AutoModel, transformers.AutoTokenizer):
        part.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    report = stance_eval.score(stance_eval.baseline(tmp_path, **easy), **easy)
    assert report["f1"] > report.majority["f1"] + 20
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_weightedmean_tokens": true}')
    with pytest.raises(StanceEvalError, match="pools by weightedmean"):
        stance_eval.baseline(tmp_path, **easy)


def test_a_chat_model(tiny_chat, easy, held_out, monkeypatch):
    said = stance_eval.baseline(tiny_chat, **easy, prompt="{target} {text}", max_tokens=1)
    pipeline = transformers.pipeline("text-generation", tiny_chat)
    questions = [[{"role": "user", "content": f"{row.target} {row.clean_text}"}] for row in held_out.itertuples()]
    expected = [
        own[0]["generated_text"][-1]["content"].strip()
        for own in pipeline(questions, max_new_tokens=1, do_sample=False)
    ]
    assert said["answer"].tolist() == [f"{word} [cut off]" for word in expected] and len({*expected}) > 1
    assert said["stance"].tolist() == [NAMES.get(word, word) for word in expected]


def test_no_code_of_a_models_own_runs(easy, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": {"AutoConfig": "own.A"}}))
    with pytest.raises(StanceEvalError, match="Cannot load the model"):
        stance_eval.baseline(folder, **easy)
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="eight bits are for x86")
def test_eight_bits_are_close_despite_a_huge_channel_and_whatever_the_batch():
    torch.manual_seed(0)
    model, states = torch.nn.Sequential(torch.nn.Linear(192, 40)), torch.randn(5, 9, 192)
    states[..., 3], model[0].weight.data[:, 3] = 60, 0
    expected = model(states).detach()
    in_eight_bits(model)
    assert 0 < (model(states) - expected).std() < 0.1 * expected.std()
    assert torch.allclose(model(states[:1]), model(states)[:1], atol=1e-5)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("tokenizer", "no tokenizer|Cannot load the model"),
        ("head", "lack classifier"),
        ("nan", "NaN"),
        ("label", "no class favour"),
    ],
)
def test_a_broken_model_is_refused(with_classes, easy, damage, message):
    folder = Path(with_classes("FAVOR", "NONE", "AGAINST"))
    weights = load_file(folder / "model.safetensors")
    if damage == "head":
        del weights["classifier.weight"]
    weights["classifier.bias"] *= np.nan if damage == "nan" else 1
    save_file(weights, folder / "new", {"format": "pt"})
    (folder / "new").replace(folder / "model.safetensors")
    for file in folder.glob("tokenizer*") if damage == "tokenizer" else ():
        file.unlink()
    with pytest.raises(StanceEvalError, match=message):
        stance_eval.baseline(folder, **easy, labels={"FAVOUR": "against"} if damage == "label" else None)


@pytest.mark.parametrize(
    ("family", "shape"),
    [
        ("Roberta", {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8, "max_position_embeddings": 20}),
        ("GPT2", {"n_embd": 12, "n_layer": 1, "n_positions": 20, "bos_token_id": None, "eos_token_id": None}),
        ("XLNet", {"d_model": 16, "n_layer": 1, "d_inner": 8}),
    ],
)
def test_other_families_on_texts_beyond_their_context(tiny_encoder, easy, held_out, tmp_path, family, shape):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder, model_input_names=["input_ids"])
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(tokenizer), id2label={0: "against", 1: "favor"}, **shape
    )
    for part in (tokenizer, getattr(transformers, f"{family}ForSequenceClassification")(config)):
        part.save_pretrained(tmp_path)
    assert len(stance_eval.baseline(tmp_path, **easy, prompt="{text} {text} {text}")) == len(held_out)


def test_a_prompt_beyond_a_chat_models_context_is_refused(tiny_chat, easy):
    with pytest.raises(StanceEvalError, match="has room for"):
        stance_eval.baseline(tiny_chat, **easy, prompt="the " * 3000 + "{text}", limit=6)


def test_vectors_are_those_of_sentence_transformers(tiny_encoder, held_out, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Normalize, Pooling, Transformer

    model = SentenceTransformer(modules=[Transformer(tiny_encoder), Pooling(32, "max"), Dense(32, 5), Normalize()])
    model.save(str(tmp_path), create_model_card=False)
    texts = held_out["clean_text"].tolist()
    assert np.allclose(Choice.of(tmp_path).make({}, Setting())._vectors(texts), model.encode(texts), atol=1e-4)
