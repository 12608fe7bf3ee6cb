"""From predictions and gold to scores.

Read in this order: reading, gold, predictions (which calls columns/, matching/, classes, and the checks in orders and
fit), score, compare.
"""
