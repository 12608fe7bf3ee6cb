"""The one training loop.

A model takes padded token numbers (PAD where there is none) and returns logits of shape rows x tasks x heads x 3.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from dataset_script.progress import bar

from ..system import Prediction, System
from ..task import Task
from .device import device, fast_dtype

PAD = UNLABELLED = -1
SAVE_EVERY = 30  # seconds, at the end of an epoch
Inputs = dict[str, Tensor]
Weights = dict[str, np.ndarray]  # the trained ones


@dataclass(frozen=True)
class Schedule:
    batch: int
    patience: int | None  # epochs without a better dev score before training stops. None takes the last epoch
    checkpoints: int = 1  # how many of the best epochs predict
    warm_up: float = 0  # the share of steps over which the rate rises; after them it falls to zero
    head_weights: tuple[float, ...] = (1,)
    tasks: tuple[str, ...] = ("stance",)
    mixed_precision: bool = False
    after_step: Callable[..., None] | None = None
    loss: Callable[..., Tensor] | None = None  # of the model, its logits and the rows, in place of the labels' own


def padded(sequences: Sequence[Sequence[int]]) -> Tensor:
    tokens = np.full((len(sequences), max(map(len, sequences))), PAD)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    return torch.from_numpy(tokens)


def train(
    system: System,
    task: Task,
    make_model: Callable[[], nn.Module],
    inputs: Inputs,
    is_dev: np.ndarray,
    schedule: Schedule,
) -> list[Weights]:
    """The weights of the best epochs. Rows marked `is_dev` only judge the epochs."""
    torch.manual_seed(task.seed)
    model = make_model().to(device())
    labels = torch.tensor(task.rows[list(schedule.tasks)].astype(float).fillna(UNLABELLED).to_numpy(np.int64))
    fit, dev = np.flatnonzero(~is_dev), np.flatnonzero(is_dev & ~task.rows["is_copy"].to_numpy())
    dev = dev if len(dev) else fit  # a tiny corpus has none
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(trained, fused=True)
    epochs, steps = system.options.epochs, -(-len(fit) // schedule.batch)

    def judged() -> float:
        said = _probabilities(model, inputs, dev, schedule)[:, 0].argmax(-1)
        return system.score(said, labels.numpy()[dev, 0], task.rows["target"].iloc[dev])

    saved_at = time.monotonic()
    history: list[float] = []  # each epoch's dev score
    best: dict[int, Weights] = {}  # by epoch
    if isinstance(kept := task.kept("progress"), tuple):
        weights, moments, history, best = kept
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    with bar(task.name, epochs * steps, " steps") as progress:
        progress.update(len(history) * steps)
        for epoch in range(len(history), epochs):
            if schedule.patience and history and max(history) > 0 and epoch - np.argmax(history) > schedule.patience:
                break
            random = np.random.default_rng([task.seed, epoch])  # seeded by epoch, so a resumed run is the same run
            torch.manual_seed(random.integers(2**31))
            model.train()
            for step, rows in enumerate(_batches(inputs, fit, schedule.batch, random), epoch * steps):
                done = (step + 0.5) / (epochs * steps)
                optimizer.param_groups[0]["lr"] = system.options.rate * _ramp(done, schedule)
                optimizer.zero_grad()
                logits = _logits(model, inputs, rows, schedule)
                if schedule.loss:
                    schedule.loss(model, logits, rows).backward()
                else:
                    _loss(logits, labels[rows].to(device()), schedule).backward()
                nn.utils.clip_grad_norm_(trained, 5)
                optimizer.step()
                if schedule.after_step:
                    schedule.after_step(model)
                progress.update()
            history.append(judged() if schedule.patience else epoch)
            chosen = sorted(range(len(history)), key=lambda at: (-history[at], -at))[: schedule.checkpoints]
            best = {at: best[at] if at < epoch else _weights(model) for at in chosen}
            if time.monotonic() - saved_at >= SAVE_EVERY:
                task.keep("progress", (model.state_dict(), optimizer.state_dict(), history, best))
                saved_at = time.monotonic()
    return list(best.values())


def infer(model: nn.Module, weights: Weights, inputs: Inputs, schedule: Schedule) -> Prediction:
    model.load_state_dict({name: torch.from_numpy(values) for name, values in weights.items()}, strict=False)
    found = _probabilities(model.to(device()), inputs, np.arange(len(inputs["text"])), schedule)
    return Prediction(found[:, 0].argmax(-1), found[:, 1].argmax(-1) if found.shape[1] > 1 else None, found[:, 0])


def _weights(model: nn.Module) -> Weights:
    return {name: own.numpy(force=True).copy() for name, own in model.named_parameters() if own.requires_grad}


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
    labels = labels[:, :, None, None].expand(-1, -1, logits.shape[2], 1)
    right = logits.log_softmax(-1).gather(-1, labels.clamp(min=0)) * (labels != UNLABELLED)
    return -(right[..., 0] * logits.new_tensor(schedule.head_weights)).sum((1, 2)).mean()


@torch.no_grad()
def _probabilities(model: nn.Module, inputs: Inputs, rows: np.ndarray, schedule: Schedule) -> np.ndarray:
    model.eval()
    logits = [_logits(model, inputs, rows[start : start + 128], schedule) for start in range(0, len(rows), 128)]
    return torch.cat(logits).softmax(-1).mean(2).cpu().numpy()
