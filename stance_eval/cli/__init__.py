"""The commands, and the only place that knows how a flag is spelled."""
