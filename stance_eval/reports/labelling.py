"""A labelling's summary. It counts no classes, as such counts would be taken for shares."""

from ..labelling.label import Labelling
from .text import Block


def blocks_of(labelling: Labelling) -> list[Block]:
    posts, blank = labelling.posts, labelling.blank
    read = [f"Text from {posts.text_column!r}" if posts.text_column else "Each tweet's whole text"]
    read += [f"target from {posts.target_column!r}"] * bool(posts.target_column) + [f"target {posts.target!r}"] * bool(
        posts.target
    )
    blocks: list[Block] = [
        f"Wrote {labelling.rows:,} rows to {labelling.out}; the model read {labelling.read:,} texts."
        + f" {blank:,} have no words, and so no label." * bool(blank)
        + f" Of {labelling.shortened:,} tweets the file holds only a shortened text." * bool(labelling.shortened),
        f"{'; '.join([*read, *labelling.notes])}.",
    ]
    if labelling.new_targets:
        names = ", ".join(map(repr, sorted(labelling.new_targets)))
        blocks.append(f"The model was not trained on {names}, so its card's scores may not hold.")
    if labelling.sample:
        return [
            *blocks,
            f"Fill in the stance column of {labelling.sample} from the top, and pass it to `stance-eval shares`.",
        ]
    return [*blocks, "A count of these labels is a biased share. For a valid one, draw a sample to check."]
