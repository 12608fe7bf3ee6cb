"""Read the verdict in a language model's answer. A class word inside prose is not one.

The thinking is dropped, and then the rules are tried from the surest to the least sure. A rule that finds two verdicts
leaves the answer unread, unless the model corrected itself between them.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .labels import INVALID, Labels
from .phrases import Found, Phrases, is_correction, plain

Parser = Callable[[str], Any]  # from an answer to a label, or to None

ENDS = 3_000  # characters at each end of a long answer, where a verdict is looked for

_THOUGHT = r"(?:think(?:ing)?|reasoning|scratchpad|thought)"
_THINKING = re.compile(rf"[<\[◁]{_THOUGHT}[>\]▷]|<\|begin_of_thought\|>|<\|channel\|>analysis", re.IGNORECASE)
_THINKING_ENDS = re.compile(
    rf"[<\[◁]/{_THOUGHT}[>\]▷]|<\|end_of_thought\|>|\|>final<\|message\|>|assistantfinal|done thinking\.|\[/inst\]",
    re.IGNORECASE,
)
# A base model goes on to make up the next example.
_RUNS_ON = re.compile(r"\b(?:tweet|text|post|sentence|comment|input|q|question|user|human|instruction)(?: \d+)?:")

_phrases = lru_cache(32)(Phrases)


class Verdict(NamedTuple):
    label: int  # or INVALID
    rule: str
    is_number: bool = False  # the class was given by its number


def read_answer(
    answer: object, labels: Labels, mapped: Mapping[str, int] | None = None, parser: Parser | None = None
) -> Verdict:
    """`mapped` gives further lower-case spellings, such as the letters of a multiple choice."""
    if parser and isinstance(answer, str):
        said = parser(answer)
        label = INVALID if said is None else (mapped or {}).get(str(said).lower(), labels.read(said))
        if label == INVALID and said is not None:
            raise ValueError(f"The parser gave {said!r:.60} for {answer!r:.80}. It must give None, {labels.accepted}.")
        return Verdict(label, "your parser", str(said)[-1:].isdigit())
    if not isinstance(answer, str) or (not mapped and labels.read(answer) != INVALID):
        return Verdict(label := labels.read(answer), "no verdict" if label == INVALID else "lone label")

    *thoughts, answer = _THINKING_ENDS.split(answer)
    if thoughts and len(opening := _THINKING.split(thoughts[0])) > 1:  # the verdict may precede its reasons
        answer = f"{opening[0]}\n{answer}"
    if _THINKING.search(answer):
        return Verdict(INVALID, "unfinished thinking")
    if len(answer) > 2 * ENDS:
        answer = f"{answer[:ENDS]} ... {answer[-ENDS:]}"
    spellings = (*labels.spellings.items(), *(mapped or {}).items())
    verdict = _read(answer, labels.task, spellings)
    if mapped and verdict.label != INVALID and any(map(str.isdigit, answer)):
        words = tuple(pair for pair in spellings if not pair[0][-1].isdigit())
        return verdict._replace(is_number=_read(answer, labels.task, words).label == INVALID)
    return verdict


def _read(answer: str, task: str, spellings: tuple[tuple[str, int], ...]) -> Verdict:
    phrases = _phrases(task, spellings)
    if len(letters := phrases.letters(answer.lower())) > 1:
        phrases = _phrases(task, (*spellings, *letters))
    for rule, text, found in _findings(answer, phrases):
        if found:
            (first, _), (last, label) = min(found), max(found)
            if {label} == {other for _, other in found} or is_correction(text[first : last + 20]):
                return Verdict(label, rule)
            return Verdict(INVALID, "several verdicts")
    return Verdict(INVALID, "no verdict")


def _findings(answer: str, phrases: Phrases) -> Iterator[tuple[str, str, Found]]:
    """Each rule's name, the text that it looked at, and what it found."""
    yield "field", answer, phrases.in_fields(answer.lower())
    text = plain(answer.lower())
    yield "lone label", text, phrases.alone(text)
    text = phrases.without_options(text)
    for more in _RUNS_ON.finditer(text):
        before = text[: more.start()].strip("\n -")
        if phrases.alone(before) or phrases.stated(before) or phrases.in_a_sentence(before):
            text = before
            break
    yield "final answer", text, phrases.final(text)
    yield "stated", text, phrases.stated(text)
    yield "highest score", text, phrases.highest(text)
    if not phrases.is_list(text):
        yield "closing label", text, phrases.closing(text)
        yield "marked label", answer, phrases.marked(answer)
        yield "sentence", text, phrases.in_a_sentence(text)
        yield "named class", text, phrases.named(text)


def answer_reader(labels: Labels, parser: Parser | None = None) -> Callable[[Any], int]:
    def read(answer: object) -> int:
        if not isinstance(answer, str | int | float | None):
            raise ValueError(f"An answer must be text, and one is {answer!r:.60}.")
        return read_answer(answer, labels, parser=parser).label

    return read
