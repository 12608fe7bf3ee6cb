"""Line predictions up with gold rows: by ID, by text, or by position when nothing else could match them."""

from dataset_script.errors import StanceEvalError

from .by_id import by_id, by_row_number
from .by_position import by_position, by_stated_position
from .by_text import by_text
from .repeats import before_merging
from .sides import Match, Sides
from .witnesses import check_witnesses


def match_rows(sides: Sides) -> Match:
    try:
        return _match(sides)
    except StanceEvalError as error:
        if reason := before_merging(sides):
            raise StanceEvalError(reason) from error
        raise


def _match(sides: Sides) -> Match:
    ways = {"id": by_id, "text": by_text, "position": by_stated_position}
    if stated := sides.reading.match:
        if found := ways.get(stated, by_row_number)(sides):
            return found
        wanted = {"id": "IDs", "text": "texts"}.get(stated, "row numbers")
        raise StanceEvalError(f"No column of {sides.table.name} holds the {wanted} of {sides.gold.table.name}.")
    found = by_id(sides) or by_text(sides) or by_position(sides)
    check_witnesses(sides, found)
    return found
