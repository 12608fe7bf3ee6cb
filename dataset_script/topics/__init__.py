"""Topics from embeddings and words: `model` for the strict protocol, `paper` for the other."""
