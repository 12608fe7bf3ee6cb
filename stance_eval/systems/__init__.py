"""Reference models: one module and one line here for each. `system` says what they have in common."""

from typing import TYPE_CHECKING

from dataset_script.errors import lacks_extra
from dataset_script.registry import Registry

if TYPE_CHECKING:
    from .system import System

_HOMES = {
    "majority": "majority:Majority",
    "logistic": "linear.logistic:Logistic",
    "svm": "linear.svm:Svm",
    "cnn": "neural.cnn:Cnn",
    "lstm": "neural.lstm:Lstm",
    "tan": "neural.tan:Tan",
    "tan-minus": "neural.tan:TanMinus",
    "sen": "linear.sen:Sen",
    "two-step-svm": "linear.two_step_svm:TwoStepSvm",
    "bert": "neural.bert:Bert",
    "sp-mt": "neural.sp_mt:SpMt",
    "sp-mt-context": "neural.sp_mt_context:SpMtContext",
    "best": "linear.best:Best",
    "fast": "fast.system:Fast",
}
SYSTEMS: Registry[type["System"]] = Registry(
    "model", "stance_eval.systems", {name: f"{__name__}.{home}" for name, home in _HOMES.items()}
)


def system_named(name: str) -> type["System"]:
    try:
        return SYSTEMS.get(name)
    except ModuleNotFoundError as error:
        raise lacks_extra(name, error.name, "lexicons" if name == "two-step-svm" else "torch") from error
