"""The dataset card: the metadata that `load_dataset` and the Hub read, then the text of `card.md.jinja`."""

from pathlib import Path
from typing import Any

import jinja2
from huggingface_hub import CardData

from ..corpora import SHOWN_FIRST
from ..files.cache import digest
from .comparable import lost_in_training
from .licence import LICENCE, licence_metadata
from .manifest import Manifest, holds_text
from .markdown import escape_markdown

SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M", 10**7: "1M<n<10M"}


def default_config(manifest: Manifest) -> tuple[str, str]:
    """The corpus and config to show first: the usual one, or else the one that is readiest to train on."""

    def drawbacks(name: str) -> tuple[bool, ...]:
        record = manifest[name]
        is_english = record["about"]["language"] == ["en"]
        return name != SHOWN_FIRST, not holds_text(record), record["folded"], not is_english

    corpus = min(sorted(manifest), key=drawbacks)
    return corpus, next(iter(manifest[corpus]["configs"]))


def dataset_card(manifest: Manifest, repo: str | None = None, metric: str | None = None) -> str:
    """The card of a local folder or, given the two repos' names, of the published dataset."""
    manifest = dict(sorted(manifest.items()))
    templates = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    templates.filters |= {"text": escape_markdown, "number": "{:,}".format, "lost_in_training": lost_in_training}
    templates.tests["with_text"], templates.globals["LICENCE"] = holds_text, LICENCE
    template = templates.from_string(Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8"))
    corpus, config = default_config(manifest)
    two_classes = [name for name, record in manifest.items() if "neutral" not in record["classes"]]
    body = template.render(
        corpora=manifest, two_classes=two_classes, repo=repo, metric=metric, shown=manifest[corpus], config=config
    )
    return f"---\n{CardData(**_metadata(manifest, bool(repo)))}\n---\n\n{body}"


def _metadata(manifest: Manifest, is_published: bool) -> dict[str, Any]:
    default = default_config(manifest)[1]
    configs = [
        {
            "config_name": name,
            **({"default": True} if name == default else {}),
            # load_dataset keys its cache on the card, not on the files; without this it would serve the old rows.
            "description": f"content {digest([record['files'][split['path']] for split in config['splits'].values()])}",
            "data_files": [{"split": split, "path": about["path"]} for split, about in config["splits"].items()],
        }
        for record in manifest.values()
        for name, config in record["configs"].items()
    ]
    rows = sum(record["rows"] for record in manifest.values())
    languages = sorted({code for record in manifest.values() for code in record["about"]["language"]})
    return {
        "pretty_name": "stance-eval",
        **({"language": languages} if languages else {}),
        **({"multilinguality": "multilingual"} if len(languages) > 1 else {}),
        **licence_metadata(manifest, is_published),
        "task_categories": ["text-classification"],
        "task_ids": ["multi-class-classification", "sentiment-classification"],
        "size_categories": [next((size for limit, size in SIZES.items() if rows < limit), "10M<n<100M")],
        "tags": ["stance-detection", "twitter", "cross-validation", "benchmark"],
        "configs": configs,
    }
