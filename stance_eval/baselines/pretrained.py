"""Load a transformer from the Hub or from a folder."""

from typing import Any

import torch
import transformers

from dataset_script.errors import StanceEvalError

MAX_TOKENS = 160


def load_pretrained(name: str, kind: str, dtype: torch.dtype = torch.float32) -> tuple[Any, Any]:
    """The tokenizer, and the model as the transformers class `kind`."""
    transformers.logging.set_verbosity_error()  # it would list every head that is left unused
    try:
        model = getattr(transformers, kind).from_pretrained(name, dtype=dtype)
        return transformers.AutoTokenizer.from_pretrained(name), model
    except (OSError, ValueError) as error:
        raise StanceEvalError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from error
