"""The stance metric. `metric_script.py` is the `evaluate` module; its siblings hold the logic.

Read in this order: columns, labels, answers (which calls phrases), counts, scores, resampling, jackknife,
significance, gather.
"""

__version__ = "0.1.0"
