"""The classes, their spellings, and how a column of labels or logits becomes class integers."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from .columns import Values, factorize, scalar, unwrap

NEUTRAL, AGAINST, FAVOR = 0, 1, 2
INVALID = 3  # a prediction that names no class

_DIGIT = re.compile(r"\s*([012])(?:\.0+)?\s*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


@dataclass(frozen=True)
class Labels:
    """One task's class names, in integer order, and the lower-case spellings of each."""

    task: str
    names: tuple[str, str, str]
    spellings: dict[str, int]

    def read(self, value: Any) -> int:
        """The class that a word, a number or a digit stands for, or INVALID."""
        if isinstance(value, str):
            return int(digit[1]) if (digit := _DIGIT.fullmatch(value)) else self.read_word(value)
        return int(value) if type(value) in (int, float) and value in (0, 1, 2) else INVALID

    def read_word(self, text: str) -> int:
        return self.spellings.get(" ".join(text.lower().replace("_", " ").replace("-", " ").split()), INVALID)

    def split_name(self, name: str) -> tuple[str, str]:
        """A column's name as its stem and the class word or number in it: p_in_favor gives "p" and "in favor"."""
        words = " ".join(words_of(name))
        spelled = "|".join(sorted(self.spellings, key=len, reverse=True))
        found = re.search(rf"\b(?:{spelled})\b", words) or re.search(r"\b\d+$", words)
        return (words.replace(found[0], "", 1).strip(), found[0]) if found else (words, "")

    @property
    def accepted(self) -> str:
        return ", ".join(f"{code} or {name!r}" for code, name in enumerate(self.names))


def words_of(name: str) -> list[str]:
    """The lower-case words of a name, however it is written: predLabel, Pred. label, pred_label."""
    return [word.lower() for word in _WORD.findall(name)]


def _labels(task: str, spellings: dict[str, str]) -> Labels:
    first, second, third = spellings
    codes = {word: code for code, words in enumerate(spellings.values()) for word in words.split("|")}
    return Labels(task, (first, second, third), codes)


STANCE = _labels(
    "stance",
    {
        "neutral": "neutral|none|neither|no stance",
        "against": "against|deny|denier|anti|con|oppose|opposes|disagree|disagrees",
        "in favor": "in favor|favor|in favour|favour|believer|believe|pro|support|supports|agree|agrees",
    },
)
SENTIMENT = _labels(
    "sentiment",
    {"negative": "negative|neg", "neutral": "neutral|neu|neither|none|other", "positive": "positive|pos"},
)

_UNSIGNED = {np.dtype(f"i{size}"): np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


def encode(
    values: Values,
    labels: Labels,
    name: str,
    *,
    logits: tuple[int, ...] = (),
    read_answer: Callable[[object], int] | None = None,
    gaps: bool = False,
) -> np.ndarray:
    """Class integers for a column. `logits` lists the widths of score arrays to accept.

    With `read_answer`, that reads each value, and what it cannot read stays INVALID. With `gaps`, None and NaN do.
    """
    if type(values) is not np.ndarray or values.ndim != 1 or values.dtype not in _UNSIGNED:
        if logits and len(header := list(getattr(values, "column_names", getattr(values, "columns", ())))) > 1:
            return _from_frame(values, header, labels, name, logits)
        _check_class_order(values, labels, name)
        values = unwrap(values, name)
    if type(values) is list and values:
        if type(values[0]) is str and not read_answer:
            with suppress(KeyError, TypeError):  # anything but a class's name takes the long way
                return np.frombuffer(bytearray(map(_Words(labels).__getitem__, values)), np.uint8)
        values = _from_list(values, name)
    if not len(values):
        return np.empty(0, np.uint8)
    if type(values) is np.ndarray:
        if values.ndim > 1:
            return _from_logits(values, name, logits)
        if values.dtype in _UNSIGNED:
            unsigned = values.view(_UNSIGNED[values.dtype])  # a negative number becomes a huge one
            if unsigned[unsigned.argmax()] < INVALID:  # argmax() is several times quicker to call than max()
                return values

    codes, distinct = factorize(values)
    classes = np.array(list(map(read_answer or labels.read, distinct)), np.uint8).take(codes)
    if not read_answer and classes.max() == INVALID:
        is_gap = np.array([gaps and (own is None or own != own) for own in distinct]).take(codes)
        if (is_bad := (classes == INVALID) & ~is_gap).any():
            position = int(is_bad.argmax())
            raise _refusal(distinct[codes[position]], f"{name}[{position}]", labels, is_prediction=bool(logits))
    return classes


def _refusal(value: Any, place: str, labels: Labels, is_prediction: bool) -> ValueError:
    message = f"{place} is {value!r:.80}, which is not a {labels.task} label. Use {labels.accepted}."
    if is_prediction and isinstance(value, str):
        message += ' For free-text answers, pass invalid="wrong" to this call or to evaluate.load.'
    return ValueError(message)


def _from_list(values: Values, name: str) -> Values:
    """An array for a list of small integers or of logits; otherwise a list of values that hash by what they mean."""
    kinds = set(map(type, values))
    if kinds == {int}:
        with suppress(ValueError):
            if (packed := bytearray(values)).isascii():
                return np.frombuffer(packed, np.int8)
    if kinds <= {str, int, float}:
        return values
    if all(issubclass(kind, np.integer) for kind in kinds):
        return np.array(values)
    values = [scalar(value) for value in values]
    if not all(isinstance(value, list | tuple) for value in values):
        # True would hash as 1, and a list not at all.
        return [value if value is None or type(value) in (str, int, float) else _Other(value) for value in values]
    try:
        return unwrap(np.array(values, dtype=float), name)
    except (TypeError, ValueError):
        raise ValueError(f"{name} holds lists, so they must be logits: numbers, as many in every row.") from None


class _Words(dict[str, int]):
    """Reads each distinct word once, in one pass over a list."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def __missing__(self, word: str) -> int:
        if type(word) is not str or (code := self.labels.read(word)) == INVALID:
            raise KeyError(word)
        return self.setdefault(word, code)


class _Other:
    """Stands in for a value that cannot be a label, and prints as it."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)


def _from_logits(scores: np.ndarray, name: str, widths: tuple[int, ...]) -> np.ndarray:
    if scores.ndim != 2 or scores.shape[1] not in widths:
        shapes = "".join(f", or logits of shape (n, {width})" for width in widths)
        hint = ' For against / in favor logits, load the "two_class" config.' if name == "predictions" else ""
        raise ValueError(f"{name} has shape {scores.shape}; expected one label per row{shapes}.{hint}")
    if np.isnan(scores.max()):
        position = np.isnan(scores).any(axis=1).argmax()
        raise ValueError(f"{name}[{position}] is {scores[position].tolist()}; a logit cannot be NaN.")
    return scores.argmax(axis=1) + (3 - scores.shape[1])  # two logits leave out class 0


def _from_frame(frame: Values, header: list[Any], labels: Labels, name: str, widths: tuple[int, ...]) -> np.ndarray:
    """Scores with a column for each class, in the order that the columns' names give."""
    named = [labels.split_name(str(column))[1] for column in header]
    classes = [labels.read_word(word) for word in named]
    if named == list(map(str, range(len(header)))):
        order = list(range(len(header)))
    elif sorted(classes) == list(range(3 - len(header), 3)):
        order = np.argsort(classes).tolist()
    else:
        raise ValueError(
            f"{name} has the columns {header!r:.200}. Pass the one that holds the labels, or one column of scores for "
            f"each class, named after it: {', '.join(labels.names)}."
        )
    return _from_logits(np.asarray(frame).astype(float)[:, order], name, widths)


def _check_class_order(values: Values, labels: Labels, name: str) -> None:
    """Refuse a dataset's ClassLabel column whose own names show that its integers mean something else."""
    names = getattr(getattr(values, "features", None), "names", None)
    if isinstance(names, list) and any(labels.read(word) not in (code, INVALID) for code, word in enumerate(names)):
        raise ValueError(
            f"{name} numbers its classes {names}, and this metric {list(labels.names)}. "
            "Pass class names for both predictions and references (ClassLabel.int2str gives them)."
        )
