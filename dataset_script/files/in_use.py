"""Windows does not move what another program has open, be it Excel or, for a moment, a virus scanner."""

import time
from collections.abc import Callable
from pathlib import Path

from ..errors import StanceEvalError

PAUSES = (0.1, 0.4, 1.5, 3)  # seconds
_IN_USE = (5, 32)  # Windows' codes for "access is denied" and "used by another process"


def patiently(move: Callable[[], object], path: Path) -> None:
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            move()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        else:
            return
    raise StanceEvalError(
        f"{path} is open in another program, or read-only, so it is left as it was. Close it, and try again."
    )
