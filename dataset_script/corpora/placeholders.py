"""What tools write where a text is lost."""

import re

_PLACEHOLDER = re.compile(
    r"\[(?:deleted|removed)\]|not available|n/a|nan|null|#(?:name\?|value!|ref!|n/a)"
    r"|(?:this )?(?:tweet|post) (?:is unavailable|was deleted|not found)\.?"
    r"|(?:this (?:tweet|post) (?:from @\w+ has been withheld|was deleted by|is from a|is unavailable|violated the)"
    r"|@\w+['’]s account (?:is temporarily unavailable|has been withheld)).{0,150}learn more\.?",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def is_no_tweet(text: str) -> bool:
    """In a dump, the words by which R, Python and scrapers mark a gap are no text either."""
    return text in ("", "NA", "None", "Not Found") or is_placeholder(text)
