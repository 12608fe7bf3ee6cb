"""From corpora to splits.

To follow a tweet, read in this order: recipe, corpora/, text/, splits/, topics/, export/. `build` runs these steps
into a folder, and `dataset_script.py` is the `datasets` builder over the same steps. files/ reads users' tables.
"""
