"""What the public functions' keywords have in common."""

from pathlib import Path
from typing import Any


def listed(values: Any) -> list[Any]:
    """One name or path, or several, as a list."""
    return [values] if isinstance(values, str | Path) else list(values)
