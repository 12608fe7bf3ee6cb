"""Topics from embeddings and words: `model` for the strict protocol, and `paper` for the other."""
