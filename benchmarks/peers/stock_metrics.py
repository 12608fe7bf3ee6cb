"""Stand-ins for evaluate's f1 and accuracy, which live on the Hub: the stock base class around scikit-learn."""

from typing import Any

import datasets
import evaluate
from sklearn.metrics import accuracy_score, f1_score


class StockF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("int32") for name in ("predictions", "references")})
        return evaluate.MetricInfo(description="", citation="", inputs_description="", features=features)

    def _compute(self, predictions: Any, references: Any) -> dict[str, float]:
        return {"f1": f1_score(references, predictions, average="macro")}


class StockAccuracy(StockF1):
    def _compute(self, predictions: Any, references: Any) -> dict[str, float]:
        return {"accuracy": accuracy_score(references, predictions)}
