"""Upadhyaya et al.'s multi-task model for stance and sentiment; its ablations are options. One model per target."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

import pandas as pd
import torch
from torch import Tensor, nn

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError

from ..options import described
from ..preprocessing import PreprocessOptions, upadhyaya
from ..system import Prediction, State
from ..task import Task
from .layers import BiLSTM, masked_mean, masked_softmax
from .pretrained import BERT, Pretrained
from .training import PAD, Inputs, Schedule, infer, train
from .vectors import encoder_vectors, numbered

CELLS = 100


@dataclass(frozen=True)
class SpMtOptions(PreprocessOptions):
    epochs: int = described(20, "at most")
    rate: float = described(1e-4, "the learning rate")
    encoder: str = described(BERT, "the Hub model or folder from whose input table the word vectors start")
    width: int = described(768, "of the word vectors")
    sharing: Literal["single", "shared-only", "shared-private"] = described("shared-private", "of the two tasks")
    feature_attention: bool = described(True, "attention between text and topics")
    shared_attention: bool = described(True, "each task's attention to the shared encoding")
    topics: bool = described(True, "the topic words")


class Design(NamedTuple):
    sharing: str
    topics: bool
    feature_attention: bool = True
    shared_attention: bool = True
    recurrent: bool = True

    def schedule(self, batch: int, warm_up: float = 0) -> Schedule:
        heads = (1, 0.5) if self.sharing == "shared-private" else (1,)
        tasks = ("stance",) if self.sharing == "single" else ("stance", "sentiment")
        return Schedule(batch, patience=10, warm_up=warm_up, head_weights=heads, tasks=tasks, mixed_precision=True)


def topics_of(rows: pd.DataFrame) -> pd.Series:
    if "topics" not in rows:
        raise StanceEvalError(f"These rows have no topics. Pass {keyword.topics(False)}.")
    return rows["topics"]


class Tokens(NamedTuple):
    vectors: Tensor  # rows x tokens x width
    mask: Tensor


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Attention across the tokens of each row. The authors' code attends across the rows of a batch instead."""
    return masked_softmax(queries @ keys.transpose(1, 2), mask[:, None]) @ values


class Encoder(nn.Module):
    """A BiLSTM over each feature (text, topics), then self and inter attention. Gives A, a vector per token."""

    def __init__(self, width: int, design: Design) -> None:
        super().__init__()
        self.attention, features = design.feature_attention, range(1 + design.topics)
        self.lstms = nn.ModuleList(BiLSTM(width, CELLS) for _ in features if design.recurrent)
        shape = 2 * CELLS if design.recurrent else width, CELLS * (3 if self.attention else 1)
        self.dense = nn.ModuleList(nn.Linear(*shape) for _ in features)

    def forward(self, features: list[Tokens]) -> Tokens:
        states = [
            self.dense[at](self.lstms[at](*feature) if self.lstms else feature.vectors)
            for at, feature in enumerate(features)
        ]
        if not self.attention:
            results = [Tokens(state.tanh(), mask) for state, (_, mask) in zip(states, features, strict=True)]
        else:
            parts = [(*state.chunk(3, -1), mask) for state, (_, mask) in zip(states, features, strict=True)]
            results = [Tokens(attend(q, k, v, seen), mask) for q, _, _, mask in parts for _, k, v, seen in parts]
        return Tokens(*(torch.cat(joined, 1) for joined in zip(*results, strict=True)))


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
    def __init__(self, words: nn.Module, design: Design) -> None:
        super().__init__()
        tasks, self.private = 1 if design.sharing == "single" else 2, design.sharing == "shared-private"
        self.words, self.dropout = words, nn.Dropout(0.3)
        self.encoders = nn.ModuleList(Encoder(cast(int, words.embedding_dim), design) for _ in range(1 + self.private))
        self.fusions = nn.ModuleList(SharedSpecific() for _ in range(2 * (self.private and design.shared_attention)))
        self.heads = nn.ModuleList(nn.Linear(CELLS, 3) for _ in range(tasks))
        self.shared_heads = nn.ModuleList(nn.Linear(CELLS, 3) for _ in range(2 * self.private))

    def forward(self, text: Tensor, topics: Tensor | None = None) -> Tensor:
        features = [Tokens(self.words(ids.clamp(min=0)), ids != PAD) for ids in (text, topics) if ids is not None]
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


class SpMt(Pretrained):
    Options = SpMtOptions

    def learn(self, task: Task) -> State:
        inputs, words = self._inputs(task.rows)
        vectors, is_dev = encoder_vectors(self.encoder, words, self.options.width), task.rows["is_dev"].to_numpy()
        schedule = self._design.schedule(batch=32 if len(task.rows) < 5_000 else 128)
        (weights,) = train(self, task, lambda: self._model(vectors), inputs, is_dev, schedule)
        return {"words": words, "vectors": weights.pop("words.weight"), "weights": weights}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        """A word that training never met has the vector with which it would have started."""
        inputs, words = self._inputs(rows)
        vectors, known = (
            encoder_vectors(self.encoder, words, self.options.width),
            pd.Index(state["words"]).get_indexer(words),
        )
        vectors[known >= 0] = torch.from_numpy(state["vectors"][known[known >= 0]])
        return infer(self._model(vectors), state["weights"], inputs, self._design.schedule(batch=128))

    def _inputs(self, rows: pd.DataFrame) -> tuple[Inputs, list[str]]:
        fields = {"text": list(map(upadhyaya(self), rows["text"]))}
        if self.options.topics:
            fields["topics"] = [[word for topic in topics for word in topic] for topics in topics_of(rows)]
        return numbered(**fields)

    @property
    def _design(self) -> Design:
        options = self.options
        return Design(options.sharing, options.topics, options.feature_attention, options.shared_attention)

    def _model(self, vectors: Tensor) -> nn.Module:
        return SPMT(nn.Embedding.from_pretrained(vectors.clone(), freeze=False), self._design)
