"""Progress and notes, on standard error. If nobody reads it any more, the work goes on."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm


class _Errors:
    def write(self, text: str) -> None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr, name)


def note(message: str) -> None:
    _Errors().write(f"{message}\n")


def bar(description: str, total: int | None, unit: str) -> "tqdm":
    """A progress bar that shows only for work that takes a while, and seldom in a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    timing = {"delay": max(1, interval), "mininterval": interval}
    return tqdm(desc=description, total=total, unit=unit, leave=False, file=_Errors(), dynamic_ncols=True, **timing)
