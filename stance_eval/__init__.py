"""A stance benchmark for Hugging Face: build the dataset, score and compare predictions, run baselines, publish."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import metric_script
from dataset_script.errors import StanceEvalError
from metric_script import __version__

if TYPE_CHECKING:
    from .baselines.run import baseline
    from .building import build, fetch, load_dataset, missing_ids
    from .evaluation.compare import compare
    from .evaluation.score import score
    from .publishing.push import push

__all__ = [
    "METRIC",
    "StanceEvalError",
    "__version__",
    "baseline",
    "build",
    "compare",
    "fetch",
    "load_dataset",
    "missing_ids",
    "push",
    "score",
]

METRIC = str(Path(metric_script.__file__).parent)  # for evaluate.load, which takes no Path

_HOMES = {
    "baseline": "baselines.run",
    "compare": "evaluation.compare",
    "push": "publishing.push",
    "score": "evaluation.score",
}


def __getattr__(name: str) -> Any:
    """Import a function when it is first used, so that importing the package costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'building')}", __name__), name)
