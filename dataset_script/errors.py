"""The error for a mistake that the user can put right."""


class StanceEvalError(ValueError):
    """Its message names the file, the place and the cause; the commands print it without a traceback."""


def lacks_extra(work: str, module: str | None, extra: str) -> StanceEvalError:
    return StanceEvalError(f'{work} needs {module}. In the checkout, run: pip install ".[{extra}]"')
