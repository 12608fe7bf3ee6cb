import re
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stance_eval

from ..conftest import ROOT, run


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


@pytest.mark.filterwarnings("ignore:.*pin_memory")
def test_trainer_on_five_folds(easy_dataset, tiny_encoder, tmp_path):
    train, gold = example("trainer_five_folds")["cross_validate"], {"dataset": easy_dataset, "corpus": "folded"}
    summary = train(str(easy_dataset), "folded", tiny_encoder, tmp_path / "mine.csv", epochs=10, rate=5e-3)
    assert summary["f1"] > 60 and "f1_std" in summary
    stance_eval.baseline("majority", **gold, out=tmp_path / "majority.csv")
    comparison = stance_eval.compare(sorted(tmp_path.glob("*.csv")), **gold)
    assert comparison.systems["mine"]["f1"] == pytest.approx(summary["f1"]) and "epochs 10" in str(comparison)


def test_two_heads(easy_dataset, tiny_encoder):
    scores = example("two_heads")["train_and_score"](str(easy_dataset), "easy", tiny_encoder, epochs=25, rate=3e-3)
    assert scores["f1_low"] <= scores["f1"] <= scores["f1_high"] and scores["f1"] > 60
    assert {"sentiment_f1", "f1_target_mean"} <= set(scores)


@pytest.mark.parametrize(("word", "invalid_rate"), [("against", 0), ("weather", 100)])
def test_a_language_models_answers(built, tiny_encoder, tmp_path, word, invalid_rate):
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder, model_input_names=["input_ids", "attention_mask"])
    shape = {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_layers": 1, "num_heads": 1}
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **shape))
    model.generation_config.sequence_bias = [[[tokenizer.convert_tokens_to_ids(word)], 1000.0]]  # all that it says
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    scores = example("language_model")["ask_and_score"](str(built), "fixed", str(tmp_path))
    assert (scores["invalid_rate"], scores["recall_against"]) == (invalid_rate, 100 - invalid_rate)


def test_three_processes_score_as_one_does(easy_dataset, tiny_encoder, monkeypatch):
    monkeypatch.setenv("RANK", "0")
    monkeypatch.setenv("WORLD_SIZE", "1")
    alone = example("distributed")["score_together"](str(easy_dataset), "easy", tiny_encoder)
    command = (sys.executable, ROOT / "examples/distributed.py", easy_dataset, "easy", tiny_encoder)
    launcher = {"WORLD_SIZE": "3", "TORCHELASTIC_RUN_ID": "test"}  # 67 rows become 69
    with ThreadPoolExecutor(3) as threads:
        printed = threads.map(lambda rank: run(*command, env=launcher | {"RANK": rank}).stdout, "012")
    assert list(printed) == [f"f1: {alone['f1']:.2f}\naccuracy: {alone['accuracy']:.2f}\n", "", ""]


def test_the_ablation_recipe(built, tiny_encoder, tmp_path):
    recipe = example("ablation")
    for variant in list(recipe["VARIANTS"])[1:]:  # each variant is trained in the systems' tests
        del recipe["VARIANTS"][variant]
    table = recipe["ablation_table"](str(built), "sample", str(tmp_path), "--encoder", tiny_encoder, "--epochs", "1")
    assert re.fullmatch(r"\| single( \| [\d.]+ ± [\d.]+ \(.*?\)){2} \|", table.splitlines()[-1])


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert Path(page.parent, link).exists(), f"{page.name}: {link}"
