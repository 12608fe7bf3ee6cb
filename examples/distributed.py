"""Score a classifier in several processes. DistributedSampler repeats rows to even them out; `ids` counts each once.

torchrun --nproc-per-node 2 examples/distributed.py dataset semeval MODEL

MODEL's labels are the dataset's: 0 neutral, 1 against, 2 in favor.
"""

import os
import sys

import evaluate
import torch
from datasets import load_dataset
from torch.utils.data import DataLoader, DistributedSampler
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import stance_eval


def score_together(dataset: str, config: str, checkpoint: str) -> dict[str, float] | None:
    """The scores in process 0, and None in the others."""
    rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    metric = evaluate.load(stance_eval.METRIC, num_process=size, process_id=rank)
    data = load_dataset(dataset, config)
    rows = data["test" if "test" in data else "validation"].select_columns(["id", "target", "clean_text", "stance"])
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint).eval()

    for batch in DataLoader(rows, batch_size=32, sampler=DistributedSampler(rows, size, rank, shuffle=False)):
        pairs = batch["target"], batch["clean_text"]
        with torch.no_grad():
            logits = model(**tokenizer(*pairs, padding=True, truncation=True, return_tensors="pt")).logits
        metric.add_batch(predictions=logits, references=batch["stance"], ids=batch["id"])
    return metric.compute()


if __name__ == "__main__":
    if scores := score_together(*sys.argv[1:]):
        print(f"f1: {scores['f1']:.2f}\naccuracy: {scores['accuracy']:.2f}")
