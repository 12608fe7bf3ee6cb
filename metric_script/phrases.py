"""The ways in which an English answer gives its verdict, as patterns over its plain, lower-case text."""

import re
from collections.abc import Callable, Iterator

from .labels import AGAINST, FAVOR, INVALID, NEUTRAL

Found = list[tuple[int, int]]  # each verdict's place and class

_MARKUP: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(?s)(?<=\w)\W{0,3}(?:<[|｜](?:end|im_end|eot)|</s>).*", ""),
    (r"\\n", "\n"),
    (r"~~[^~\n]{1,40}~~|\\text\w*|```[a-z]*\n|<\|\w+\|>|</?(?:pad|s|b|i|em|strong|p)>|\[(?:yes|no)\]", " "),
    (r"\\boxed\W*([^{}]{1,40})", r"\nfinal answer: \1\n"),
    (r"<(\w{2,20})>(?=[^<]*\w)|\[(answer|stance|label|reason\w*)\]|\[\[ ## (\w+) ## \]\]", r"\n\1\2\3: "),
    (r"</\w+>|<br>|\[/\w+\]|\n#{2,}", "\n"),
    (r"[(\[]x[)\]]", " answer: "),  # a ticked box
    (r"→|->|=>|⇒|：|=", ":"),
    (r"#[a-z]\w+|\b(?:dr|mrs?|ms|vs|sen|gov|u\.s|e\.g|i\.e)\.", " "),
    (r'["“][^"“”\n]{1,200}["”]', lambda quoted: quoted[0] if quoted[0].count(" ") < 2 else " quotation "),
    (r"(?<!\w)['‘’]|['‘’](?!\w)|[^\w\s.,:;!?()/|%'’–—-]|_", " "),
    (r"[^\S\n]+", " "),
    (r" ?\n\s*", "\n"),
]
_STANCE_WORDS = dict.fromkeys(("for", "favors", "favours", "favoring", "favorable", "supportive", "in support"), FAVOR)
_STANCE_WORDS |= dict.fromkeys(("opposed", "opposing", "opposition", "unfavorable"), AGAINST)
_NAMES = {"favor", "favour", "in favor", "in favour", "against", "neutral", "none", "positive", "negative"}
_POLES = {"positive": FAVOR, "negative": AGAINST}  # only as in "takes a negative stance"

_HEADING = (
    r"(?:answer|label|verdict|classification|class|category|prediction|conclusion|decision|result|output|response"
    r"|choice|option|selected|guess|judge?ment|position|attitude|overall)"
)
_ABOUT = r"(?: (?:of|in|on|for|to|towards?|with|regarding|expressed|here|that)\b[^.\n:?]{0,90}?| ?\([^)\n]{0,40}\))?"
_HEDGE = (
    r"(?:(?:\w+ly|most|more|very|quite|still|also|therefore|thus|indeed|somewhat|best|overall|leaning|one of),? ){0,3}"
)
_IS = (
    r"(?:is|are|['’]s|['’]re|remains|seems|appears|leans|(?:reads|comes across) as|argues|(?:is|are) arguing|comes down"
    r"|(?:would|should|must|will|appears to|seems to|is likely to) (?:\w+ly )?be)"
)
_SO = r"(?:so|thus|hence|therefore|overall|in (?:summary|conclusion|short))"
_TEXT = r"(?:tweet|text|post|comment|statement|sentence|passage|review|essay|article)"
_SPEAKER = rf"(?:author|writer|speaker|user|commenter|poster|tweeter|person|{_TEXT})"
_SUBJECT = (
    rf"(?:(?:the|this) (?:\w+ )?{_SPEAKER}(?: quotation| (?:of|who wrote) (?:the|this) \w+|, [^,.]{{1,40}},)?"
    r"|it|they|this|he|she)"
)
_SIDED = r"(?P<label>in favou?r|in support|against|neutral|opposed|supportive)(?![\w-])"  # may take an object
_GOES_ON = r"(?:because|since|as|with|towards?|regarding|based|due|given|here|rather|category|class|label)\b"
# "A" and "for" are also plain words.
_ENDED = rf"(?= ?(?:$|[\n.,;:!()|–—]|- |[^\x00-\u024f])|(?<!\b\w)(?<!\bfor) {_GOES_ON})"

_DOUBT = re.compile(
    r"\b(?:if|whether|unless|could|might|may|not|no|neither|nor|never|cannot|for example|which case|first|initial\w*"
    r"|(?<!no )doubt|hardly|wrong to|unclear|unlikely|wonder|rule out|word|phrase|term|far from|than)\b|n['’]t"
)
_CONTRAST = re.compile(r"\b(?:but|however|yet|though|while|over|instead|than|not|no|nor|or|who|those|people|my|our)\b")
_CONCLUDES = re.compile(
    rf"\b{_SO}\b|^(?:since|based on|conclusion|(?:al)?though|despite|it is)|actually|which means|stance"
)
# What, just before a class word, shows that it is not said of the stance.
_IDIOM = re.compile(
    r"(?:\b(?:your|their|his|her|my|our|out of|do \w+ a|remain|stay|keep \w+|carbon|gender|between|either"
    r"|only|for|anything but)"
    r"|\b(?:tone|sentiment|language|wording|words?|evidence|arguments?|case|some|others|people|one)\b[^.,;\n]{0,30}"
    r"(?<!this one is)(?<!this one)(?<!this one's)|\b(?:seem|appear|look|sound)) $"
)
_UNFINISHED = re.compile(r"\b(?:however|but|yet|unless|or|depending)\b|\?")
_TURN = re.compile(r"\b(?:however|but|target is)\b")
_CORRECTION = re.compile(
    r"\b(?:wait|actually|correct(?:ion|ed)|reconsider|on (?:reflection|second)|scratch that|revise|i mean)"
)


def plain(text: str) -> str:
    """Without markup, and without what it quotes."""
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def is_correction(text: str) -> bool:
    return bool(_CORRECTION.search(text))


class Phrases:
    """The patterns for one task's spellings. Each has the class's word as its group `label`."""

    def __init__(self, task: str, spellings: tuple[tuple[str, int], ...]) -> None:
        self.task, self.classes = task, (_STANCE_WORDS if task == "stance" else {}) | dict(spellings)
        longest_first = sorted(self.classes, key=len, reverse=True)
        self.word = f"(?:{'|'.join(map(_spelled, longest_first))})"
        self.label = rf"(?:\(?[a-e1-3] ?[).:-] ?)?\(?(?P<label>{self.word})(?![\w'’]|-\w)"  # as in "B) Against"
        self.closed, self.heading = self.label + _ENDED, rf"(?:{task}s?|{_HEADING})"
        label, closed, heading = self.label, self.closed, self.heading
        cues = (
            rf"\b{heading}{_ABOUT} ?(?::|\n|[–—-] )[ :\n]*{_HEDGE}(?:\w+ (?=\())?{closed}",
            rf"\b{heading} {label}\.?$",
            rf"\b{heading}{_ABOUT},? {_HEDGE}{_IS}[ :\n]+{_HEDGE}(?:an? )?{closed}",
            rf"\b{task}{_ABOUT},? ?{_HEDGE}(?:{_IS}:?|:) {_HEDGE}{_SIDED}(?!:)",
            rf"\b(?:classif|categori[sz]|label|class\b|describ|consider|mark|interpret|revis|chang)\w*"
            rf"(?:[^.\n?]{{0,60}}? (?:as|under|to)| it| this| the \w+)?[ :\n]+(?:being )?{_HEDGE}{closed}",
            rf"\b(?:classif|categori[sz]|label|interpret)\w*[^.\n?]{{0,60}}? as (?:being )?{_SIDED}",
            rf"\b(?:(?:i|we)(?:['’]\w+| would| will)? (?:have to )?(?:say|go with|choose|pick|select|answer|lean)"
            rf"|(?:going|defaulting) (?:with|to)|mak(?:es|ing) (?:it|this)|answer of|leaves|(?:fits best|fit) is)"
            rf"[ :]+(?:it['’]s |option )?{closed}",
            rf"\b(?:has|have|takes|holds|(?:express|show|indicat|convey|reflect|suggest|present)\w+) "
            rf"an? (?:\w+ )?{label} (?:{task}|position|viewpoint|attitude)",
            rf"\b(?:has|takes|holds|expresses|shows|indicates|conveys) an? "
            rf"(?:\w+ )?(?P<label>positive|negative) {task}",
            rf"\b(?:in|into|under) the {label} (?:category|class|camp)",
            rf"\b{label} (?:{_IS} (?:the (?:most |best |right |closest |appropriate |correct )|correct\b)"
            r"|best (?:describes|fits)|fits best)",
        )
        self.cues = list(map(re.compile, cues))

    def _class(self, word: str) -> int:
        return self.classes.get(re.sub("(?<=.)[_-]", " ", word), self.classes.get(word, _POLES.get(word, INVALID)))

    def _find(self, pattern: str, text: str) -> Found:
        return [(found.start(), self._class(found["label"])) for found in re.finditer(pattern, text)]

    def _named(self, text: str) -> set[int]:
        return {label for _, label in self._find(rf"(?<![\w-])(?!(?:for|a) \w)(?P<label>{self.word})(?![\w-])", text)}

    def letters(self, text: str) -> list[tuple[str, int]]:
        """What each letter stands for, where the answer repeats the choices."""
        choices = re.findall(rf"(?m)^\W{{0,9}}([a-e])[).:] ?({self.word})\W{{0,9}}$", text)
        return [(letter, self._class(word)) for letter, word in choices]

    def in_fields(self, text: str) -> Found:
        """In JSON, whole or not, or in an XML attribute. A field named after the task comes first."""
        value = rf"(?:\\?[\"']\s*:\s*\[?|=)\\?[\"'](?P<label>{self.word})\.?\\?[\"']"
        named = self._find(rf"\b\w{{0,20}}{self.task}\w{{0,20}}{value}", text)
        return named or self._find(rf"\b(?:\w{{1,20}}_)?{_HEADING}{value}", text)

    def alone(self, text: str) -> Found:
        return self._find(
            rf"^\W*(?:(?:assistant|a|option|well|ok|okay|sure)\b\W+)?{_HEDGE}{self.label}(?:\W+(?P=label))*\W*$", text
        )

    def without_options(self, text: str) -> str:
        """With each run of several classes, as in "favor, against or none", put out of sight."""
        text = re.sub(r"^neither favou?r nor against\b|\bnone[ /]neutral\b|\bneutral[ /]none\b", "neutral", text)
        run = rf"\b{self.word}(?: of)?(?: ?(?:,? ?(?:or|and)\b|[,/|]) ?{self.word}\b){{1,4}}"
        text = re.sub(rf"-?\d \(({self.word})\)", r"\1", text)
        classes = rf"\b(?P<label>{self.word})\b"
        return re.sub(run, lambda r: "options" if len({c for _, c in self._find(classes, r[0])}) > 1 else r[0], text)

    def final(self, text: str) -> Found:
        cue = rf"\b(?:(?:final|overall) {self.heading}(?: {_IS})?|{_SO},? (?:the|my) answer is)[ :\n-]*"
        last_line = self._find(rf"(?:\n[\W\d]{{0,9}})answer:[ \n]*{self.label}\W*$", text)
        return self._find(rf"{cue}{_HEDGE}{self.closed}", text)[-1:] or (
            [] if self.opening(text) or text.count("answer:") > 1 else last_line
        )

    def stated(self, text: str) -> Found:
        """After a cue such as "Stance:" or "so the answer is", or as the answer's first word."""
        cues, is_list = [cue for pattern in self.cues for cue in _asserted(pattern, text)], self.is_list(text)
        found = [
            (cue.start(), self._class(cue["label"]))
            for cue in cues
            if not (is_list and text.startswith(":", cue.end()))
        ]
        found += [] if is_list else self.opening(text)
        return found + self.closing(text) if found and is_correction(text[max(found)[0] :]) else found

    def opening(self, text: str) -> Found:
        return self._find(rf"^\W*(?:yes \(?|no \(|option |assistant:? )?{_HEDGE}{self.closed}", text)

    def is_list(self, text: str) -> bool:
        """Whether the answer goes through the classes, with a line or a score for each or with nothing else."""
        lines = {label for _, label in self._find(rf"(?m)^\W{{0,9}}(?!support){self.label} ?(?:[:(-]|$)", text)}
        bare = len(re.findall(r"\w\w+", re.sub(rf"\b{self.word}\b", "", text))) < 2
        classes = {label for _, label in self._find(rf"\b(?P<label>{self.word})\b", text)} if bare else lines
        return len(classes) > 1 or bool(self.highest(text))

    def highest(self, text: str) -> Found:
        ticks = {"true": "1", "yes": "1", "false": "0", "no": "0"}
        given = re.findall(rf"\b({self.word})\)? ?[:(] ?(\d*\.?\d+|true|false|yes|no)\b(?! ?[a-z]|/|\. \w+:)", text)
        scores = {self._class(word): float(ticks.get(score, score)) for word, score in given}
        return [(0, label) for label, score in scores.items() if len(scores) > 1 and score == max(scores.values())]

    def closing(self, text: str) -> Found:
        """A label that stands by itself, at the end or on a line."""
        lead = rf"(?:[.!?\n|(]|,(?! )|(?<!sentiment)(?<!tone):(?! ?none)|wait,|(?<=\d):|\b{_SO}[,:]?)"
        return self._find(rf"{lead}\W{{0,9}}{_HEDGE}{self.label}\W*(?:corrected\W*)?$", text[-200:])[:1] or self._find(
            rf"(?m)^\W{{0,9}}{self.label}\W{{0,9}}$", text
        )

    def named(self, text: str) -> Found:
        """Class words that end their clause, and so are used as names, where prose would give them an object."""
        name = r"(?P<label>favou?r|against|neutral|(?:(?<=\bas )|(?<=\bis ))none)"
        ends = r"(?= ?(?:[\n.,;:!()|–—]|- |$)| (?:because|since|as|and|to me|here|stance|label|category)\b)"
        mentions = _asserted(re.compile(rf"(?<![\w-]){name}{ends}"), text) if self.task == "stance" else ()
        found = [
            (m.start(), self._class(m["label"]))
            for m in mentions
            if not _IDIOM.search(text[max(0, m.start() - 80) : m.start()])
        ]
        return found if len({label for _, label in found}) == 1 and not _UNFINISHED.search(text[found[-1][0] :]) else []

    def marked(self, answer: str) -> Found:
        """The one class that a finished answer sets in bold, in quotes or in capitals."""
        marks = re.finditer(rf"(?i)([*\"'“‘`\[(]*)\b(?P<label>{self.word})\b(\.?[*\"'”’`\])]*)", answer)
        found = [
            mark
            for mark in marks
            if mark["label"].lower() in _NAMES and ((mark[1] and mark[3].strip(".")) or mark["label"].isupper())
        ]
        classes = {self._class(mark["label"].lower()) for mark in found}
        sure = len(classes) == 1 and all(_is_asserted(answer.lower(), mark) for mark in found)
        sure = sure and "options" not in self.without_options(plain(answer.lower()))
        finished = re.search(r"[.!\"'”*)\]]\s*$", answer) and not re.search(r'"[^"]*\b[A-Z]{2,} [A-Z]{2,}', answer)
        return [(0, classes.pop())] if sure and finished and not answer.isupper() else []

    def in_a_sentence(self, text: str) -> Found:
        """A plain statement of the stance: the answer's conclusion, or an opening that the rest does not dispute."""
        if self.task != "stance":
            return []
        sentences = re.split(r"(?<=[.!?])\s+|\n", text)
        forms = (
            rf"\b{_SUBJECT} ?{_HEDGE}(?:{_IS}|is [^.,]{{1,40}} and is) {_HEDGE}(?:an? )?{_SIDED}",
            rf"^{_SUBJECT} is {_HEDGE}(?P<label>for) ",
            rf"\b{_SUBJECT} {_HEDGE}(?:(?:express|indicat|show)e?s (?:\w+ )?)?"
            r"(?P<label>supports|opposes|favou?rs|(?:dis)?agrees|support(?= for)|opposition(?= to))\b",
            rf"(?:^(?:yes \(|no \()?|\b(?:and therefore|an? (?:\w+ )?stance|but rather) ){_SIDED}",
        )
        for at in (len(sentences) - 1, 0):
            sentence, is_last = sentences[at], at == len(sentences) - 1
            for found in (found for form in forms for found in _asserted(re.compile(form), sentence)):
                label = self._class(found["label"])
                rest = re.split(r" (?:because|since|as|by|even though|although) ", sentence[found.end() :])[0]
                if _CONTRAST.search(rest) or sentence.endswith("?") or self._named(rest) - {label}:
                    continue
                concludes = _CONCLUDES.search(sentence[: found.end()])
                # The author may be for or against something else, so there the rest of the answer has to agree.
                of_the_text = re.match(rf"(?:the|this) (?:\w+ )?{_TEXT}", found[0]) and found["label"][-1] != "s"
                undisputed = self._named(text) <= {label} and found["label"][-1] != "s"
                opens = at == 0 and (
                    is_last or undisputed or (of_the_text and not _TURN.search(text)) or label == NEUTRAL
                )
                if (is_last and concludes) or not rest.strip(" .") or opens:
                    return [(0, label)]
        no_side = (
            rf"\b{_SUBJECT} (?:(?:does not|doesn['’]t) (?:\w+ly )?(?:express|take|show|state|convey) (?:an?|any)"
            rf"|(?:takes|expresses|has|shows) no) (?:\w+ )?(?:stance|position)\b(?![^.]*\bbut\b)"
            r"|\b(?:no stance is|there is(?: no|n['’]t any) (?:\w+ )?stance)\b(?![^.]*\bbut\b)"
            r"|(?:^|\bis )neither (?:for|in favou?r(?: of)?|against) nor (?:for|in favou?r|against)"
        )
        at_first = re.search(no_side, sentences[0]) and not _TURN.search(text)
        return [(0, NEUTRAL)] if at_first or re.search(no_side, sentences[-1]) else []


def _spelled(word: str) -> str:
    if word[-1].isdigit():  # 1 is not in -1 or in 1.5
        return rf"(?<![-+.\d]){re.escape(word)}(?![.,]?\d)"
    return re.escape(word).replace(r"\ ", "[ _-]")


def _asserted(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches, overlapping ones too, that are not supposed, asked or denied."""
    start = 0
    while found := pattern.search(text, start):
        start = found.start() + 1
        if _is_asserted(text, found):
            yield found


def _is_asserted(text: str, found: re.Match[str]) -> bool:
    lead = re.split(r"[.!?\n]", text[max(0, found.start() - 200) : found.start()])[-1]
    clause = re.split(rf"[,;:]|\b(?:but|and|{_SO})\b", lead)[-1] + text[found.start() : found.start("label")]
    supposed = re.search(r"\bif\b(?! i (?:had|have|must))|\bfor example\b", re.split(r"\bbut\b|, so\b", lead)[-1])
    return not supposed and not _DOUBT.search(clause)
