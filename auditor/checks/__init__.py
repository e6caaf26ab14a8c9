"""Checks say whether an answer has some property, and need no reference. One file per kind."""
