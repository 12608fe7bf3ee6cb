"""A config's topics, as a table and as a page."""

from ..topic_list import TopicList
from .text import Block, Listing


def blocks_of(listed: TopicList) -> list[Block]:
    rows = [
        [
            "all" if topic.id is None else str(topic.id),
            f"{topic.rows:,}",
            *(f"{topic.shares[name]:.1f}" if topic.rows else "" for name in listed.classes),
            " ".join(topic.words),
        ]
        for topic in (listed.overall, *listed.topics)
    ]
    header = ["Topic", "Rows", *(f"% {name}" for name in listed.classes), "Words"]
    return [_scope(listed), Listing(header, rows, "r" * (len(header) - 1) + "l")]


def page_of(listed: TopicList) -> str:
    from .page import page

    def lean(shares: dict[str, float]) -> float:
        return shares.get("against", 0) - shares.get("in favor", 0)

    by_lean = sorted((topic for topic in listed.topics if topic.rows), key=lambda topic: -lean(topic.shares))
    empty = [topic for topic in listed.topics if not topic.rows]
    return page("topics", listed=listed, topics=[listed.overall, *by_lean, *empty], scope=_scope(listed))


def _scope(listed: TopicList) -> str:
    return (
        f"{listed.config} has {len(listed.topics):,} topics. Each of its {listed.overall.rows:,} training rows with "
        "text counts once, for its closest topic. Oversampled copies and held-out rows do not count."
    )
