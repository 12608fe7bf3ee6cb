"""Read CSV, TSV, JSON, JSON Lines, Parquet, xlsx, a DataFrame or a Dataset as a `Table`."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import IO, Any

from ..errors import StanceEvalError
from .delimited import TOP, find_header, open_delimited
from .files import count_lines, format_of, open_bytes
from .json_values import Broken, json_values
from .limits import BYTES, CELLS, ROWS
from .table import Table, as_cells, as_text, squash

LARGE = 2**21  # bytes from which Arrow's reader repays its import


def read_table(source: Any, known: Iterable[str], encoding: str | None = None) -> Table:
    """Read a path, a DataFrame or a Dataset. `known` holds column names by which to recognise the header."""
    if not isinstance(source, str | Path):
        return _from_memory(source)
    name, names = str(source), {squash(column) for column in known} - {""}
    with open_bytes(Path(source)) as file:
        if file.seek(BYTES.most) and file.read(1):
            raise BYTES.refusal(name)
        file.seek(0)
        try:
            match format_of(file):
                case "parquet":
                    table = _from_parquet(file, name)
                case "workbook":
                    table = _from_workbook(file, name, names)
                case "json":
                    table = _from_json(file, name)
                case "delimited":
                    table = _from_delimited(file, name, names, encoding)
        except UnicodeError as error:
            raise StanceEvalError(f"Cannot read {name} as text ({error}). If it is text, pass --encoding.") from None
    if not len(table):
        raise StanceEvalError(f"{name} has no rows.")
    return table


def _from_delimited(file: IO[bytes], name: str, known: set[str], encoding: str | None) -> Table:
    lines = count_lines(file)
    layout = header, above, _, rows = open_delimited(file, name, known, encoding)
    width = len(header) if header else 0
    ROWS.check(lines - above, name)
    CELLS.check((lines - above) * width, name)
    if len(data := file.read()) >= LARGE:
        from .large import regular_columns

        if packed := regular_columns(data, layout):
            places = range(above + 1, above + 1 + len(packed[0]))
            return Table(name, header, width, lambda at: packed[at].to_pylist(), places, "line", packed)
    file.seek(0)
    flat: list[Any] = []  # one list for all cells: a million small ones would keep the garbage collector busy
    ends: list[int] = []
    try:
        for row in rows:
            if len(row) != width or not width:
                if not any(map(str.strip, row)):
                    continue
                if not width:
                    CELLS.check(lines * (width := len(row)), name)
                if any(map(str.strip, row[width:])):
                    raise StanceEvalError(
                        f"{name}, line {rows.line_num}: found {len(row)} cells where the first row has {width}. "
                        f"A text that holds {rows.dialect.delimiter!r} needs double quotes around it."
                    )
                row = (row + [None] * width)[:width]
            flat += row
            ends.append(rows.line_num)
    except csv.Error as error:
        after = f" (the last whole row ends on line {ends[-1]})" if ends else ""
        raise StanceEvalError(
            f"{name}, line {rows.line_num}: a stray quote or too long a cell{after}: {error}."
        ) from None
    return _from_flat(name, header, width, flat, ends, "line")


def _from_flat(name: str, header: list[str] | None, width: int, flat: list[Any], places: list[int], unit: str) -> Table:
    """A table without its empty rows, nor the headers that joining files leaves in the middle."""
    suspects = {"", *(header or [])[:1]}
    if flat and not suspects.isdisjoint(map(str.strip, flat[::width])):
        rows = ([(cell or "").strip() for cell in flat[at : at + width]] for at in range(0, len(flat), width))
        keep = [any(row) and row != header for row in rows]
        return Table(
            name, header, width, lambda at: [*compress(flat[at::width], keep)], [*compress(places, keep)], unit
        )
    return Table(name, header, width, lambda at: flat[at::width], places, unit)


def _from_workbook(file: IO[bytes], name: str, known: set[str]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(file):  # the old xls is not one
            BYTES.check(sum(member.file_size for member in zipfile.ZipFile(file).infolist()), name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise StanceEvalError(f"Cannot read {name} as a workbook: {error}. If it is a zip file, unpack it.") from None
    filled = {
        title: [[as_text(cell).strip() for cell in row] for row in rows] for title, rows in sheets.items() if rows
    }
    fits = {title: find_header(rows[:TOP], known) for title, rows in filled.items()}
    if not fits:
        raise StanceEvalError(f"{name} has no rows.")
    most = max(names_known for (names_known, _), _ in fits.values())
    title, *others = (title for title, ((names_known, _), _) in fits.items() if names_known == most)
    if others:
        raise StanceEvalError(f"{name}: the sheets {[title, *others]} could each be the data. Save one on its own.")
    rows, start = filled[title], fits[title][1] + 1 if most else 0
    flat = [cell for row in rows[start:] for cell in row]
    places = list(range(start + 1, len(rows) + 1))
    return _from_flat(name, rows[start - 1] if most else None, len(rows[0]), flat, places, "row")


def _from_json(file: IO[bytes], name: str) -> Table:
    lines = count_lines(file)
    unit, values = json_values(file, name)
    if unit == "line":
        ROWS.check(lines, name)
    places, records = [], []
    for place, value in values:
        if place > ROWS.most:
            raise ROWS.refusal(name)
        if isinstance(value, Broken):
            raise StanceEvalError(f"{name}, {unit} {place}: not valid JSON ({value.reason}).")
        if isinstance(value, list):
            raise StanceEvalError(f"{name}, {unit} {place}: expected an object or a label, and found a list.")
        places.append(place)
        records.append(value if isinstance(value, dict) else {"": value})
    keys = list(dict.fromkeys(key for record in records for key in record))
    header = None if keys == [""] else keys
    return Table(name, header, len(keys), lambda at: as_cells(r.get(keys[at]) for r in records), places, unit)


def _from_parquet(file: IO[bytes], name: str) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet, batches, size = pq.ParquetFile(io.BytesIO(file.read())), [], 0
        ROWS.check(parquet.metadata.num_rows, name)
        for batch in parquet.iter_batches(2_000):  # the file's own figures leave out what its dictionaries expand to
            BYTES.check(size := size + batch.nbytes, name)
            batch.validate(full=True)
            batches.append(batch)
        return _from_arrow(pa.Table.from_batches(batches, parquet.schema_arrow), name)
    except (pa.ArrowException, UnicodeError) as error:
        raise StanceEvalError(f"Cannot read {name} as Parquet: {error}") from None


def _from_arrow(table: Any, name: str) -> Table:
    described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})

    def cells(position: int) -> list[str]:
        values, feature = table.column(position).to_pylist(), described.get(table.column_names[position])
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":  # it says what its integers mean
            return list(map(dict(enumerate(feature["names"])).get, values, [""] * len(values)))
        return as_cells(values)

    return Table(name, table.column_names, table.num_columns, cells, range(1, len(table) + 1), "row")


def _from_memory(data: Any) -> Table:
    if hasattr(data, "features") and hasattr(data, "num_columns") and not isinstance(data, dict):
        return _from_arrow(data.with_format("arrow")[:].cast(data.features.arrow_schema), "the Dataset")
    if not hasattr(data, "iloc") or data.ndim != 2:
        raise StanceEvalError(f"Expected a path, a DataFrame or a Dataset, and got a {type(data).__name__}.")

    def cells(position: int) -> list[str]:
        column = data.iloc[:, position]
        return as_cells(column.astype(object).where(column.notna(), None))

    return Table("the DataFrame", list(map(str, data.columns)), data.shape[1], cells, range(1, len(data) + 1), "row")
