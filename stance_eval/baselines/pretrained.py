"""Load a transformer from the Hub or from a folder."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import digest, file_digest

MAX_TOKENS = 160


class Encoder(NamedTuple):
    name: str
    weights: str  # whatever is kept of its work is keyed by this


def weights_digest(name: str) -> str:
    """Changes with the model's files, whatever it is called."""
    try:
        if not Path(name).is_dir():  # the folder is named after the Hub's commit, which is a checksum of the files
            return Path(transformers.utils.cached_file(name, "config.json")).parent.name
        return digest([(path.name, file_digest(path)) for path in sorted(Path(name).iterdir()) if path.is_file()])
    except (OSError, ValueError) as error:
        raise _cannot_load(name, error) from error


def _cannot_load(name: str, error: Exception) -> StanceEvalError:
    return StanceEvalError(f"Cannot load the model {name}: {str(error).splitlines()[0]}")


def load_pretrained(name: str, kind: str, dtype: torch.dtype = torch.float32) -> tuple[Any, Any]:
    """The tokenizer, and the model as the transformers class `kind`."""
    transformers.logging.set_verbosity_error()  # it would list every head that is left unused
    try:
        model = getattr(transformers, kind).from_pretrained(name, dtype=dtype)
        return transformers.AutoTokenizer.from_pretrained(name), model
    except (OSError, ValueError) as error:
        raise _cannot_load(name, error) from error
