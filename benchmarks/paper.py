"""The paper protocol at the climate corpus's size, on the spliced texts of `scale`."""

from collections.abc import Iterator
from pathlib import Path

from dataset_script.export.manifest import read_manifest

from .build import cold_cache
from .scale import HEADER, climate_source, distinct_texts, write_dump
from .timing import COMMAND, process

__all__ = ["HEADER", "run"]


def run(scratch: Path) -> Iterator[list[str]]:
    ids = climate_source()["tweetid"].astype(str).tolist()
    dump, out = write_dump(scratch / "tweets.json", ids, distinct_texts(len(ids))), scratch / "dataset"
    built = process(*COMMAND, "build", "--tweets", dump, "--protocol", "paper", "--out", out, env=cold_cache(scratch))
    topics = read_manifest(out)["climate_paper"]["configs"]["climate_paper_fold0"]["topics"]
    yield [f"Build {len(ids):,} tweets with `--protocol paper`", str(built), f"{topics:,} topics"]
