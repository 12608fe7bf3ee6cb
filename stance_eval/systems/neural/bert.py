"""A Hub encoder, fine-tuned with a head on its first token's state. One model per target."""

from dataclasses import dataclass

import pandas as pd
from torch import Tensor, nn
from transformers import PreTrainedModel

from ..options import described
from ..preprocessing import PreprocessOptions, ghosh
from ..system import Prediction, State
from ..task import Task
from .pretrained import BERT, MAX_TOKENS, Pretrained, load_model, load_tokenizer
from .training import PAD, Inputs, Schedule, infer, padded, train

SCHEDULE = Schedule(batch=16, patience=4, warm_up=0.1, mixed_precision=True)


class Classifier(nn.Module):
    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder, self.dropout, self.head = encoder, nn.Dropout(0.1), nn.Linear(width, 3)

    def forward(self, text: Tensor) -> Tensor:
        states = self.encoder(input_ids=text.clamp(min=0), attention_mask=(text != PAD).long())[0]
        return self.head(self.dropout(states[:, 0]))[:, None, None]


class Bert(Pretrained):
    @dataclass(frozen=True)
    class Options(PreprocessOptions):
        epochs: int = described(5, "at most")
        rate: float = described(5e-5, "the learning rate")
        encoder: str = described(BERT, "a Hub model or a folder")

    def learn(self, task: Task) -> State:
        encoder, is_dev = load_model(self.encoder, "AutoModel"), task.rows["is_dev"].to_numpy()
        return {"weights": train(self, task, lambda: Classifier(encoder), self._inputs(task.rows), is_dev, SCHEDULE)[0]}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        return infer(Classifier(load_model(self.encoder, "AutoModel")), state["weights"], self._inputs(rows), SCHEDULE)

    def _inputs(self, rows: pd.DataFrame) -> Inputs:
        texts, tokenize = rows["text"].tolist(), ghosh(self)
        if self.options.preprocess and self.setting.genre == "tweets":
            texts = [" ".join(tokenize(text)) for text in texts]
        return {
            "text": padded(load_tokenizer(self.encoder)(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"])
        }
