"""Results laid out: each has a module that gives its blocks, and `text` or `page` renders them."""

from importlib import import_module

from ..results import Result
from .text import render

_LAYOUTS = {"Build": "build", "Comparison": "comparison", "Push": "push", "Report": "score"}


def show(result: Result, form: str) -> str:
    """Only the result's own module is imported: `score` must not wait for the Hub's client."""
    layout = _LAYOUTS[type(result).__name__]
    if (layout, form) == ("comparison", "html"):
        return import_module(".page", __name__).comparison_page(result)
    return render(import_module(f".{layout}", __name__).blocks_of(result), "html" if form == "notebook" else form)
