"""From corpora to splits.

To follow a tweet, read in this order: recipe, sources, corpora/, text, sentiment, twins, folds, embeddings, topics,
splits, batches, export, card. `dataset_script.py` is the `datasets` builder over the same steps.
"""
