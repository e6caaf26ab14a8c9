"""Analyses beside the audit itself. Each has one folder, with its own rendering."""
