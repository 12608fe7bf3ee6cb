"""Progress and notes, on standard error. If nobody reads it any more, the work goes on."""

import errno
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from tqdm import tqdm


def drop_if_unread(stream: TextIO, error: OSError) -> None:
    """After a failed write, as to `head`. Otherwise Python complains again as it exits. Windows says EINVAL."""
    if error.errno not in (errno.EPIPE, errno.EINVAL):
        raise error
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Errors:
    def write(self, text: str) -> None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError as error:
            drop_if_unread(sys.stderr, error)

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr, name)


_ERRORS = _Errors()


def note(message: str) -> None:
    if "tqdm" in sys.modules and sys.stderr.isatty():  # a bar may be showing, and must make way
        sys.modules["tqdm"].tqdm.write(message, _ERRORS)
    else:
        _ERRORS.write(f"{message}\n")


def bar(description: str, total: int | None, unit: str, is_shown: bool = True) -> "tqdm":
    """A progress bar that shows only for work that takes a while, and seldom in a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    look: dict[str, object] = {
        "delay": max(1, interval),
        "mininterval": interval,
        "miniters": 0,
        "leave": False,
        "dynamic_ncols": True,
    }
    in_a_log = {"position": 0, "bar_format": "{l_bar}{bar}{r_bar}\n"}  # whole lines, with no moves of the cursor
    look |= {} if sys.stderr.isatty() else in_a_log
    return tqdm(desc=description, total=total, unit=unit, file=_ERRORS, disable=not is_shown, **look)
