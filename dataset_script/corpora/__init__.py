"""One module per corpus, each with a `read(files)` that returns a `Corpus`. `own` reads a user's file instead."""

REAL = ("climate", "waterloo", "semeval", "mpchi")
BUILT_IN = (*REAL, "sample")
