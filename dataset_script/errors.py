"""The error for a mistake that the user can put right."""


class StanceEvalError(ValueError):
    """Its message names the file, the place and the cause; the commands print it without a traceback."""
