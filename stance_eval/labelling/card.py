"""A saved model's card: its data and their terms, its held-out scores, and its limits."""

from pathlib import Path
from typing import Any

import jinja2
from huggingface_hub import CardData

from dataset_script.export.markdown import escape_markdown
from metric_script import __version__

from ..evaluation.score import Report
from ..systems.job import Job
from .preparation import Preparation


def model_card(job: Job, preparation: Preparation, report: Report, rows: int, calibrated_on: int, error: float) -> str:
    about, options = job.stored.about, vars(job.system.options)
    bases = [_public(own) for name in ("encoder", "teacher") if (own := options.get(name))]
    metadata: dict[str, Any] = {
        "language": preparation.language,
        "license": about.licence or "other",
        "pipeline_tag": "text-classification",
    }
    metadata |= {"library_name": "stance-eval", "tags": ["stance-detection"]}
    keys = dict.fromkeys([about.main_score, "f1", "accuracy", "f1_favor", "f1_against", "f1_neutral", "sentiment_f1"])
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    templates.filters["text"] = escape_markdown
    return templates.get_template("card.md.jinja").render(
        metadata=CardData(**metadata),
        system=_public(job.choice.name),
        corpus=job.stored.name_of_corpus,
        about=about,
        bases=bases,
        preparation=preparation,
        report=report,
        keys=[key for key in keys if f"{key}_low" in report.scores],
        rows=rows,
        calibrated_on=calibrated_on,
        error=error,
        seed=job.seed,
        version=__version__,
        sentiment_is_made=job.stored.record["sentiment_is_made"],
        needs_weights=job.system.needs_weights and bool(bases),
    )


def _public(name: str) -> str:
    """A Hub name, or a folder's without its place."""
    return Path(name).name if Path(name).is_dir() else name
