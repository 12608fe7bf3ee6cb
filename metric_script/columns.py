"""Turn whatever holds a column (list, array, tensor, Series, Arrow, dataset column) into a form that is quick to read.

Containers are recognised by their methods, so that this module imports none of their libraries.
"""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

Values = Any  # anything that `unwrap` accepts


def unwrap(values: Values, name: str) -> Values:
    """Return a list, a NumPy array, or an Arrow or pandas column of non-numbers, without copying where possible."""
    if type(values) is list:
        return values
    if isinstance(values, tuple) and values and getattr(values[0], "ndim", 0) == 2:
        return unwrap(_first_output(values, name), name)
    if isinstance(values, np.ndarray):
        if values.ndim == 0:
            raise ValueError(f"{name} must hold one value per row, not the single value {values.item()!r}.")
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        return values if type(values) is np.ndarray and values.dtype.kind in "iuf" else values.tolist()
    if hasattr(values, "detach"):  # a PyTorch tensor; NumPy has no bfloat16
        values = values.cpu()  # first, as Apple's GPU has no doubles
        return unwrap((values.double() if values.is_floating_point() else values).numpy(force=True), name)
    if hasattr(values, "column_name"):
        return _unwrap_dataset_column(values, name)
    if hasattr(values, "dictionary_encode"):
        return _unwrap_arrow(values, name)
    if hasattr(values, "factorize") and not isinstance(values.dtype, np.dtype):
        return values
    if hasattr(values, "__array__"):
        return unwrap(np.asarray(values), name)
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping | Set):
        raise ValueError(f"{name} must hold one value per row, as a list or an array does; found {values!r:.60}.")
    return list(values)


def _first_output(outputs: tuple[np.ndarray, ...], name: str) -> Values:
    """The logits, which Trainer puts before whatever else a model returns."""
    if any(getattr(other, "shape", None) == outputs[0].shape for other in outputs[1:]):
        raise ValueError(
            f"{name} is a tuple with several arrays of shape {tuple(outputs[0].shape)}, and any could be the logits. "
            "Pass the right one by itself."
        )
    return outputs[0]


def _unwrap_dataset_column(column: Values, name: str) -> Values:
    """Go to the Arrow data: a `datasets.Column` iterates one Python dict at a time."""
    if not is_stored(column):
        return list(column)
    return _unwrap_arrow(column.source.with_format("arrow")[column.column_name], name)


def is_stored(column: Values) -> bool:
    """Whether a dataset's column is not nested, streamed or transformed."""
    return hasattr(column.source, "num_rows") and column.source.format["type"] != "custom"


def _unwrap_arrow(values: Values, name: str) -> Values:
    kind = str(values.type)
    if kind.endswith("string"):
        return values
    if kind.startswith(("int", "uint", "float", "double")) and not values.null_count:
        return unwrap(np.asarray(values), name)
    return values.to_pylist()


def factorize(values: Values) -> tuple[np.ndarray, list[Any]]:
    """Number an unwrapped column's values, so that `distinct[codes[i]]` is row i. A distinct value may be unused."""
    if isinstance(values, list):
        number = {value: code for code, value in enumerate(dict.fromkeys(values))}
        return np.fromiter(map(number.__getitem__, values), np.intp, len(values)), list(number)
    if isinstance(values, np.ndarray):
        if values.dtype.kind == "i" and len(values):
            low, high = int(values.min()), int(values.max())
            if high - low < 32:  # fold numbers: no need to sort
                return values - low, list(range(low, high + 1))
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, distinct.tolist()
    if hasattr(values, "factorize"):
        codes, distinct = values.factorize()
        if (codes < 0).any():
            return np.where(codes < 0, len(distinct), codes), [*distinct.tolist(), None]
        return codes, distinct.tolist()
    encoded = values.dictionary_encode(null_encoding="encode")
    if hasattr(encoded, "chunks"):
        encoded = encoded.combine_chunks()
    return np.from_dlpack(encoded.indices), encoded.dictionary.to_pylist()


def scalar(value: object) -> Any:
    """The Python value inside a NumPy, PyTorch or Arrow scalar."""
    if hasattr(value, "as_py"):
        return value.as_py()
    return value.tolist() if hasattr(value, "tolist") else value


def read_names(values: Values, name: str) -> tuple[np.ndarray, list[object]]:
    """Factorize an unwrapped column of fold, target or group names, and refuse a missing one."""
    if isinstance(values, list) and not set(map(type, values)) <= {str, int}:
        values = [scalar(value) for value in values]  # tensors hash by identity
        for position, value in enumerate(values):
            if not isinstance(value, str | int | float):
                raise ValueError(f"{name}[{position}] is {value!r:.60}; every row needs a name or a number.")
    if isinstance(values, np.ndarray) and values.ndim > 1:
        raise ValueError(f"{name} must hold one value per row; found an array of shape {values.shape}.")
    codes, distinct = factorize(values)
    for code, value in enumerate(distinct):
        if value is None or value != value:
            raise ValueError(f"{name}[{np.argmax(codes == code)}] is {value!r}; every row needs a name or a number.")
    return codes, distinct
