"""Features from a pretrained entailment model that is not trained further, cached text by text."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from dataset_script.files.cache import digest, file_digest, versions
from dataset_script.files.vector_cache import cached_vectors

from .device import device, fast_dtype
from .pretrained import MAX_TOKENS, Checkpoint, load_model, load_tokenizer

BATCH = 32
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
    pairs = [f"{text}\n{stance_sentence(to)}" for text, to in zip(rows["clean_text"], rows["target"], strict=True)]
    store = digest(encoder.revision, MAX_TOKENS, str(fast_dtype()), file_digest(Path(__file__)), versions(LIBRARIES))
    both = cached_vectors(store, pairs, np.float32, partial(_read, encoder), f"Reading with {encoder.name}")
    return Entailment(both[:, :-2], both[:, -2:])


@lru_cache(1)
def _model(encoder: Checkpoint) -> tuple[Callable[..., Mapping[str, list[list[int]]]], torch.nn.Module]:
    model = load_model(encoder, "AutoModelForSequenceClassification", fast_dtype())
    return load_tokenizer(encoder), model.to(device()).eval()


@torch.inference_mode()
def _read(encoder: Checkpoint, pairs: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
    tokenizer, model = _model(encoder)
    texts, sentences = zip(*(pair.split("\n", 1) for pair in pairs), strict=True)  # clean text is one line
    encoded = tokenizer(list(texts), list(sentences), truncation=True, max_length=MAX_TOKENS)
    by_length: dict[int, list[int]] = {}  # batches of one length need no padding
    for row, ids in enumerate(encoded["input_ids"]):
        by_length.setdefault(len(ids), []).append(row)
    for alike in by_length.values():
        for rows in (alike[start : start + BATCH] for start in range(0, len(alike), BATCH)):
            batch = {key: torch.tensor([ids[row] for row in rows], device=device()) for key, ids in encoded.items()}
            output = model(**batch, output_hidden_states=True)
            layers = output.hidden_states
            last, upper = layers[-1].float(), layers[(len(layers) - 1) * 3 // 4].float()
            features = last[:, 0], last.mean(1), upper.mean(1), output.logits[:, [0, -1]].float()
            yield rows, torch.cat(features, -1).cpu().numpy()
