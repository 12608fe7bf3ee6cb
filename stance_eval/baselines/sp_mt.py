"""Upadhyaya et al.'s multi-task model for stance and sentiment; its ablations are options. One model per target."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from dataset_script.errors import StanceEvalError

from .layers import BiLSTM, masked_mean, masked_softmax
from .preprocessing import upadhyaya
from .task import Task, by_target
from .training import PAD, Schedule, train_and_predict
from .vectors import encoder_vectors, numbered

CELLS = 100


class Sequence(NamedTuple):
    vectors: Tensor  # rows x tokens x width
    mask: Tensor


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Attention across the tokens of each row. The authors' code attends across the rows of a batch instead."""
    return masked_softmax(queries @ keys.transpose(1, 2), mask[:, None]) @ values


class Encoder(nn.Module):
    """A BiLSTM over each feature (text, topics), then self and inter attention. Gives A, a vector per token."""

    def __init__(self, width: int, features: int, attention: bool) -> None:
        super().__init__()
        self.attention = attention
        self.lstms = nn.ModuleList(BiLSTM(width, CELLS) for _ in range(features))
        self.dense = nn.ModuleList(nn.Linear(2 * CELLS, CELLS * (3 if attention else 1)) for _ in range(features))

    def forward(self, features: list[Sequence]) -> Sequence:
        states = [dense(lstm(*feature)) for dense, lstm, feature in zip(self.dense, self.lstms, features, strict=True)]
        if not self.attention:
            results = [Sequence(state.tanh(), mask) for state, (_, mask) in zip(states, features, strict=True)]
        else:
            parts = [(*state.chunk(3, -1), mask) for state, (_, mask) in zip(states, features, strict=True)]
            results = [Sequence(attend(q, k, v, seen), mask) for q, _, _, mask in parts for _, k, v, seen in parts]
        return Sequence(*(torch.cat(joined, 1) for joined in zip(*results, strict=True)))


class SharedSpecific(nn.Module):
    """One task's view of the shared sequence: a gate on it, attention to it, and the two fused. Gives F."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.shared = nn.Linear(CELLS, CELLS), nn.Linear(CELLS, 2 * CELLS)
        self.fuse = nn.Linear(4 * CELLS, CELLS)

    def forward(self, own: Tensor, shared: Tensor, mask: Tensor) -> Tensor:
        gated = masked_mean(self.own(shared).sigmoid() * shared, mask)
        keys, values = self.shared(shared).chunk(2, -1)
        attended = attend(self.own(masked_mean(own, mask))[:, None], keys, values, mask)[:, 0]
        return self.fuse(torch.cat([gated, attended, gated - attended, gated * attended], -1)).tanh()


class SPMT(nn.Module):
    def __init__(self, vectors: Tensor, options: dict[str, Any]) -> None:
        super().__init__()
        tasks, self.private = 1 if options["sharing"] == "single" else 2, options["sharing"] == "shared-private"
        shape = vectors.shape[1], 1 + options["topics"], options["feature_attention"]
        self.words, self.dropout = nn.Embedding.from_pretrained(vectors.clone(), freeze=False), nn.Dropout(0.3)
        self.encoders = nn.ModuleList(Encoder(*shape) for _ in range(1 + self.private))
        self.fusions = nn.ModuleList(
            SharedSpecific() for _ in range(2 * (self.private and options["shared_attention"]))
        )
        self.heads = nn.ModuleList(nn.Linear(CELLS, 3) for _ in range(tasks))
        self.shared_heads = nn.ModuleList(nn.Linear(CELLS, 3) for _ in range(2 * self.private))

    def forward(self, text: Tensor, topics: Tensor | None = None) -> Tensor:
        features = [Sequence(self.words(ids.clamp(min=0)), ids != PAD) for ids in (text, topics) if ids is not None]
        encoded = [encoder(features) for encoder in self.encoders]
        own, mask = [vectors for vectors, _ in encoded], encoded[0].mask
        shared, logits = torch.stack(own).mean(0), []
        for task, head in enumerate(self.heads):
            mine = own[task if self.private else 0]
            outputs = [head(self.dropout(masked_mean(mine, mask)))]
            if self.private:
                fused = self.fusions[task](mine, shared, mask) if self.fusions else masked_mean(shared, mask)
                outputs.append(self.shared_heads[task](self.dropout(fused)))
            logits.append(torch.stack(outputs, 1))
        return torch.stack(logits, 1)


def predict(task: Task) -> np.ndarray:
    if task.options["topics"] and "topics" not in task.train:
        raise StanceEvalError(f"{task.name} has no topics. Pass --no-topics.")
    return by_target(task, _predict)


def _predict(task: Task) -> np.ndarray:
    options, rows = task.options, pd.concat([task.train, task.test])
    fields = {"text": list(map(upadhyaya(task), rows["text"]))}
    if options["topics"]:
        fields["topics"] = [[word for topic in topics for word in topic] for topics in rows["topics"]]
    inputs, words = numbered(**fields)
    vectors = encoder_vectors(options["encoder"], words, options["width"])
    schedule = Schedule(
        batch=32 if len(task.train) < 5_000 else 128,
        patience=10,
        head_weights=(1, 0.5) if options["sharing"] == "shared-private" else (1,),
        tasks=("stance",) if options["sharing"] == "single" else ("stance", "sentiment"),
        mixed_precision=True,
    )
    return train_and_predict(task, lambda: SPMT(vectors, options), inputs, task.train["is_dev"].to_numpy(), schedule)[0]
