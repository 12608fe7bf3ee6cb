"""Kim's sentence CNN."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from ..options import described
from .training import PAD
from .voting import SCHEDULE, Voting, VotingOptions

WINDOWS, FILTERS, NORM_LIMIT = (3, 4, 5), 100, 8


class CNN(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors)
        self.filters = nn.ModuleList(nn.Conv1d(vectors.shape[1], FILTERS, size, padding=size // 2) for size in WINDOWS)
        self.dropout, self.head = nn.Dropout(0.5), nn.Linear(FILTERS * len(WINDOWS), 3)

    def forward(self, text: Tensor, target: Tensor) -> Tensor:
        mask = (text != PAD)[:, None]
        vectors = self.words(text.clamp(min=0)).transpose(1, 2) * mask
        found = [(window(vectors)[..., : text.shape[1]].relu() * mask).amax(-1) for window in self.filters]
        return self.head(self.dropout(torch.cat(found, -1)))[:, None, None]

    def limit_norm(self) -> None:
        self.head.weight.data.renorm_(2, 0, NORM_LIMIT)


class Cnn(Voting):
    schedule = replace(SCHEDULE, patience=5, after_step=CNN.limit_norm)

    @dataclass(frozen=True)
    class Options(VotingOptions):
        epochs: int = described(20, "at most")
        rate: float = described(1e-3, "the learning rate")

    def network(self, vectors: Tensor) -> nn.Module:
        return CNN(vectors)
