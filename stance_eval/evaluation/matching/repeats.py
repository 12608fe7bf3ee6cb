"""Say why predictions do not match, where they are for rows that the build has merged."""

from dataset_script.files.ids import whole

from .sides import Sides


def before_merging(sides: Sides) -> str | None:
    stored, table = sides.gold.stored, sides.table
    if not stored or not stored.record["merged"] or not stored.record["folded"]:
        return None
    repeats, rows = stored.repeats(), stored.record["texts"]
    share = len(stored.configs) / len(stored.record["configs"])  # the gold may be one fold
    kept_for = dict(zip(repeats["id"], repeats["kept_id"], strict=True))
    if sides.ids and (merged := [key for key in whole(sides.ids.text) if key in kept_for]):
        sign = f"{len(merged):,} of the IDs are of such repeats ({merged[0]!r} is now part of {kept_for[merged[0]]!r})"
    elif len(table) != len(sides.gold) and abs(len(table) - rows * share) <= 2:
        sign = f"there are {len(table):,} rows, as before they were merged, and the gold has {len(sides.gold):,}"
    else:
        return None
    return (
        f"The rows of {table.name} do not match {sides.gold.name}, where rows with the same cleaned text, target and "
        f"stance are merged into one: {sign}. If the predictions are for a folder that stance-eval 0.1 built, they are "
        "for other folds. Score them against that folder, or else predict the rows that this one has."
    )
