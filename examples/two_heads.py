"""Train one encoder with a stance head and a sentiment head, and score both with `add_batch`.

python examples/two_heads.py dataset semeval distilbert/distilbert-base-uncased
"""

import sys
from typing import Any

import evaluate
import torch
from datasets import load_dataset
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

import stance_eval


def train_and_score(dataset: str, config: str, encoder: str, epochs: int = 3, rate: float = 3e-5) -> dict[str, float]:
    torch.manual_seed(0)
    data = load_dataset(dataset, config)
    tokenizer, body = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    heads = torch.nn.ModuleDict({task: torch.nn.Linear(body.config.hidden_size, 3) for task in ("stance", "sentiment")})
    optimizer = torch.optim.AdamW([*body.parameters(), *heads.parameters()], rate)

    def logits(rows: dict[str, Any]) -> dict[str, torch.Tensor]:
        pairs = rows["target"], rows["clean_text"]
        tokens = tokenizer(*pairs, padding=True, truncation=True, max_length=160, return_tensors="pt")
        state = body(**tokens).last_hidden_state[:, 0]
        return {task: head(state) for task, head in heads.items()}

    body.train()
    for epoch in range(epochs):
        for rows in data["train"].shuffle(epoch).iter(32):
            # A text that is not English has no sentiment, and PyTorch passes over the label -100.
            labels = {task: torch.tensor([-100 if own is None else own for own in rows[task]]) for task in heads}
            losses = [cross_entropy(out, labels[task], reduction="sum") / 32 for task, out in logits(rows).items()]
            optimizer.zero_grad()
            torch.stack(losses).sum().backward()
            optimizer.step()

    metric = evaluate.load(stance_eval.METRIC, None if 0 in data["train"]["stance"] else "two_class")
    body.eval()
    for rows in data["test" if "test" in data else "validation"].iter(32):
        with torch.no_grad():
            out = logits(rows)
        metric.add_batch(
            predictions=out["stance"],
            references=rows["stance"],
            sentiment_predictions=out["sentiment"],
            sentiment_references=rows["sentiment"],
            targets=rows["target"],
            groups=rows["group"],
        )
    return metric.compute(confidence=0.95)


if __name__ == "__main__":
    dataset, config, encoder = sys.argv[1:]
    scores = train_and_score(dataset, config, encoder)
    for key in ("f1", "f1_favor_against", "sentiment_f1"):
        print(f"{key}: {scores[key]:.2f} ({scores[f'{key}_low']:.2f} to {scores[f'{key}_high']:.2f})")
