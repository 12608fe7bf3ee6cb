"""scikit-learn at its quickest, and the stock base class around it as a stand-in for the Hub's f1 metric."""

from typing import Any

import datasets
import evaluate
import numpy as np
import sklearn
from sklearn.metrics import confusion_matrix


def from_table(table: np.ndarray) -> list[float]:
    """Macro F1 and accuracy."""
    return [np.mean(2 * table.diagonal() / (table.sum(0) + table.sum(1))), table.trace() / table.sum()]


def with_sklearn(predictions: Any, references: Any) -> list[float]:
    """One confusion matrix takes less time than `f1_score` and `accuracy_score`."""
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return from_table(confusion_matrix(references, predictions, labels=[0, 1, 2]))


class StockF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("int32") for name in ("predictions", "references")})
        return evaluate.MetricInfo(description="", citation="", inputs_description="", features=features)

    def _compute(self, predictions: Any, references: Any) -> dict[str, float]:
        return dict(zip(("f1", "accuracy"), with_sklearn(np.array(predictions), np.array(references)), strict=True))
