"""A Hub encoder, fine-tuned with a head on its first token's state. One model per target."""

import copy

import numpy as np
import pandas as pd
from torch import Tensor, nn

from .preprocessing import ghosh
from .pretrained import MAX_TOKENS, load_pretrained
from .task import Task, by_target
from .training import PAD, Schedule, padded, train_and_predict

SCHEDULE = Schedule(batch=16, patience=4, warm_up=0.1, mixed_precision=True)


class Classifier(nn.Module):
    def __init__(self, encoder: nn.Module, width: int) -> None:
        super().__init__()
        self.encoder, self.dropout, self.head = encoder, nn.Dropout(0.1), nn.Linear(width, 3)

    def forward(self, text: Tensor) -> Tensor:
        states = self.encoder(input_ids=text.clamp(min=0), attention_mask=(text != PAD).long())[0]
        return self.head(self.dropout(states[:, 0]))[:, None, None]


def predict(task: Task) -> np.ndarray:
    tokenizer, encoder = load_pretrained(task.options["encoder"].name, "AutoModel")
    tokenize = ghosh(task)

    def make() -> Classifier:
        return Classifier(copy.deepcopy(encoder).float(), encoder.config.hidden_size)

    def for_target(task: Task) -> np.ndarray:
        texts = pd.concat([task.train, task.test])["text"].tolist()
        if task.options["preprocess"] and task.tweets:
            texts = [" ".join(tokenize(text)) for text in texts]
        inputs = {"text": padded(tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"])}
        return train_and_predict(task, make, inputs, task.train["is_dev"].to_numpy(), SCHEDULE)[0]

    return by_target(task, for_target)
