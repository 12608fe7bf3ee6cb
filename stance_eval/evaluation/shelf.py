"""A folder of results: each system's runs on each corpus, and their gold labels, without text.

RESULTS/SYSTEM/CORPUS/seed0.csv, with its record
RESULTS/.gold/HASH.json
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.outputs import Output
from metric_script.columns import factorize

from .gold import Gold
from .published import Figure, published_figures
from .runs import FORMAT, Run


@dataclass(frozen=True)
class KeptGold:
    corpus: str
    split: str
    key: str  # the main score
    two_class: bool
    published: list[Figure]
    ids: list[str]
    stance: list[int]
    structure: dict[str, list[int]]  # the metric's folds, targets and groups, by number

    @classmethod
    def of(cls, gold: Gold) -> KeptGold:
        assert gold.stored and gold.split and gold.ids
        about = gold.stored.about
        structure = {role: np.asarray(factorize(own)[0]).tolist() for role, own in gold.structure.items()}
        key = about.main_score if "targets" in structure else about.main_score.removesuffix("_target_mean")
        figures = published_figures(gold, about, key, is_subset=False)
        return cls(
            gold.stored.name, gold.split, key, gold.two_class, figures, gold.ids, gold.stance.tolist(), structure
        )


def _path(results: Path, run: Run) -> Path:
    return results / ".gold" / f"{run.corpus.replace('/', '-')}-{run.gold_hash}.json"


def keep_gold(results: Path, run: Run, gold: Gold) -> None:
    content = json.dumps({"format": FORMAT, "gold": asdict(KeptGold.of(gold))})
    Output(_path(results, run), "gold labels", lambda old: True).write(lambda path: path.write_bytes(content.encode()))


def kept_gold(results: Path, run: Run) -> KeptGold | None:
    if not (path := _path(results, run)).exists():
        return None
    try:
        gold = json.loads(path.read_bytes())["gold"]
        return KeptGold(**gold | {"published": [Figure(**own) for own in gold["published"]]})
    except (ValueError, KeyError, TypeError) as error:
        raise StanceEvalError(f"{path} is damaged ({error!r}). Remove it, and run the benchmark again.") from None
