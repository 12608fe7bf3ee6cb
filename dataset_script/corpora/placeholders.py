"""What tools write where a text is lost."""

import re

_PLACEHOLDER = re.compile(
    r"\[(?:deleted|removed)\]|not available|n/a|nan|null|#(?:name\?|value!|ref!|n/a)"
    r"|(?:this )?(?:tweet|post) (?:is unavailable|was deleted|not found)\.?",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))
