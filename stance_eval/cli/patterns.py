"""Windows' shells leave `runs/*.csv` for the program to expand."""

import glob
from typing import Any

SEVERAL_FILES = ("predictions", "systems", "gold", "tweets")


def expand_patterns(options: dict[str, Any]) -> None:
    for name in (name for name in SEVERAL_FILES if options.get(name)):
        options[name] = [path for own in options[name] for path in _matches(own)]


def _matches(pattern: str) -> list[str]:
    """There * and ? cannot be part of a name, and a bracket can."""
    return sorted(glob.glob(pattern.replace("[", "[[]")) if {*pattern} & {*"*?"} else ()) or [pattern]
