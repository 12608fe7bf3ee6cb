"""From corpora to splits.

To follow a tweet, read in this order: recipe, sources, corpora/, features (which calls text, twins, sentiment, words
and embeddings), splits (which calls folds and topics), batches, export, card.
`dataset_script.py` is the `datasets` builder over the same steps.
"""
