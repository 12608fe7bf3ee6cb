"""Keep a user's text as text in Markdown."""

import re


def escape_markdown(text: object) -> str:
    """One line that is neither markup nor a link, in a table's cell too."""
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=[/\w])|(?<=www)\.|^[-+]", r"\\\g<0>", " ".join(str(text).split()))
