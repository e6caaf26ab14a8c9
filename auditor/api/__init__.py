"""The public functions. The commands and the pages call the same code."""
