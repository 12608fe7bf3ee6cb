"""Reference models. Each module has `predict(task)`, which returns rows x tasks of class integers (stance first)."""

from typing import Any

_RECURRENT = {"epochs": 30, "rate": 5e-4, "runs": 10, "preprocess": True, "vectors": None}
_ENTAILMENT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_BERT = "google-bert/bert-base-uncased"

# Each model's options, with their defaults. A name is its module's, with - for _.
MODELS: dict[str, dict[str, Any]] = {
    "majority": {},
    "logistic": {},
    "svm": {},
    "cnn": _RECURRENT | {"epochs": 20, "rate": 1e-3},
    "lstm": _RECURRENT,
    "tan": _RECURRENT,
    "tan-minus": _RECURRENT,
    "sen": {"preprocess": True, "encoder": _ENTAILMENT},
    "two-step-svm": {"preprocess": True},
    "bert": {"epochs": 5, "rate": 5e-5, "preprocess": True, "encoder": _BERT},
    "sp-mt": {
        "epochs": 20,
        "rate": 1e-4,
        "preprocess": True,
        "encoder": _BERT,
        "width": 768,
        "sharing": "shared-private",
        "feature_attention": True,
        "shared_attention": True,
        "topics": True,
    },
    "best": {"encoder": "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"},
}
SHARING = ("single", "shared-only", "shared-private")
