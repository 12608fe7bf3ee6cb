"""Word vectors for the models that start from words. Row 0 stands for an empty text."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dataset_script.corpora.sources import Sources
from dataset_script.errors import StanceEvalError
from dataset_script.text.embeddings import embed

from .pretrained import Checkpoint, load_model, load_tokenizer
from .training import padded

MAX_WORDS = 150  # of a text


def numbered(**fields: Iterable[list[str]]) -> tuple[dict[str, Tensor], list[str]]:
    """Each field's texts as padded word numbers, and the words."""
    number = {"": 0}
    inputs = {
        name: padded([[number.setdefault(word, len(number)) for word in words[:MAX_WORDS]] or [0] for words in texts])
        for name, texts in fields.items()
    }
    return inputs, list(number)


def word_vectors(words: list[str], path: str | None, sources: str | None) -> Tensor:
    """The user's vectors or, in place of GloVe, each word embedded on its own by all-MiniLM-L6-v2."""
    if path:
        return torch.from_numpy(_read_vectors(Path(path), words))
    vectors = embed(words, Sources.at(sources).folder).astype(np.float32)
    return torch.from_numpy((vectors - vectors[0] / 2) / 50)  # less what all words share, and on GloVe's scale


def _read_vectors(path: Path, words: list[str]) -> np.ndarray:
    """GloVe's or word2vec's text format: a word and its numbers on each line. Words that it lacks get zeros."""
    wanted, found, width = set(words), {}, 0
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            word, _, rest = line.partition(" ")
            if (word in wanted or not width) and word not in found and not (number == 1 and len(rest.split()) == 1):
                try:
                    found[word] = np.array(rest.split(), np.float32)
                    width = width or len(found[word])
                    found[word].reshape(width)
                except ValueError:
                    raise StanceEvalError(f"{path}, line {number}: expected a word and its vector's numbers.") from None
    if not width:
        raise StanceEvalError(f"{path} has no vectors. It must be in GloVe's text format.")
    return np.array([found.get(word, np.zeros(width, np.float32)) for word in words])


def encoder_vectors(encoder: Checkpoint, words: list[str], width: int) -> Tensor:
    """The mean of each word's pieces in an encoder's input table, cut to `width` principal components if narrower."""
    tokenizer, table = load_tokenizer(encoder), _input_table(encoder, width)
    pieces = tokenizer(words, add_special_tokens=False)["input_ids"]
    return torch.stack([table[ids].mean(0) if ids else table.new_zeros(table.shape[1]) for ids in pieces])


@cache
def _input_table(encoder: Checkpoint, width: int) -> Tensor:
    table = load_model(encoder, "AutoModel").get_input_embeddings().weight.detach().float()
    table = table - table.mean(0)
    if width < table.shape[1]:
        table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    return table / table.std() / 2
