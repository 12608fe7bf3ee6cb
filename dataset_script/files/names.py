"""What a column's name says of it. A name is only evidence: `roles` weighs it with what the column holds."""

from enum import IntEnum

from metric_script.labels import words_of

from .table import squash

ID_NAMES = ("id_str", "tweet_id", "status_id", "post_id", "id")  # as a dump is searched: there "id" may be a float
# Squashed. The first of each is the role's own name.
USUAL = {
    "id": tuple(map(squash, reversed(ID_NAMES))),
    "text": ("text", "fulltext", "tweet", "tweettext", "message", "content", "sentence", "post", "body", "comment"),
    "stance": ("stance", "stancelabel", "label", "labels", "class", "stances"),
    "target": ("target", "claim", "topic"),
    "sentiment": ("sentiment", "sentimentlabel", "sent", "polarity"),
    "split": ("split", "set", "subset", "partition"),
    "fold": ("fold",),
    "group": ("group",),
}
_GOLD = {"gold", "golden", "true", "truth", "actual", "reference", "references", "ref", "expected", "gt", "human"}
_GOLD |= {"annotated", "annotation", "manual", "original", "real", "correct", "ytrue", "goldlabel", "truelabel"}
_OUTPUT = {"answer", "answers", "response", "output", "completion", "generated", "generation", "reply", "model"}


class Fit(IntEnum):
    NONE = 0
    WORD = 1  # topic_str
    DRESSED = 2  # Target 1, data.text
    USUAL = 3
    OWN = 4


def fit(name: str | None, role: str) -> Fit:
    usual, words = USUAL[role], words_of(name or "")
    if (squashed := squash(name or "")) in usual:
        return Fit.OWN if squashed == usual[0] else Fit.USUAL
    if role != "id" and squash((name or "").rpartition(".")[2]).strip("0123456789") in usual:
        return Fit.DRESSED
    if role == "target" and "target" in words and not _GOLD.isdisjoint(words):
        return Fit.USUAL
    return Fit.WORD if any(word in usual for word in words) else Fit.NONE


def says_predicted(name: str | None) -> bool:
    words = words_of(name or "")
    return any(word.startswith(("pred", "ypred", "guess")) or word in ("hat", "yhat", "argmax") for word in words)


def says_output(name: str | None) -> bool:
    """A model's, or just as well an annotator's."""
    return not _OUTPUT.isdisjoint(words_of(name or ""))


def says_gold(name: str | None) -> bool:
    words = words_of(name or "")
    return (not _GOLD.isdisjoint(words) or words == ["y", "test"]) and not says_predicted(name)


def says_other_role(name: str | None) -> bool:
    """Whether it is plainly not a stance."""
    if fit(name, "sentiment") or words_of(name or "")[:1] == ["is"]:
        return not fit(name, "stance") or "stance" not in words_of(name or "")
    if "target" in words_of(name or "") and not fit(name, "stance"):
        return True
    return not says_predicted(name) and any(fit(name, role) >= Fit.DRESSED for role in USUAL if role != "stance")


def is_usual(cell: str) -> bool:
    """Whether a cell is, as a whole, a name that only a header would hold."""
    return squash(cell) in _ALL


def is_suggestive(cell: str) -> bool:
    """Whether a cell reads as a name with a telling word in it."""
    if len(cell) > 60 or ":" in cell or len(words_of(cell)) > 5:
        return False
    return any(fit(cell, role) for role in USUAL) or says_predicted(cell) or says_gold(cell) or says_output(cell)


_ALL = {name for names in USUAL.values() for name in names}
_ALL |= {"gold", "goldlabel", "reference", "references", "ytrue", "prediction", "predictions", "predicted", "pred"}
_ALL |= {"preds", "ypred"}
