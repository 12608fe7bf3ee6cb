"""Options as messages name them: `keyword.subset(True)` is `subset=True` in Python, and the commands respell it."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple


class Option(NamedTuple):
    name: str
    system: str = ""  # the one that it is for, of several that are compared

    def __call__(self, value: object) -> str:
        return spelling.get()(self, value)

    def __str__(self) -> str:
        return self(None)


class _Keywords:
    def __getattr__(self, name: str) -> Option:
        return Option(name)


def _in_python(option: Option, value: object) -> str:
    if value is None:
        return f"{option.name}="
    return f"{option.name}={ ({option.system: value} if option.system else value)!r}"


keyword = _Keywords()
spelling: ContextVar[Callable[[Option, object], str]] = ContextVar("spelling", default=_in_python)


def listed(values: str | Path | Iterable[str | Path]) -> list[str]:
    """An option's one name or path, or its several, as a list."""
    return [str(values)] if isinstance(values, str | Path) else list(map(str, values))
