"""Large builds. The climate tweets' own text is not at hand, so texts are spliced from waterloo's."""

import json
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from os import environ
from pathlib import Path

import pandas as pd

from dataset_script.corpora import sources
from dataset_script.export.manifest import read_manifest
from dataset_script.text.cleaning import strip

from .build import cold_cache
from .timing import COMMAND, process

HEADER = ["Work", "Time, peak memory", "Notes"]
CLIMATE = "climate/final_data_share.csv"

# Ten times the corpus needs ten times the IDs, and so a table of checksums that accepts them.
WITH_TABLE = """
import pathlib, sys
from dataset_script.corpora import sources
from stance_eval.cli.commands import main
sources.TABLE = pathlib.Path(sys.argv[1])
sys.exit(main(sys.argv[2:]))
"""


def climate_source() -> pd.DataFrame:
    return pd.read_csv(sources.Sources.at().files("climate")[CLIMATE], sep=";", index_col=0)


def distinct_texts(count: int) -> list[str]:
    """The first, middle and last third of three random tweets."""
    (path,) = sources.Sources.at().files("waterloo").values()
    tweets, draw = [strip(text).split() for text in pd.read_csv(path)["message"].unique()], random.Random(0).choices
    texts: dict[str, None] = {}
    while len(texts) < count:
        thirds = (words[len(words) * n // 3 : len(words) * (n + 1) // 3] for n, words in enumerate(draw(tweets, k=3)))
        texts[" ".join(word for third in thirds for word in third)] = None
    return list(texts)


def write_dump(path: Path, ids: list[str], texts: list[str]) -> Path:
    with path.open("w") as dump:
        dump.writelines(
            json.dumps({"id_str": key, "full_text": text}) + "\n" for key, text in zip(ids, texts, strict=False)
        )
    return path


def cached_count(cache: Path) -> int:
    for path in cache.glob("embeddings/*.sqlite"):
        with closing(sqlite3.connect(path, timeout=60)) as store:
            if store.execute("SELECT name FROM sqlite_master").fetchone():
                return store.execute("SELECT count(*) FROM vectors").fetchone()[0]
    return 0


def run(scratch: Path) -> Iterator[list[str]]:
    corpus = climate_source()
    tenfold = pd.concat([corpus.assign(tweetid=corpus["tweetid"] + n * 10**17 + n) for n in range(10)])
    ids, texts = tenfold["tweetid"].astype(str).tolist(), distinct_texts(len(tenfold))

    def twins(out: str) -> str:
        config = read_manifest(scratch / out)["climate"]["configs"]["climate_fold0"]
        megabytes = sum(path.stat().st_size for path in (scratch / out).rglob("*.*")) / 1e6
        return f"{config['twins_dropped']:,} twins dropped in fold 0; {megabytes:,.0f} MB on disk"

    dump, env = write_dump(scratch / "small.json", ids[: len(corpus)], texts), cold_cache(scratch / "cache1")
    small = process(*COMMAND, "build", "--tweets", dump, "--out", scratch / "small", env=env)
    yield [f"Build {len(corpus):,} tweets", str(small), twins("small")]

    more = write_dump(scratch / "more.json", ids[: len(corpus)], texts[1_000:])
    before = cached_count(scratch / "cache1")
    added = process(*COMMAND, "build", "--tweets", more, "--out", scratch / "more", env=env)
    yield ["The same with 1,000 new texts", str(added), f"{cached_count(scratch / 'cache1') - before:,} embedded"]

    env = cold_cache(scratch / "cache2")
    command = [*COMMAND, "build", "--tweets", dump, "--out", scratch / "killed"]
    with subprocess.Popen(command, env=environ | env, stderr=subprocess.DEVNULL) as build:
        while build.poll() is None and cached_count(scratch / "cache2") < 20_000:
            time.sleep(0.5)
        build.kill()
    saved = cached_count(scratch / "cache2")
    resumed = process(*command, env=env)
    same = read_manifest(scratch / "killed")["climate"] == read_manifest(scratch / "small")["climate"]
    yield [f"The same, resumed after a kill at {saved:,} embeddings", str(resumed), f"same bytes: {same}"]

    (path := scratch / "sources" / CLIMATE).parent.mkdir(parents=True)
    tenfold.to_csv(path, sep=";")
    (scratch / "table.tsv").write_text(f"file\tsha256\turl\n{CLIMATE}\t{sources.file_digest(path)}\t-\n")
    dump, env = write_dump(scratch / "large.json", ids, texts), cold_cache(scratch / "cache3")
    arguments = ("build", "--tweets", dump, "--sources", scratch / "sources", "--out", scratch / "large")
    large = process(sys.executable, "-c", WITH_TABLE, scratch / "table.tsv", *arguments, env=env)
    yield [
        f"Build {len(ids):,} tweets",
        str(large),
        f"{large.seconds / small.seconds:.1f} times as long; {twins('large')}",
    ]
