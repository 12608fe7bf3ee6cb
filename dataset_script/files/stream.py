"""Read a file of any format a few thousand rows at a time, with every cell as the file has it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import batched, chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..advice import keyword
from ..errors import StanceEvalError
from .delimited import open_delimited
from .formats import delimited_table, is_one_row, layout_notes, read_table
from .header import Wanted
from .json_values import Broken, json_values
from .memory import from_mapping
from .opening import format_of, open_bytes
from .table import Table
from .tweet_fields import is_dump, tweets_of_page

if TYPE_CHECKING:
    import pyarrow as pa

CHUNK = 4_000

Cellmap = dict[str, Any]  # one row, by its columns' names


@dataclass
class Stream:
    path: Path
    wanted: Wanted
    # Learnt while it is read:
    form: str = ""
    notes: tuple[str, ...] = ()
    faults: dict[str, str] = field(default_factory=dict)  # why a column cannot be used
    schema: "pa.Schema | None" = None  # of a Parquet file

    def chunks(self) -> Iterator[list[Cellmap]]:
        with open_bytes(self.path) as file:
            readers = {"delimited": self._delimited, "json": self._json, "parquet": self._parquet}
            self.form = format_of(file, str(self.path))
            try:
                yield from map(list, batched(readers.get(self.form, self._whole)(file), CHUNK, strict=False))
            except UnicodeError as error:
                raise StanceEvalError(
                    f"Cannot read {self.path} as text ({error}). Name its encoding in {keyword.encoding}."
                ) from None

    def _delimited(self, file: IO[bytes]) -> Iterator[Cellmap]:
        layout, line = open_delimited(file, str(self.path), self.wanted), -1
        width = 0
        self.notes = layout_notes(layout)
        while line < (line := layout.rows.line_num):
            table = delimited_table(str(self.path), layout, keep_blank=True, most=CHUNK, width=width)
            width = int(len(table.columns) == 1 and not table.columns[0].position)
            yield from self._rows(table)

    def _whole(self, file: IO[bytes]) -> Iterator[Cellmap]:
        """A workbook cannot be read in parts."""
        table = read_table(self.path, self.wanted)
        self.notes = table.notes
        return self._rows(table)

    def _rows(self, table: Table) -> Iterator[Cellmap]:
        names, seen = [], Counter[str]()
        for column in table.columns:
            seen[name := column.name or f"column {column.position + 1}"] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
            self.faults |= {names[-1]: column.fault} if column.fault else {}
        cells = (own.values if isinstance(own.values, list) else own.text for own in table.columns)
        return (dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True))

    def _json(self, file: IO[bytes]) -> Iterator[Cellmap]:
        unit, values = json_values(file, str(self.path), self.wanted.encoding)
        if isinstance(content := whole_table(values, str(self.path)), Table):
            yield from self._rows(content)
            return
        for place, value in content:
            if isinstance(value, Broken):
                raise StanceEvalError(f"{self.path}, {unit} {place}: not valid JSON ({value.reason}).")
            if isinstance(value, list):
                yield {f"column {at}": cell for at, cell in enumerate(value, 1)}
            elif not isinstance(value, dict):
                yield {"column 1": value}
            elif (tweets := tweets_of_page(value)) is not None:
                yield from tweets
            else:
                yield value

    def _parquet(self, file: IO[bytes]) -> Iterator[Cellmap]:
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            parquet = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            self.schema = parquet.schema_arrow
            for batch in parquet.iter_batches(CHUNK, use_threads=False):
                yield from batch.to_pylist()
        except pa.ArrowException as error:
            raise StanceEvalError(f"Cannot read {self.path} as Parquet: {error}") from None


def whole_table(values: Iterator[tuple[int, Any]], name: str) -> Table | Iterator[tuple[int, Any]]:
    """The table, if a file's JSON is one object that holds all the rows, as pandas writes. Otherwise its values."""
    seen = list(islice(values, 1))
    match seen:
        case [(_, dict(only))] if not is_one_row(only) and tweets_of_page(only) is None and not is_dump((), [only]):
            seen += islice(values, 1)
            if len(seen) == 1 and only.keys() != {"errors"}:
                return from_mapping(only, name)
    return chain(seen, values)


def cell_of(row: Cellmap, name: str) -> Any:
    """`user.name` may be a column, or a field of one."""
    if name in row:
        return row[name]
    outer, _, inner = name.partition(".")
    return cell_of(row[outer], inner) if isinstance(row.get(outer), dict) else None
