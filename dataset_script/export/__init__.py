"""A built folder: `parquet` writes a corpus, `manifest` and `card` describe it, and `stored` reads it back."""
