"""List a config's topics, with the size and the stance shares of each."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.export.stored import Stored
from dataset_script.files.outputs import page_output
from dataset_script.topics.saving import load_topics
from metric_script.labels import STANCE

from .results import Result

SIDES = ("against", "neutral", "in favor")


@dataclass(frozen=True)
class Topic:
    id: int | None  # as in `topic_ids`; None for all topics together
    words: list[str]
    rows: int
    shares: dict[str, float]  # of each class, in percent; empty without rows


@dataclass(frozen=True, repr=False)
class TopicList(Result):
    config: str
    classes: list[str]
    overall: Topic
    topics: list[Topic]  # the largest first

    def __repr__(self) -> str:
        return f"<{len(self.topics)} topics of {self.config}>"

    def records(self) -> list[dict[str, object]]:
        return [{"id": own.id, "words": " ".join(own.words), "rows": own.rows, **own.shares} for own in self.topics]

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


def topics(dataset: str | Path, config: str, *, html: str | Path | None = None) -> TopicList:
    """Each training row that is no copy counts for its closest topic. `html` is a file for a page with a chart."""
    stored, page = Stored.open(dataset, config), page_output(html, "topics", "Topics of")
    classes = [name for name in SIDES if name in stored.record["classes"]]

    def topic(number: int | None, words: list[str], counts: Counter[str]) -> Topic:
        shares = {name: 100 * counts[name] / counts.total() for name in classes if counts}
        return Topic(number, words, counts.total(), shares)

    words, stances = _read(stored)
    listed = sorted(
        (topic(number, own, stances[number]) for number, own in enumerate(words)), key=lambda own: -own.rows
    )
    result = TopicList(config, classes, topic(None, [], sum(stances.values(), Counter())), listed)
    if page:
        page.write(lambda path: path.write_text(result.render("html"), encoding="utf-8"))
    return result


def _read(stored: Stored) -> tuple[list[list[str]], dict[int, Counter[str]]]:
    """Each topic's words, and its rows in each class."""
    config = stored.one_config()
    if "topics" not in config["columns"]:
        reason = config["no_topics"] or f"it has no text. Build it with {keyword.tweets}"
        raise StanceEvalError(f"{stored.name} has no topics: {reason}.")
    stored.check(only=config["splits"]["train"]["path"])
    column = "topic_ids" if config["topic_model"] else "topics"
    rows = stored.read(stored.name, "train", [column, "stance", "is_copy"]).to_pydict().values()
    counted = [(own[0], stance) for own, stance, is_copy in zip(*rows, strict=True) if own and not is_copy]
    if config["topic_model"]:
        stored.check(only=config["topic_model"])
        words = load_topics(stored.folder / config["topic_model"]).words
    else:  # as in format 1. The topics are numbered here, in alphabetical order
        number = {name: at for at, name in enumerate(sorted({tuple(name) for name, _ in counted}))}
        words, counted = list(map(list, number)), [(number[tuple(name)], stance) for name, stance in counted]
    stances: dict[int, Counter[str]] = defaultdict(Counter)
    for at, stance in counted:
        stances[at][STANCE.names[stance]] += 1
    return words, stances
