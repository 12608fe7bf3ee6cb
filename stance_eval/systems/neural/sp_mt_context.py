"""SP-MT as one would build it today: a frozen encoder's contextual states take the place of word vectors and BiLSTMs.

The encoder reads each text with a sentence that names the target, so one model serves all targets.
"""

from dataclasses import dataclass

import pandas as pd
from torch import Tensor, nn

from ..options import SystemOptions, described
from ..system import Prediction, State
from ..task import Task
from .frozen import STEPS, stance_sentence, token_states
from .pretrained import Pretrained
from .sp_mt import SPMT, Design, topics_of
from .training import Inputs, Schedule, infer, padded, train


class Frozen(nn.Module):
    """A table of states. It is no part of the weights, and stays in main memory."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table, self.embedding_dim = table, table.shape[1]

    def forward(self, numbers: Tensor) -> Tensor:
        return self.table[numbers.cpu()].to(numbers.device) / STEPS


class SpMtContext(Pretrained):
    per_target = False

    @dataclass(frozen=True)
    class Options(SystemOptions):
        epochs: int = described(4, "at most")
        rate: float = described(5e-4, "the learning rate")
        encoder: str = described("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "an entailment model")
        topics: bool = described(True, "the topic words")
        sentiment: bool = described(True, "the sentiment task")

    def learn(self, task: Task) -> State:
        table, inputs = self._inputs(task.rows)
        is_dev = task.rows["is_dev"].to_numpy()
        return {"weights": train(self, task, lambda: self._model(table), inputs, is_dev, self._schedule())[0]}

    def answer(self, state: State, rows: pd.DataFrame) -> Prediction:
        table, inputs = self._inputs(rows)
        return infer(self._model(table), state["weights"], inputs, self._schedule())

    @property
    def _design(self) -> Design:
        return Design("shared-private" if self.options.sentiment else "single", self.options.topics, recurrent=False)

    def _model(self, table: Tensor) -> nn.Module:
        return SPMT(Frozen(table), self._design)

    def _schedule(self) -> Schedule:
        return self._design.schedule(batch=32, warm_up=0.1)

    def _inputs(self, rows: pd.DataFrame) -> tuple[Tensor, Inputs]:
        """A topic is one token: the mean state of its words."""
        topics = [list(map(" ".join, own)) or [""] for own in topics_of(rows)] if self.options.topics else []
        names = sorted({name for own in topics for name in own})
        sentences = [*map(stance_sentence, rows["target"]), *["This is a topic."] * len(names)]
        table, places = token_states(self.encoder, [*rows["clean_text"], *names], sentences)
        inputs, first = {"text": padded(places[: len(rows)])}, {}
        for name, place in zip(names, places[len(rows) :], strict=True):
            first[name] = place.start
            table[place.start] = table[place.start : place.stop].float().mean(0).round()
        if topics:
            inputs["topics"] = padded([[first[name] for name in own] for own in topics])
        return table, inputs
