"""Add a corpus or a system from Python. A package adds them to the commands too, as entry points."""

from dataset_script.corpora import CORPORA
from dataset_script.corpora.spec import Spec

from .systems import SYSTEMS
from .systems.system import System


def register(thing: Spec | type[System], *, name: str | None = None) -> None:
    """Make a corpus known by its spec's name, or a system by `name` or else its class's in lower case."""
    if isinstance(thing, Spec):
        CORPORA.add(thing.name, thing)
    else:
        SYSTEMS.add(name or thing.__name__.lower(), thing)
