"""An LSTM's last state. It does not see the target."""

import torch
from torch import Tensor, nn

from .training import PAD
from .voting import Voting

CELLS = 100


class LSTM(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors)
        self.lstm = nn.LSTM(vectors.shape[1], CELLS, batch_first=True)
        self.dropout, self.head = nn.Dropout(0.5), nn.Linear(CELLS, 3)

    def forward(self, text: Tensor, target: Tensor) -> Tensor:
        states = self.lstm(self.words(text.clamp(min=0)))[0]
        last = states[torch.arange(len(text)), (text != PAD).sum(1) - 1]
        return self.head(self.dropout(last))[:, None, None]


class Lstm(Voting):
    def network(self, vectors: Tensor) -> nn.Module:
        return LSTM(vectors)
