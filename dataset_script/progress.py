"""Progress and notes, on standard error."""

import sys
from typing import Any


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def bar(description: str, total: int | None, unit: str) -> Any:
    """A progress bar that shows only for work that takes a while, and seldom in a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(desc=description, total=total, unit=unit, delay=max(1, interval), mininterval=interval, leave=False)
