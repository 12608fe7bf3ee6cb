"""The posts in a user's file: which column has their text, and which their target."""

from dataclasses import dataclass

from dataset_script.advice import keyword
from dataset_script.corpora.placeholders import is_placeholder
from dataset_script.errors import StanceEvalError
from dataset_script.files import roles
from dataset_script.files.memory import from_rows
from dataset_script.files.names import Fit, fit
from dataset_script.files.stream import Cellmap, Stream, cell_of
from dataset_script.files.table import Table, as_text
from dataset_script.files.tweet_fields import is_dump, is_read, whole_text


@dataclass(frozen=True)
class Posts:
    text_column: str | None  # None for a dump of tweets
    target_column: str | None
    target: str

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
        posts = cls(found, named.name if named else None, target or "")
        for name in (posts.target_column, *([found] if found else filter(is_read, columns))):
            if name in stream.faults:
                raise StanceEvalError(stream.faults[name])
        return posts

    def texts(self, rows: list[Cellmap]) -> list[str]:
        if self.text_column:
            return [as_text(cell_of(row, self.text_column)) for row in rows]
        texts = (whole_text(row)[0].replace("\\n", "\n") for row in rows)  # twarc-csv escapes line breaks
        return ["" if is_placeholder(text) else text for text in texts]

    def targets(self, rows: list[Cellmap]) -> list[str]:
        return [as_text(cell_of(row, self.target_column)) if self.target_column else self.target for row in rows]


def _text_column(table: Table, name: str | None) -> str:
    column = roles.find(table, "text", name, keyword.text_column, (), Fit.WORD)
    if name is None and not any(fit(own.name, "text") >= Fit.USUAL for own in table.columns):
        written = [own for own in table.columns if roles.is_writing(own)] if len(table.columns) > 1 else table.columns
        column = written[0] if len(written) == 1 and column in (None, written[0]) else None if written else column
    if column is None or not column.name:
        raise roles.lacking(table, "text", keyword.text_column)
    if roles.holds_lists(column):
        raise StanceEvalError(
            f"{table.name}: {column} holds lists, and not texts. Name another with {keyword.text_column}."
        )
    return column.name
