"""The stance metric. `metric_script.py` is the `evaluate` module; its siblings hold the logic.

Read in this order: columns, labels, counts, scores, resampling, significance, gather.
"""

__version__ = "0.1.0"
