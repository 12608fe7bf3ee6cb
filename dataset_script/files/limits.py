"""How large a user's file may be. Each limit is checked before the work that it bounds."""

from typing import NamedTuple

from ..errors import StanceEvalError


class Limit(NamedTuple):
    most: int
    unit: str

    def refusal(self, place: str) -> StanceEvalError:
        return StanceEvalError(f"{place} is past the limit of {self.most:,} {self.unit}.")

    def check(self, size: int, place: str) -> None:
        if size > self.most:
            raise self.refusal(place)


TEXT = Limit(50_000, "characters in a text")
LINE = Limit(2**25, "characters in a line or JSON item")
NESTING = Limit(1_024, "levels of nesting")  # orjson's own

# For a table, which is held in memory. Dumps of tweets are streamed, and may be of any size.
BYTES = Limit(2**30, "bytes, unpacked")
ROWS = Limit(10_000_000, "rows")
CELLS = Limit(100_000_000, "cells")  # calamine's own
