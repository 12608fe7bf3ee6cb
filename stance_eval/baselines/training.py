"""The one training loop.

A model takes padded token numbers (PAD where there is none) and returns logits of shape rows x tasks x heads x 3.
"""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dataset_script.progress import bar

from .device import device, fast_dtype
from .task import Task

PAD = -1
SAVE_EVERY = 30  # seconds, at the end of an epoch
Inputs = dict[str, Tensor]


@dataclass(frozen=True)
class Schedule:
    batch: int
    patience: int  # epochs without a better dev score before training stops
    checkpoints: int = 1  # how many of the best epochs predict
    warm_up: float = 0  # the share of steps over which the rate rises; after them it falls to zero
    head_weights: tuple[float, ...] = (1,)
    tasks: tuple[str, ...] = ("stance",)
    mixed_precision: bool = False
    after_step: Callable[[Any], None] | None = None


def padded(sequences: Sequence[Sequence[int]]) -> Tensor:
    tokens = np.full((len(sequences), max(map(len, sequences))), PAD)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    return torch.from_numpy(tokens)


def train_and_predict(
    task: Task, make_model: Callable[[], nn.Module], inputs: Inputs, is_dev: np.ndarray, schedule: Schedule
) -> np.ndarray:
    """Held-out predictions of the best epochs, as checkpoints x rows x tasks.

    `inputs` holds the training rows, then the held-out ones. Those marked `is_dev` only judge the epochs.
    """
    torch.manual_seed(task.seed)
    model = make_model().to(device())
    labels = torch.tensor(task.train[list(schedule.tasks)].to_numpy())
    fit, dev = np.flatnonzero(~is_dev), np.flatnonzero(is_dev & ~task.train["is_copy"].to_numpy())
    dev = dev if len(dev) else fit  # a tiny corpus has none
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(trained, fused=True)
    epochs, steps = task.options["epochs"], -(-len(fit) // schedule.batch)

    save, saved_at = task.save_path(".pt"), time.monotonic()
    history: list[float] = []  # each epoch's dev score
    best: dict[int, Any] = {}  # weights by epoch
    if save.exists():
        weights, moments, history, best = torch.load(save, map_location=device())
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    with bar(task.name, epochs * steps, " steps") as progress:
        progress.update(len(history) * steps)
        for epoch in range(len(history), epochs):
            if history and max(history) > 0 and epoch - np.argmax(history) > schedule.patience:
                break
            random = np.random.default_rng([task.seed, epoch])  # seeded by epoch, so a resumed run is the same run
            torch.manual_seed(random.integers(2**31))
            model.train()
            for step, rows in enumerate(_batches(inputs, fit, schedule.batch, random), epoch * steps):
                done = (step + 0.5) / (epochs * steps)
                optimizer.param_groups[0]["lr"] = task.options["rate"] * _ramp(done, schedule)
                optimizer.zero_grad()
                _loss(_logits(model, inputs, rows, schedule), labels[rows].to(device()), schedule).backward()
                nn.utils.clip_grad_norm_(trained, 5, foreach=True)
                optimizer.step()
                if schedule.after_step:
                    schedule.after_step(model)
                progress.update()
            history.append(task.score(_predict(model, inputs, dev, schedule)[:, 0], labels[dev, 0].numpy()))
            chosen = sorted(range(len(history)), key=lambda at: (-history[at], -at))[: schedule.checkpoints]
            best = {at: best[at] if at < epoch else copy.deepcopy(model.state_dict()) for at in chosen}
            if time.monotonic() - saved_at >= SAVE_EVERY:
                torch.save([model.state_dict(), optimizer.state_dict(), history, best], task.save_path(".draft.pt"))
                task.save_path(".draft.pt").replace(save)
                saved_at = time.monotonic()

    predictions = []
    for weights in best.values():
        model.load_state_dict(weights)
        predictions.append(_predict(model, inputs, len(task.train) + np.arange(len(task.test)), schedule))
    save.unlink(missing_ok=True)
    return np.array(predictions)


def _batches(inputs: Inputs, rows: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffled batches of rows of like length, to save on padding."""
    lengths = (next(iter(inputs.values())) != PAD).sum(1).numpy()[rows]
    ordered = rows[np.argsort(lengths * random.uniform(0.6, 1.4, len(rows)))]
    starts = random.permutation(np.arange(0, len(rows), size))
    return [ordered[start : start + size] for start in starts]


def _ramp(done: float, schedule: Schedule) -> float:
    return min(done / schedule.warm_up, (1 - done) / (1 - schedule.warm_up)) if schedule.warm_up else 1


def _logits(model: nn.Module, inputs: Inputs, rows: np.ndarray, schedule: Schedule) -> Tensor:
    batch = {name: tokens[rows] for name, tokens in inputs.items()}
    batch = {name: tokens[:, : int((tokens != PAD).sum(1).max())].to(device()) for name, tokens in batch.items()}
    with torch.autocast(device().type, torch.bfloat16, schedule.mixed_precision and fast_dtype() == torch.bfloat16):
        return model(**batch).float()


def _loss(logits: Tensor, labels: Tensor, schedule: Schedule) -> Tensor:
    right = logits.log_softmax(-1).gather(-1, labels[:, :, None, None].expand(-1, -1, logits.shape[2], 1))
    return -(right[..., 0] * logits.new_tensor(schedule.head_weights)).sum((1, 2)).mean()


@torch.no_grad()
def _predict(model: nn.Module, inputs: Inputs, rows: np.ndarray, schedule: Schedule) -> np.ndarray:
    model.eval()
    logits = [_logits(model, inputs, rows[start : start + 128], schedule) for start in range(0, len(rows), 128)]
    return torch.cat(logits).softmax(-1).mean(2).argmax(-1).cpu().numpy()
