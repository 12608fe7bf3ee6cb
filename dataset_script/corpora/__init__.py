"""One module per corpus, each with a `SPEC`. `own` reads a user's table instead."""

from typing import TYPE_CHECKING

from ..registry import Registry

if TYPE_CHECKING:
    from .spec import Spec

DEFAULT = ("climate", "waterloo", "semeval", "mpchi")  # built when none is named
SHOWN_FIRST = DEFAULT[2]  # the default config
CORPORA: Registry["Spec"] = Registry(
    "corpus", "stance_eval.corpora", {name: f"{__name__}.{name}:SPEC" for name in (*DEFAULT, "sample")}
)
