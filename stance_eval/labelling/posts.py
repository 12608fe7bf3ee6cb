"""The posts in a user's file: which column has their text, and which their target."""

from dataclasses import dataclass

from dataset_script.advice import keyword
from dataset_script.corpora.placeholders import is_no_tweet
from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.memory import from_rows
from dataset_script.files.names import Fit, fit
from dataset_script.files.stream import Cellmap, Stream, cell_of
from dataset_script.files.table import Column, Table, as_text, squash
from dataset_script.files.tweet_fields import ROW_FORMATS, is_dump, is_read, whole_text
from metric_script.labels import words_of


@dataclass(frozen=True)
class Posts:
    text_column: str | None  # None for a dump of tweets
    target_column: str | None
    target: str
    are_rows: bool = False  # of a text table or a sheet

    @classmethod
    def of(
        cls,
        stream: Stream,
        rows: list[Cellmap],
        columns: list[str],
        text: str | None,
        target: str | None,
        target_column: str | None,
        needs_targets: bool,
    ) -> Posts:
        """By some of the rows, and what the user said."""
        table = from_rows([dict.fromkeys(columns) | row for row in rows], str(stream.path), range(1, len(rows) + 1))
        found = None if text is None and is_dump(columns, rows) else _text_column(table, text)
        if target is not None and target_column:
            raise StanceEvalError(f"Pass {keyword.target} or {keyword.target_column}, not both.")
        named = None
        if target is None:  # beside a model of one target, a topic column is something else
            named = roles.find(
                table, "target", target_column, keyword.target_column, (), Fit.USUAL if needs_targets else Fit.OWN
            )
        posts = cls(found, named.name if named else None, target or "", stream.form in ROW_FORMATS)
        for name in (posts.target_column, *([found] if found else filter(is_read, columns))):
            if name in stream.faults:
                raise StanceEvalError(stream.faults[name])
        return posts

    def texts(self, rows: list[Cellmap]) -> tuple[list[str], int]:
        """And how many of them are known to be cut short."""
        if self.text_column:
            return [as_text(cell_of(row, self.text_column)) for row in rows], 0
        found = [whole_text(row, self.are_rows) for row in rows]
        return ["" if is_no_tweet(text) else text for text, _ in found], sum(not is_whole for _, is_whole in found)

    def targets(self, rows: list[Cellmap]) -> list[str]:
        return [as_text(cell_of(row, self.target_column)) if self.target_column else self.target for row in rows]


def _text_column(table: Table, name: str | None) -> str:
    of_ids = [own for own in table.columns if words_of(own.name or "")[-1:] == ["id"]]
    column = roles.find(table, "text", name, keyword.text_column, of_ids, Fit.WORD)
    if name is None and not any(fit(own.name, "text") >= Fit.USUAL for own in table.columns):
        written = [own for own in table.columns if roles.is_writing(own)] if len(table.columns) > 1 else table.columns
        column = written[0] if len(written) == 1 and column in (None, written[0]) else None if written else column
    if column is None or not column.name:
        raise roles.lacking(table, "text", keyword.text_column)
    if name is None and (rivals := _filling_gaps(table, column)):
        raise StanceEvalError(
            f"{table.name}: {column} is empty on rows where {rivals[0]} has a text. Join them into one column, or "
            f"name one with {keyword.text_column}."
        )
    if roles.holds_lists(column):
        raise StanceEvalError(
            f"{table.name}: {column} holds lists, and not texts. Name another with {keyword.text_column}."
        )
    return column.name


def _filling_gaps(table: Table, column: Column) -> list[Column]:
    """Other columns of texts that stand in for it on some rows, as Reddit's `selftext` does for `body`."""
    gaps = [row for row, cell in enumerate(column.text) if not cell]
    named = (
        own for own in table.columns if fit(own.name, "text") >= Fit.USUAL or squash(own.name or "").endswith("text")
    )
    return [own for own in named if any(own.text[row].count(" ") > 2 for row in gaps)]
