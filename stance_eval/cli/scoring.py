"""From the flags of `score` and `compare` to their keywords."""

import pkgutil
import runpy
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from dataset_script.errors import StanceEvalError


def scoring_options(flags: dict[str, Any], systems: Mapping[str, Path]) -> dict[str, Any]:
    """A value that starts with a system's name or path and a colon is for that system alone."""
    from ..evaluation.settings import FOR_EACH

    def split(value: str) -> tuple[str, str]:
        owners = ((name, f"{prefix}:") for name, path in systems.items() for prefix in (name, path.name, path))
        return next(
            ((name, value.removeprefix(start)) for name, start in owners if value.startswith(start)), ("", value)
        )

    options = dict(flags)
    for field in (field for field in FOR_EACH if field in flags):
        given = dict(map(split, flags[field]))
        shared = given.pop("", None)
        options[field] = (given if shared is None else dict.fromkeys(systems, shared) | given) if given else shared
    options["labels"] = {}
    for value, name in flags.get("labels", {}).items():
        system, value = split(value)
        if systems and not system and ":" in value:
            raise StanceEvalError(f"--label {value}={name} names no system; they are {', '.join(systems)}.")
        (options["labels"].setdefault(system, {}) if system else options["labels"])[value] = name
    if "gold" in flags:  # a list of strings that name no files would be taken for labels
        options["gold"] = list(map(Path, flags["gold"]))
    if "parser" in flags:
        options["parser"] = _function(flags["parser"])
    return options


def _function(name: str) -> Callable[[str], object]:
    home, _, function = name.rpartition(":")
    sys.path.append("")
    try:
        return runpy.run_path(home)[function] if home.endswith(".py") else pkgutil.resolve_name(name)
    except (ImportError, AttributeError, KeyError, ValueError, OSError, SyntaxError) as error:
        raise StanceEvalError(
            f"--parser takes FILE.py:FUNCTION or MODULE:FUNCTION, and {name} fails: {error!r}"
        ) from None
