"""Turn a column of a user's table into class integers."""

from collections.abc import Mapping

import numpy as np

from metric_script.columns import Column, factorize
from metric_script.labels import INVALID, Labels

from ..errors import StanceEvalError
from .table import Table

SKIP = "skip"
BLANK, SKIPPED = -1, -2


def read_classes(
    table: Table, cells: Column, labels: Labels, given: Mapping[str, str], option: str, lenient: bool = False
) -> np.ndarray:
    """Classes by spelling or by what the user has `given` with `option`. A number alone is never taken for a class."""
    mapped = {_value(value): SKIPPED if word.lower() == SKIP else labels.read(word) for value, word in given.items()}
    for value, word in given.items():
        if mapped[_value(value)] == INVALID:
            raise StanceEvalError(f"{option} {value}={word}: the class must be {', '.join(labels.names)} or {SKIP}.")
    codes, distinct = factorize(cells)
    read = labels.read_answer if lenient else labels.read
    classes = [mapped.get(_value(cell), read(cell) if cell or lenient else BLANK) for cell in distinct]
    unknown = [code for code, label in enumerate(classes) if label == INVALID]
    if unknown and not lenient:
        counts, place = np.bincount(codes), table.place(int(np.argmax(codes == unknown[0])))
        shown = ", ".join(f"{distinct[code][:40]!r} ({counts[code]:,} rows)" for code in unknown[:10])
        raise StanceEvalError(
            f"{place}: cannot tell what these {labels.task} values mean: {shown}"
            f"{' and more' if len(unknown) > 10 else ''}. Say so for each with {option} VALUE=CLASS, where CLASS is "
            f"one of {', '.join(map(repr, labels.names))}."
        )
    return np.array(classes, np.int8)[codes]


def _value(cell: str) -> str:
    """The same key for Yes and yes, and for 1, +1 and 1.0."""
    try:
        return repr(float(cell.replace("−", "-")) + 0)
    except ValueError:
        return cell.strip().casefold()
