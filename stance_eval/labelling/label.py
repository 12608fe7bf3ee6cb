"""Label every row of a file. It is read through first, so that a fault shows before the work and not hours into it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from dataset_script.advice import listed
from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import cache_folder, code_digest, digest, file_digest
from dataset_script.files.formats import identity
from dataset_script.files.header import Wanted
from dataset_script.files.outputs import Output
from dataset_script.files.stream import Cellmap, Stream
from dataset_script.files.tweet_fields import COLUMN_NAMES
from dataset_script.files.vector_cache import cached_vectors, store_path
from dataset_script.progress import bar

from ..results import Result
from .checking import Draw, sample_output
from .model import Model, load_model
from .posts import Posts
from .writing import ROW_WRITERS

SEEN = 1_000  # rows by which the columns' roles are told


@dataclass(repr=False)
class Labelling(Result):
    out: Path
    posts: Posts
    notes: list[str]
    sample: Path | None = None
    rows: int = 0
    blank: int = 0  # rows without a text, and so without a label
    shortened: int = 0  # tweets of which the file holds only the start
    read: int = 0  # texts that the model read. The others were repeats, or done before an interruption
    new_targets: set[str] = field(default_factory=set)  # some that it was not trained on

    def __repr__(self) -> str:
        return f"<Labelling of {self.rows:,} rows, in {self.out}>"

    def records(self) -> list[dict[str, object]]:
        return [{"rows": self.rows, "blank": self.blank, "read": self.read}]


def label(
    file: str | Path,
    *,
    model: str | Path | Model,
    out: str | Path,
    target: str | None = None,
    text_column: str | None = None,
    target_column: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    sheets: str | Sequence[str] = (),
    encoding: str | None = None,
    sources: str | Path | None = None,
) -> Labelling:
    """Write the file's rows to `out` with the model's columns. The same call resumes an interrupted one.

    `sample` also draws so many rows, by the `seed`, for a person to check.
    """
    if not isinstance(file, str | Path):
        raise StanceEvalError("label reads a file. For texts in memory, call load_model(...).predict(texts).")
    model = model if isinstance(model, Model) else load_model(model, sources=sources)
    names = [*filter(None, [text_column, target_column]), *COLUMN_NAMES]
    stream = Stream(Path(file).expanduser(), Wanted(names, encoding, listed(sheets), answers=True, exact_text=True))
    if (ending := (path := Path(out).expanduser()).suffix.lower()) not in ROW_WRITERS:
        raise StanceEvalError(f"{out} must end in one of {', '.join(ROW_WRITERS)}.")
    output = Output(path, "as label wrote it", lambda old: _receipt(old).exists())
    for_sample, draw = (None, None) if sample is None else (sample_output(path, sample), Draw(sample, seed))
    total, columns, seen = _survey(stream)
    output.check_apart([identity(stream.path)])
    posts = Posts.of(stream, seen, columns, text_column, target, target_column, not model.preparation.has_one_target)
    kept, result = _kept_names(columns, model.columns), Labelling(path, posts, list(stream.notes))
    result.notes += [f"its own {old!r} is now {new!r}" for old, new in kept.items() if old != new]
    _check_targets(stream, posts, model, result)
    store = "labels-" + digest(model.checksum, path.resolve(), code_digest(Path(__file__).parent))

    def answer(pairs: list[str]) -> Iterator[tuple[range, np.ndarray]]:
        targets, _, texts = zip(*(own.partition("\0") for own in pairs), strict=True)
        result.read += sum(map(bool, texts))
        yield range(len(pairs)), model.answers(list(texts), list(targets))

    def labelled() -> Iterator[list[Cellmap]]:
        with bar("Labelling", total, " rows") as progress:
            for rows in stream.chunks():
                (texts, shortened), targets = posts.texts(rows), posts.targets(rows)
                result.shortened += shortened
                pairs = [f"{target}\0{text}" for target, text in zip(targets, texts, strict=True)]
                made = model.as_columns(answers := cached_vectors(store, pairs, np.float32, answer, doing=""))
                for at in np.flatnonzero(~np.isnan(answers[:, 0])).tolist() if draw else ():
                    draw.offer(result.rows + at + 1, texts[at], model.preparation.target(targets[at]))  # type: ignore[union-attr]
                result.rows, result.blank = result.rows + len(rows), result.blank + made["stance"].count(None)
                yield [
                    {kept[name]: cell for name, cell in row.items()} | dict(zip(made, cells, strict=True))
                    for row, cells in zip(rows, zip(*made.values(), strict=True), strict=True)
                ]
                progress.update(len(rows))

    types = {kept[own.name]: own.type for own in stream.schema or ()} | dict.fromkeys(model.columns[2:], "float64")
    output.clear_drafts()
    output.write(lambda draft: ROW_WRITERS[ending](draft, [*kept.values(), *model.columns], labelled(), types))
    _receipt(path).touch()
    result.notes += ["the model gives no sentiment"] * (not model.record["has_sentiment"])
    if for_sample and draw:
        for_sample.write(partial(draw.write, total))
        result.sample = for_sample.path
    store_path(store).unlink(missing_ok=True)
    return result


def _survey(stream: Stream) -> tuple[int, list[str], list[Cellmap]]:
    """How many rows there are, all their columns, and a few rows from all over."""
    total, columns, seen, pick = 0, dict[str, None](), list[Cellmap](), random.Random(0)
    with bar(f"Reading {stream.path.name}", None, " rows") as progress:
        for rows in stream.chunks():
            total += len(rows)
            for names in dict.fromkeys(map(tuple, rows)):
                columns |= dict.fromkeys(names)
            new = pick.sample(rows, min(len(rows), -(-SEEN * len(rows) // total)))
            seen = [*pick.sample(seen, min(len(seen), SEEN - len(new))), *new]
            progress.update(len(rows))
    if not total:
        raise StanceEvalError(f"{stream.path} has no rows.")
    return total, list(columns), seen


def _check_targets(stream: Stream, posts: Posts, model: Model, result: Labelling) -> None:
    known, number = model.preparation.targets, 0

    @lru_cache(1_000)
    def check(target: str) -> None:
        if (spelled := model.preparation.target(target)) not in (known or [spelled]) and len(result.new_targets) < 5:
            result.new_targets.add(spelled)

    if not posts.target_column:
        return check(posts.target)
    for rows in stream.chunks():
        for text, target in zip(posts.texts(rows)[0], posts.targets(rows), strict=True):
            number += 1
            try:
                if text:
                    check(target)
            except StanceEvalError as error:
                raise StanceEvalError(
                    f"{stream.path}, row {number:,}: {error} That overrules the column {posts.target_column!r}."
                ) from None
    return None


def _kept_names(names: Iterable[str], made: list[str]) -> dict[str, str]:
    """What the input's columns are called beside the model's: its own `stance` becomes `source_stance`."""
    kept = {name: name for name in names}
    for name in (name for name in kept if name.lower() in made):
        while kept[name] == name or kept[name] in kept:
            kept[name] = f"source_{kept[name]}"
    return kept


def _receipt(path: Path) -> Path:
    """It exists if `label` wrote that very content. A file that was edited since is the user's own work."""
    return cache_folder("labelled") / file_digest(path)
