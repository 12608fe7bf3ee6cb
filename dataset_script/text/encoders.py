"""The two embedding models: where their files are, and how each turns a text's tokens into a vector."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..advice import keyword
from ..errors import StanceEvalError
from ..files.cache import cache_folder, file_digest
from ..files.download import tls_fault
from .bert_graph import bert_graph

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Encode = Callable[[list[int]], np.ndarray]  # from one text's tokens to their last states
TOKENIZER = "tokenizer.json"


class EmbeddingModel(NamedTuple):
    folder: str  # in the sources; also its name for `fetch`
    repo: str
    revision: str
    files: Mapping[str, str]  # with their checksums: the tokenizer, then the weights
    load: Callable[[Path], Encode]

    @property
    def name(self) -> str:
        return f"{self.repo}@{self.revision}"

    def paths(self, sources: Path) -> dict[str, Path]:
        """Its files: from the sources folder if `fetch` put them there, or else from the Hub."""
        paths = {}
        for name, checksum in self.files.items():
            path = sources / self.folder / name
            paths[name] = path = path if path.is_file() else self._download(name)
            if file_digest(path) != checksum:
                raise StanceEvalError(f"{path.resolve()} has the wrong checksum. Delete it, and it is downloaded.")
        return paths

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repo, name, revision=self.revision, cache_dir=cache_folder("models")))
        except Exception as error:  # the client lets through the errors of whichever transport it uses
            cause = f"no secure connection: {fault}" if (fault := tls_fault(error)) else type(error).__name__
            raise StanceEvalError(
                f"Cannot download {name} of the embedding model {self.repo} ({cause}). Without a "
                f"network, run `stance-eval fetch {self.folder}` on a machine that has one, and name that folder in "
                f"{keyword.sources} or STANCE_EVAL_SOURCES."
            ) from error


def single_threaded(model: Path | bytes) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each thread has texts of its own
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _from_onnx(weights: Path) -> Encode:
    session = single_threaded(weights)

    def encode(tokens: list[int]) -> np.ndarray:
        ids = np.array([tokens])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0]

    return encode


def _from_safetensors(weights: Path) -> Encode:
    """The table of words is four fifths of the file, so it stays there and is read a row at a time."""
    from safetensors import safe_open

    tensors = safe_open(weights, "numpy")
    session, words = (
        single_threaded(bert_graph(tensors.get_tensor)),
        tensors.get_slice("embeddings.word_embeddings.weight"),
    )
    places = tensors.get_tensor("embeddings.position_embeddings.weight")
    places += tensors.get_tensor("embeddings.token_type_embeddings.weight")[0]

    def encode(tokens: list[int]) -> np.ndarray:
        rows = np.concatenate([words[token : token + 1] for token in tokens])
        return session.run(None, {"words": rows[None], "places": places[None, : len(tokens)]})[0][0]

    return encode


FOR_ENGLISH = EmbeddingModel(
    "model",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
    _from_onnx,
)
MULTILINGUAL = EmbeddingModel(
    "multilingual-model",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    _from_safetensors,
)
ENCODERS = (FOR_ENGLISH, MULTILINGUAL)
