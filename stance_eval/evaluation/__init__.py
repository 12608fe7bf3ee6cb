"""From predictions and gold to scores.

Read in this order: settings, gold, predictions (which calls columns/, matching/, classes, and the checks in orders and
fit), score, compare.
"""
