"""Drafts a first hold-out from help articles, for `auditor draft`. `run.py` has the steps."""
