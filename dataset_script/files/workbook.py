"""A spreadsheet's rows. No sheet that could be data is passed over unasked, and none at all unmentioned."""

import zipfile
from typing import IO

from ..errors import StanceEvalError
from .header import Wanted, by_names
from .limits import BYTES
from .table import as_text

NOTES = 10  # rows, up to which a sheet without a header is taken for notes

Sheet = list[list[str]]


def read_sheets(file: IO[bytes], name: str, wanted: Wanted) -> tuple[dict[str, Sheet], tuple[str, ...]]:
    """The sheets to read, by title, and a note on each of the others."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(file):  # the old xls is not one
            BYTES.check(sum(member.file_size for member in zipfile.ZipFile(file).infolist()), name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        cells = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise StanceEvalError(f"Cannot read {name} as a workbook: {error}.") from None
    sheets = {title: [list(map(as_text, row)) for row in rows] for title, rows in cells.items() if rows}
    sizes = {title: sum(map(any, rows)) for title, rows in sheets.items()}
    if not sheets:
        raise StanceEvalError(f"{name} has no rows.")
    if unknown := [title for title in wanted.sheets if title not in sheets]:
        raise StanceEvalError(f"{name} has no rows in a sheet {unknown[0]!r}. Its sheets are {list(sheets)}.")

    chosen = list(dict.fromkeys(wanted.sheets))
    if not chosen:
        chosen = [title for title, rows in sheets.items() if by_names(rows, wanted)[0][0] or sizes[title] > NOTES]
        chosen = chosen or list(sheets)
        if len(chosen) > 1 and wanted.sheet_option:
            raise StanceEvalError(
                f"{name}: the sheets {', '.join(f'{title!r} ({sizes[title]:,} rows)' for title in chosen)} could each "
                f"be the data. Name one, or several to join them: {wanted.sheet_option(chosen)}"
            )
    notes = (
        f"the sheet {title!r} ({size:,} rows) was not read" for title, size in sizes.items() if title not in chosen
    )
    return {title: sheets[title] for title in chosen}, tuple(notes)
