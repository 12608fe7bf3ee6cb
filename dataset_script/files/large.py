"""A quicker way through a large delimited file, for the common case that every line is one whole row."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .delimited import Layout


def regular_columns(data: bytes, layout: Layout) -> list[pa.ChunkedArray] | None:
    """The trimmed Arrow columns below the header, or None if anything about the file needs the careful reader."""
    dialect, data = layout.rows.dialect, data.rstrip(b"\r\n")
    if (
        not layout.header
        or layout.encoding != "utf-8-sig"
        or (b'"' in data and f'{dialect.delimiter} "'.encode() in data)
    ):
        return None
    names = list(map(str, range(len(layout.header))))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=layout.above),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.quotechar or False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if layout.above + len(table) != data.count(b"\n") + 1:  # blank lines, or a quote that joined lines
        return None
    columns = [pc.utf8_trim_whitespace(column) for column in table.columns]
    # An empty row, or the header once more, shows in the first column that has a name.
    name, first = next((name, column) for name, column in zip(layout.header, columns, strict=True) if name)
    suspect = pc.min(pc.binary_length(first)).as_py() == 0 or pc.any(pc.starts_with(first, name)).as_py()
    return None if suspect else columns
