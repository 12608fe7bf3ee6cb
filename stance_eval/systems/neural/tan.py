"""TAN: BiLSTM states, weighted by an attention that is given each word's vector and the target's."""

import torch
from torch import Tensor, nn

from .layers import BiLSTM, masked_mean, masked_softmax
from .training import PAD
from .voting import Voting

CELLS = 64


class TAN(nn.Module):
    def __init__(self, vectors: Tensor, with_target: bool = True) -> None:
        super().__init__()
        self.with_target = with_target
        self.words, self.lstm = nn.Embedding.from_pretrained(vectors), BiLSTM(vectors.shape[1], CELLS)
        self.relevance = nn.Linear(vectors.shape[1] * (1 + with_target), 1)
        self.dropout, self.head = nn.Dropout(0.5), nn.Linear(2 * CELLS, 3)

    def attention(self, text: Tensor, target: Tensor) -> Tensor:
        vectors = self.words(text.clamp(min=0))
        if self.with_target:  # this adds one constant to all of a row's scores, which the softmax cancels
            mean = masked_mean(self.words(target.clamp(min=0)), target != PAD)
            vectors = torch.cat([vectors, mean[:, None].expand_as(vectors)], -1)
        return masked_softmax(self.relevance(vectors)[..., 0], text != PAD)

    def forward(self, text: Tensor, target: Tensor) -> Tensor:
        states = self.lstm(self.words(text.clamp(min=0)), text != PAD)
        return self.head(self.dropout((self.attention(text, target)[..., None] * states).sum(1)))[:, None, None]


class Tan(Voting):
    def network(self, vectors: Tensor) -> nn.Module:
        return TAN(vectors)


class TanMinus(Voting):
    def network(self, vectors: Tensor) -> nn.Module:
        return TAN(vectors, with_target=False)
