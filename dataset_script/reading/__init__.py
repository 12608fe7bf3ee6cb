"""Users' files, as people save them. `table.read_table` is the one reader of corpora, gold and prediction files."""
