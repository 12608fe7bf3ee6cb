"""From what a user calls a system to its class and its options."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from types import ModuleType

from dataset_script.errors import StanceEvalError, lacks_extra

from . import SYSTEMS, system_named
from .function import Labeller, system_of
from .system import Setting, System


@dataclass(frozen=True)
class Choice:
    name: str
    kind: type[System]
    fixed: Mapping[str, str]  # the options that the name stands for
    is_ours: bool  # so that its work may be kept: there is no telling whether other code has changed

    @classmethod
    def of(cls, model: str | Path | Labeller, endpoint: str | None = None) -> Choice:
        """One of our names, a model at the endpoint, a Hub name, a folder, or a function."""
        if callable(model):
            return cls(
                getattr(model, "__name__", None)
                or getattr(getattr(model, "func", None), "__name__", type(model).__name__),
                system_of(model),
                {},
                False,
            )
        name = str(model)
        if name in SYSTEMS.names() and not isinstance(model, Path):
            return cls(name, system_named(name), {}, name in SYSTEMS.built_in)
        if endpoint is not None:
            return cls(
                name,
                module_of(".chat.endpoint", "endpoint").Endpoint,
                {"model": name, "endpoint": endpoint.rstrip("/")},
                True,
            )
        if "/" not in name and not Path(name).is_dir():
            raise StanceEvalError(
                f"Unknown model {name!r}; choose from {', '.join(SYSTEMS.names())}, or give a folder or a Hub name "
                "with its owner, as in google/flan-t5-small."
            )
        name = path.as_posix() if (path := Path(name).expanduser()).is_dir() else name
        return cls(name, module_of(".hub.kinds", "torch").kind_of(name), {"encoder": name}, True)

    @property
    def takes(self) -> list[str]:
        return [own.name for own in fields(self.kind.Options) if own.name not in self.fixed]

    def make(self, given: Mapping[str, object], setting: Setting) -> System:
        if unknown := [name for name in given if name not in self.takes]:
            raise StanceEvalError(
                f"{self.name} has no option {unknown[0]}; it takes {', '.join(self.takes) or 'none'}."
            )
        plain = {
            name: json.dumps({str(key): own[key] for key in own}, sort_keys=True) if isinstance(own, Mapping) else own
            for name, own in given.items()
        }
        system = self.kind(self.kind.Options(**plain, **self.fixed), setting)
        system.check()
        return system


def module_of(name: str, extra: str) -> ModuleType:
    try:
        return import_module(name, __package__)
    except ModuleNotFoundError as error:
        raise lacks_extra("That", error.name, extra) from error
