"""Layers that several models share. None lets padding, or another row of the batch, change a row's result."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two LSTMs, one over each row reversed. PyTorch's own needs packed rows, which are slow on a CPU."""

    def __init__(self, width: int, cells: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(width, cells, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1], device=mask.device)) % mask.shape[1]
        return torch.cat([self.forwards(vectors)[0], self.backwards(vectors[rows, mirror])[0][rows, mirror]], -1)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, -torch.inf).softmax(-1)


def masked_mean(vectors: Tensor, mask: Tensor) -> Tensor:
    return (vectors * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
