"""The split that the source gives."""

import numpy as np
import pandas as pd


def fixed(rows: pd.DataFrame, unit: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    return {"": {name: np.flatnonzero(rows["split"] == name) for name in sorted(set(rows["split"]) - {"train"})}}
