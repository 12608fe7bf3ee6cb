"""Reading 5 GB of hydrated tweets. The climate corpus's IDs come first, and unrelated tweets fill the rest."""

import json
import sys
from collections.abc import Iterator
from itertools import chain, count, cycle
from pathlib import Path

from .scale import climate_source, distinct_texts
from .timing import agree, process

HEADER = ["Dump of 5 GB", "Time, peak memory"]
SIZE = 5 * 10**9
USER = {f"field_{n}": "some profile text " * 2 for n in range(80)}
TWEET = '{"id_str": "%d", "full_text": "%s", "user": ' + json.dumps(USER) + "}"
FORMS = {  # the opening, a record, what stands between two, and the end
    "JSON Lines": ("", TWEET, "\n", "\n"),
    "A JSON array": ("[", TWEET, ",", "]"),
    "CSV": (f"id,text,{','.join(USER)}\n", '%d,"%s",' + ",".join(USER.values()), "\n", "\n"),
}
READ = """
import pathlib, sys
from dataset_script.corpora.tweets import read_tweets
print(len(read_tweets([pathlib.Path(sys.argv[1])], set(pathlib.Path(sys.argv[2]).read_text().split()))[0]))
"""


def run(scratch: Path) -> Iterator[list[str]]:
    ids = climate_source()["tweetid"].tolist()
    texts = [text.replace('"', "'").replace("\\", "/") for text in distinct_texts(len(ids))]  # nothing to escape
    (scratch / "ids.txt").write_text("\n".join(map(str, ids)))
    for form, (opening, record, between, end) in FORMS.items():
        tweets = zip(chain(ids, count(7 * 10**17, 104_729)), cycle(texts))
        with (scratch / "dump").open("wb") as dump:
            dump.write((opening + record % next(tweets)).encode())
            while dump.tell() < SIZE:
                dump.write((between + record % next(tweets)).encode())
            dump.write(end.encode())
        read = process(sys.executable, "-c", READ, scratch / "dump", scratch / "ids.txt")
        agree([int(read.result)], [len(ids)])
        yield [form, str(read)]
