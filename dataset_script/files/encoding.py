"""A text file is UTF-8, UTF-16, or the Windows-1252 in which Excel saves CSV. Any other is asked for."""

import codecs
import json
import re

from ..advice import keyword
from ..errors import StanceEvalError

CODE_PAGES = [
    *(f"cp{page}" for page in (*range(1250, 1258), 850, 874, 932, 949)),
    "iso8859-2",
    "big5",
    "gb18030",
    "mac_roman",
]
STRAY = "stance-eval-stray"  # an error handler: one odd byte is read as Windows-1252, and costs no other character


def _read_stray(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(STRAY, _read_stray)


def encoding_of(sample: bytes) -> str:
    if not (marked := json.detect_encoding(sample)).startswith("utf-8"):
        return marked
    if sample.isascii() or marked == "utf-8-sig":
        return "utf-8-sig"
    text = sample.decode("utf-8", "ignore")
    sound, stray = len(text) - len(text.encode("ascii", "ignore")), len(sample) - len(text.encode())
    return "utf-8-sig" if sound >= stray else "cp1252"


def check_western(sample: bytes, name: str) -> None:
    """Refuse bytes that read better in another code page. A few words prove nothing: "naïve" passes for Czech."""
    import chardet

    lines = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    other = chardet.detect(lines, include_encodings=CODE_PAGES)["encoding"] or "cp1252"
    words = dict.fromkeys(re.findall(rb"[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*", lines[: 2**16]))
    readings = [(word.decode("cp1252", "replace"), word.decode(other, "replace")) for word in words]
    differing = [(ours, theirs) for ours, theirs in readings if ours != theirs]
    if len(differing) >= 5 or len({letter for ours, theirs in differing for letter in {*ours} - {*theirs}}) > 2:
        ours, theirs = max(differing, key=lambda pair: min(len(pair[0]), 12))
        raise StanceEvalError(
            f"{name} is not UTF-8, and its encoding is unclear. Pass {keyword.encoding('cp1252')} if it says "
            f"{ours[:30]!r}, or {keyword.encoding(other)} if it says {theirs[:30]!r}."
        )
