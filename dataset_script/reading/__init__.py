"""Users' files, as people save them. `formats.read_table` is the one reader of corpora, gold and prediction files."""
