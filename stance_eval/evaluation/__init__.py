"""From predictions and gold to scores.

Read in this order: reading, gold, predictions (which calls candidates, matching and orders), score, compare.
"""
