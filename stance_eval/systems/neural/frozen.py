"""The states of a pretrained entailment model that is not trained further, cached text by text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from dataset_script.files.cache import digest, file_digest, versions
from dataset_script.files.vector_cache import cached_bytes, cached_vectors

from .device import device, fast_dtype
from .pretrained import MAX_TOKENS, Checkpoint, load_model, load_tokenizer

BATCH = 32
STEPS = 16  # to a standard deviation, in a token's state. It is kept in bytes, to save memory
LIBRARIES = ("tokenizers", "torch", "transformers")


class Entailment(NamedTuple):
    states: np.ndarray  # the last layer's first token and mean, and the mean of the layer three quarters up
    logits: np.ndarray  # for and against entailment


def stance_sentence(target: str) -> str:
    if not target:
        return "The author is in favor."
    return f'The answer to "{target}" is yes.' if target.endswith("?") else f'The author is in favor of "{target}".'


def read_with_stance(encoder: Checkpoint, rows: pd.DataFrame) -> Entailment:
    """What the model makes of each text, followed by a sentence that states the stance."""
    return read_pairs(encoder, rows["clean_text"], list(map(stance_sentence, rows["target"])))


def read_pairs(encoder: Checkpoint, texts: Sequence[str], sentences: Sequence[str]) -> Entailment:
    store, compute = _store(encoder, "pooled"), partial(_read, encoder, _pooled)
    both = cached_vectors(store, _joined(texts, sentences), np.float32, compute, f"Reading with {encoder.name}")
    return Entailment(both[:, :-2], both[:, -2:])


def token_states(encoder: Checkpoint, texts: Sequence[str], sentences: Sequence[str]) -> tuple[Tensor, list[range]]:
    """A table with a state for every token of the distinct pairs, and where in it each pair's tokens are."""
    pairs, table, place = _joined(texts, sentences), bytearray(), {}
    store, compute = _store(encoder, "tokens"), partial(_read, encoder, _per_token)
    for batch, contents in cached_bytes(store, pairs, compute, f"Reading with {encoder.name}"):
        for pair, content in zip(batch, contents, strict=True):
            place[pair] = len(table), len(table) + len(content)
            table += content
    width = 2 * encoder.width
    places = [range(start // width, end // width) for start, end in map(place.__getitem__, pairs)]
    return torch.frombuffer(table, dtype=torch.int8).view(-1, width), places


def _joined(texts: Sequence[str], sentences: Sequence[str]) -> list[str]:
    return [f"{text}\n{sentence}" for text, sentence in zip(texts, sentences, strict=True)]  # clean text is one line


def _store(encoder: Checkpoint, kind: str) -> str:
    code = file_digest(Path(__file__)), versions(LIBRARIES)
    return digest(kind, encoder.revision, MAX_TOKENS, str(fast_dtype()), code)


def _pooled(last: Tensor, upper: Tensor, logits: Tensor) -> Tensor:
    return torch.cat([last[:, 0], last.mean(1), upper.mean(1), logits[:, [0, -1]]], -1)


def _per_token(last: Tensor, upper: Tensor, logits: Tensor) -> Tensor:
    both = torch.cat([torch.layer_norm(own, own.shape[-1:]) for own in (last, upper)], -1)
    return (both * STEPS).round().clamp(-127, 127).to(torch.int8)


@lru_cache(1)
def _model(encoder: Checkpoint) -> tuple[Callable[..., Mapping[str, list[list[int]]]], torch.nn.Module]:
    model = load_model(encoder, "AutoModelForSequenceClassification", fast_dtype())
    return load_tokenizer(encoder), model.to(device()).eval()


@torch.inference_mode()
def _read(
    encoder: Checkpoint, keep: Callable[[Tensor, Tensor, Tensor], Tensor], pairs: list[str]
) -> Iterator[tuple[list[int], np.ndarray]]:
    tokenizer, model = _model(encoder)
    texts, sentences = zip(*(pair.split("\n", 1) for pair in pairs), strict=True)
    encoded = tokenizer(list(texts), list(sentences), truncation=True, max_length=MAX_TOKENS)
    by_length: dict[int, list[int]] = {}  # batches of one length need no padding
    for row, ids in enumerate(encoded["input_ids"]):
        by_length.setdefault(len(ids), []).append(row)
    for alike in by_length.values():
        for rows in (alike[start : start + BATCH] for start in range(0, len(alike), BATCH)):
            batch = {key: torch.tensor([ids[row] for row in rows], device=device()) for key, ids in encoded.items()}
            output = model(**batch, output_hidden_states=True)
            layers = output.hidden_states
            found = layers[-1], layers[(len(layers) - 1) * 3 // 4], output.logits
            yield rows, keep(*(own.float() for own in found)).cpu().numpy()
