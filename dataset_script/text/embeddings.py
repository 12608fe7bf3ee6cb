"""Sentence embeddings from all-MiniLM-L6-v2, run by ONNX Runtime and cached text by text."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from ..advice import keyword
from ..errors import StanceEvalError
from ..files.cache import cache_folder, digest, file_digest, versions
from ..files.vector_cache import cached_vectors

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NAME = f"{MODEL}@{REVISION}"
FILES = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
WIDTH = 384
LENGTH = 400  # of a vector. Its entries are whole numbers, so that sums of them are exact in any order.
_CHUNK = 2_000  # texts between two saves to the cache


def model_files(sources: Path) -> dict[str, Path]:
    """The model's files: from the sources folder if `fetch` put them there, or else from the Hub."""
    files = {}
    for name, checksum in FILES.items():
        path = sources / "model" / name
        files[name] = path if path.is_file() else _download(name)
        if file_digest(files[name]) != checksum:
            raise StanceEvalError(f"{files[name].resolve()} has the wrong checksum. Delete it, and it is downloaded.")
    return files


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION, cache_dir=cache_folder("models")))
    except Exception as error:  # the client lets through the errors of whichever transport it uses
        raise StanceEvalError(
            f"Cannot download {name} of the embedding model {MODEL} ({type(error).__name__}). Without a network, run "
            f"`stance-eval fetch model` on a machine that has one, and name that folder in {keyword.sources} or "
            "STANCE_EVAL_SOURCES."
        ) from error


def embed(texts: Sequence[str], sources: Path) -> np.ndarray:
    """An int8 vector for each text."""
    store = digest(FILES, file_digest(Path(__file__)), versions(["numpy", "onnxruntime", "tokenizers"])[1:])
    return cached_vectors(store, texts, np.int8, partial(_encode, sources=sources), "Embedding")


def _encode(texts: list[str], sources: Path) -> Iterator[tuple[range, np.ndarray]]:
    import onnxruntime
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's limits
    from tokenizers import Tokenizer

    files = model_files(sources)
    tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(files["onnx/model_quantized.onnx"], options, ["CPUExecutionProvider"])

    def run(tokens: list[int]) -> np.ndarray:
        # One text a run: the int8 model scales by batch, so neighbours would change a text's vector.
        ids = np.array([tokens])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].sum(axis=0)

    with ThreadPoolExecutor(cpu_count()) as threads:
        for start in range(0, len(texts), _CHUNK):
            encodings = tokenizer.encode_batch_fast(texts[start : start + _CHUNK])
            sums = np.array(list(threads.map(run, [encoding.ids for encoding in encodings])))
            vectors = np.rint(sums * (LENGTH / np.linalg.norm(sums, axis=1, keepdims=True)))
            yield range(start, start + len(sums)), vectors.clip(-127, 127).astype(np.int8)
