"""Sentence embeddings from all-MiniLM-L6-v2, run by ONNX Runtime and cached text by text."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from .cache import cache_folder, file_digest
from .errors import StanceEvalError
from .progress import bar, note

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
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

    folder = cache_folder("models")
    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION, cache_dir=folder))
    except Exception as error:  # the client lets through the errors of whichever transport it uses
        raise StanceEvalError(
            f"Cannot download {name} of the embedding model {MODEL} ({type(error).__name__}). Without a network, run "
            "`stance-eval fetch model --out DIR` on a machine that has one, and pass that folder as --sources."
        ) from error


def embed(texts: Sequence[str], sources: Path) -> np.ndarray:
    """An int8 vector for each text. Only texts that the cache lacks are run, and an interrupted run keeps its work."""
    number = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    keys = {hashlib.blake2b(text.encode(), digest_size=16).digest(): text for text in number}
    vectors = np.zeros((len(number), WIDTH), np.int8)
    path = cache_folder("embeddings") / f"{REVISION[:12]}-{LENGTH}.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=120)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            for chunk in _chunks(sorted(keys)):
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(chunk))})"
                for key, vector in cache.execute(query, chunk).fetchall():
                    vectors[number[keys.pop(key)]] = np.frombuffer(vector, np.int8)
            if keys:
                note(f"Embedding {len(keys):,} texts ({len(number) - len(keys):,} more are in the cache)")
                with _encoder(sources) as encode, bar("Embedding", len(keys), " texts") as progress:
                    for chunk in _chunks(sorted(keys)):  # in key order, a save touches few pages of the index
                        vectors[[number[keys[key]] for key in chunk]] = new = encode([keys[key] for key in chunk])
                        with cache:
                            rows = zip(chunk, map(np.ndarray.tobytes, new), strict=True)
                            cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                        progress.update(len(chunk))
    except sqlite3.Error as error:
        raise StanceEvalError(f"Cannot use the embedding cache {path}: {error}. It is safe to delete.") from error
    return vectors[[number[text] for text in texts]]


def _chunks(keys: list[bytes]) -> Iterator[list[bytes]]:
    return (keys[start : start + _CHUNK] for start in range(0, len(keys), _CHUNK))


@contextmanager
def _encoder(sources: Path) -> Iterator[Callable[[list[str]], np.ndarray]]:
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

    def encode(texts: list[str]) -> np.ndarray:
        sums = np.array(list(threads.map(run, [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)])))
        return np.rint(sums * (LENGTH / np.linalg.norm(sums, axis=1, keepdims=True))).clip(-127, 127).astype(np.int8)

    with ThreadPoolExecutor(cpu_count()) as threads:
        yield encode
