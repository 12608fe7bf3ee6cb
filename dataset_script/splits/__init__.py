"""A splitter names the held-out rows, and `configs` makes the rest of each config, whichever splitter it was."""
