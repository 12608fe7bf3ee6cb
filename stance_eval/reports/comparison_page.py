"""A comparison as one HTML page that needs no other file."""

import math

from ..evaluation.compare import Comparison
from . import comparison as layout
from .page import page
from .score import RARE_NOTE, TARGETS_SHOWN, confusion_table, describe, how_read, interval, interval_title, value
from .text import Listing, render

HARD_ROWS_SHOWN = 500


def comparison_page(comparison: Comparison) -> str:
    key, systems = comparison.key, comparison.systems
    best = next(iter(systems.values()))
    marks = [(name, report[key], report[f"{key}_low"], report[f"{key}_high"]) for name, report in systems.items()]
    figures = [figure for figure in comparison.published if not figure.not_comparable]
    points = [point for mark in marks for point in mark[1:]] + [figure.score for figure in figures]
    step = next(step for step in (1, 2, 5, 10, 20, 25) if max(points) - min(points) <= 4 * step)
    low = step * math.floor(min(points) / step)
    high = max(low + step, step * math.ceil(max(points) / step))

    own_key = key.removesuffix("_target_mean")
    own_key = own_key if all(f"{target}/{own_key}" in best.scores for target in best.targets) else "f1"
    targets = best.targets[:TARGETS_SHOWN]
    per_target = [
        [name, *(value(r.scores, f"{target}/{own_key}") for target in targets)] for name, r in systems.items()
    ]

    return page(
        "comparison",
        place=lambda score: f"{100 * (score - low) / (high - low):.2f}%",
        comparison=comparison,
        layout=layout,
        html_of=render,
        best=best,
        measure=describe(key, best),
        marks=marks,
        figures=figures,
        ticks=range(low, high + 1, step),
        intervals={name: interval(report.scores, key) for name, report in systems.items()},
        interval_title=interval_title(best),
        rare_note=RARE_NOTE if f"{key}_rare" in best.scores else "",
        own_key=own_key,
        per_target=Listing(["System", *targets], per_target, "lr"),
        confusions={name: (confusion_table(r), r.confusion[r.two_class :]) for name, r in systems.items()},
        how_read=how_read(*systems.values()),
        shown=HARD_ROWS_SHOWN,
    )
